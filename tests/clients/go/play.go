package main

import (
	"context"
	"encoding/json"
	"fmt"

	api "check/api"
)

func play(server string, game api.GameId) {
	configuration := api.NewConfiguration()
	configuration.Servers = api.ServerConfigurations{{URL: server}}
	client := api.NewAPIClient(configuration)

	grant, _, err := client.PlayersAPI.CreatePlayer(context.Background()).PlayerRequest(api.PlayerRequest{Name: "Go"}).Execute()
	check(err)
	me := context.WithValue(context.Background(), api.ContextAccessToken, grant.PlayerToken)

	own := api.PlannedSeat{Kind: api.PLAYER}
	own.SetPlayerId(grant.Player.Id)
	bot := api.PlannedSeat{Kind: api.BOT}
	bot.SetLevel(api.EASY)
	options := api.Options{}
	options.SetMaxDeals(1)
	order := api.NewMatch{Game: game, Seats: []api.PlannedSeat{own, bot, bot, bot}}
	order.SetOptions(options)
	created, _, err := client.LobbyAPI.CreateMatch(me).NewMatch(order).Execute()
	check(err)

	view := &created.Match
	for view.Status == api.PLAYING {
		if you := view.You.Get(); you != nil && view.GetTable().Turn == you.Seat {
			request := api.MoveRequest{Move: you.LegalMoves[0]}
			request.SetVersion(view.Version)
			view, _, err = client.MatchesAPI.MakeMove(me, view.Id).MoveRequest(request).Execute()
		} else {
			view, _, err = client.MatchesAPI.GetMatch(me, view.Id).Until("my_turn").Wait(5).Execute()
		}
		check(err)
	}

	mine, _, err := client.MeAPI.ListMyMatches(me).Execute()
	check(err)
	record, _, err := client.MatchesAPI.GetRecord(me, mine.Matches[0].Id).Execute()
	check(err)
	totals, _ := json.Marshal(record.Totals)
	winners, _ := json.Marshal(view.Winners)
	fmt.Printf("Match %s is %s. Totals: %s. Winners: %s.\n", view.Id, view.Status, totals, winners)
}
