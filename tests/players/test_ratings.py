"""Ratings and leaderboards."""

from itertools import pairwise

import pytest

from deathdeck import verify_record
from deathdeck.games import GAMES
from deathdeck_service.ratings import skill as ratings
from deathdeck_service.ratings.handler import RatingHandler
from deathdeck_service.settings import Settings
from tests.support.client import at_once, ok, refused
from tests.support.players import new_player, paired, play_out

LIFE, ONE_DEAL = "life-after-death", {"max_deals": 1}


def test_a_rated_match_moves_both_ratings_and_an_unrated_one_neither(app):
    ana, boris = new_player(app, "Ana"), new_player(app, "Boris")
    ok(ana.post(f"{paired(ana, boris, rated=False)}/resign"))
    assert ana.rating() is boris.rating() is None
    path = paired(ana, boris)
    left = ok(ana.post(f"{path}/leave"))
    assert (left["status"], left["events"][0]["type"]) == ("finished", "resigned")
    lost, won = ana.rating(), boris.rating()
    assert won["rating"] - 1200 == 1200 - lost["rating"] > 0
    assert [(r["matches"], r["wins"], r["provisional"]) for r in (lost, won)] == [
        (1, 0, True),
        (1, 1, True),
    ]
    assert boris.events()[-2:] == ["match_ended", "rating_changed"]
    again = ok(app.post(f"{path}/rematch"), 201)
    ok(ana.post(f"/v1/matches/{again['id']}/resign"))
    assert (again["rated"], ana.rating()) == (False, lost)


def test_the_places_are_by_totals_and_then_by_who_resigned_last(app):
    players = [new_player(app) for _ in range(4)]
    path = paired(*players, game=LIFE, options=ONE_DEAL)
    for quitter in players[:2]:
        ok(quitter.post(f"{path}/resign"))
    seats = {seat["player_id"]: seat for seat in play_out(path, *players)["seats"]}
    first_out, second_out, one, other = (p.rated(game=LIFE)["rating"] for p in players)
    assert first_out < second_out < min(one, other)
    lead = seats[players[2].id]["total"] - seats[players[3].id]["total"]
    assert (one > other, one < other) == (lead > 0, lead < 0)


def test_staying_away_is_last_place_whatever_the_bot_does(app):
    ana = new_player(app)
    seek = ana.seek(
        LIFE, options={"max_deals": 4}, turn_seconds=1, bots_after_seconds=0, bot_level="easy"
    )
    rating = ana.rated(game=LIFE)
    view = ok(ana.get(path := ana.found(seek)))
    (own,) = [seat for seat in view["seats"] if seat["away"]]
    assert own["place"] == 4
    assert own["seat"] not in view["winners"]
    record = ok(ana.get(f"{path}/record"))
    assert (record["format"], record["away"]) == (3, [own["seat"]])
    assert verify_record(record).status == "finished"
    easy = [[ratings.model().rating(ratings.BOTS[LIFE]["easy"], ratings.BOT_SIGMA)] for _ in "abc"]
    (last,) = ratings.model().rate([*easy, [ratings.model().rating()]])[-1]
    assert (rating["wins"], rating["rating"]) == (0, round(last.mu))


def count(store, match_id, winner, loser):
    placings = [ratings.Placing(p.id, None, n, n == 1) for p, n in [(winner, 1), (loser, 2)]]
    app = store.players.load(winner.id).profile.app
    RatingHandler(store, Settings()).count(app, "death-joker", match_id, placings, void=False)


def test_matches_that_end_together_each_count_once(app, keyed):
    ana, boris = new_player(app), new_player(app)
    at_once(count, [(keyed.server.store, f"match {n % 5}", ana, boris) for n in range(10)])
    assert (ana.rating()["matches"], ana.rating()["wins"]) == (5, 5)
    for number in range(40):
        count(keyed.server.store, f"later {number}", *[ana, boris][:: 1 if number % 2 else -1])
    assert not ana.rating()["provisional"]


def test_the_leaderboard_has_a_top_pages_and_a_page_around_a_player(app, keyed):
    people, programs = (
        [new_player(app, f"P{n}") for n in range(7)],
        [new_player(app, kind="program") for _ in "ab"],
    )
    for number, (better, worse) in enumerate([*pairwise(people), programs]):
        count(keyed.server.store, f"match {number}", better, worse)

    def board(**query):
        return ok(people[0].get("/v1/leaderboards/death-joker", **query))

    top = board()["entries"]
    assert [entry["rank"] for entry in top] == [
        1 + sum(other["rating"] > entry["rating"] for other in top) for entry in top
    ]
    assert [entry["rating"] for entry in top] == sorted(
        (p.rating()["rating"] for p in people), reverse=True
    )
    assert board(limit=4, cursor=board(limit=4)["next_cursor"]) == {
        "entries": top[4:],
        "next_cursor": None,
    }
    for place, first in ((0, 0), (3, 2), (6, 4)):
        assert board(limit=3, around=top[place]["player_id"])["entries"] == top[first : first + 3]
    assert board(kind="program") == board(around=programs[1].id)
    assert [entry["player_id"] for entry in board(kind="program")["entries"]] == [
        p.id for p in programs
    ]
    assert board(around=new_player(app).id)["entries"] == []
    ok(people[0].send("PATCH", "/v1/me", {"name": "Renamed"}))
    assert "Renamed" in str(board())
    refused(app.get("/v1/leaderboards/chess"), 404, "not_found")


@pytest.mark.parametrize("game", GAMES)
def test_a_stronger_bot_has_a_higher_rating(game):
    assert ratings.BOTS[game]["easy"] < ratings.BOTS[game]["medium"] < ratings.BOTS[game]["hard"]


def test_equal_ratings_share_a_rank_on_any_page_and_provisional_ones_come_last(app, keyed):
    winners, losers = ([new_player(app) for _ in range(3)] for _ in "ab")
    for number, pair in enumerate(zip(winners, losers, strict=True)):
        count(keyed.server.store, f"match {number}", *pair)
    settled = [new_player(app) for _ in "ab"]
    for number in range(40):
        count(keyed.server.store, f"later {number}", *settled[:: 1 if number % 3 else -1])
    entries = ok(app.get("/v1/leaderboards/death-joker"))["entries"]
    assert [entry["rank"] for entry in entries] == [1, 2, 3, 3, 3, 6, 6, 6]
    assert [entry["provisional"] for entry in entries] == [False] * 2 + [True] * 6
    assert entries[1]["rating"] < entries[2]["rating"]
    page = ok(app.get("/v1/leaderboards/death-joker?cursor=3&limit=3"))["entries"]
    assert page == entries[3:6]


@pytest.mark.parametrize(("seats", "matches"), [(2, 14), (8, 4)])
def test_new_accounts_that_resign_lift_nobody_above_1300(app, seats, matches):
    farmer = new_player(app)
    for _ in range(matches):
        others = [new_player(app) for _ in range(seats - 1)]
        path = paired(farmer, *others)
        for other in others:
            ok(other.post(f"{path}/resign"))
        assert all(other.rating()["rating"] < 1200 for other in others)
    assert farmer.rating()["rating"] == 1300
