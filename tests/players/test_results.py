"""One result wherever it is shown, voiding it, and the statistics that are counted from it."""

import pytest

from deathdeck import InvalidInput, verify_record
from deathdeck.games import GAMES
from deathdeck_service.models.updates import UPDATE
from deathdeck_service.ratings.handler import RatingHandler
from deathdeck_service.settings import Settings
from deathdeck_service.store import keyspace
from tests.support.client import at_once, bot, ok, refused
from tests.support.players import QUICK, new_player, paired, play_out
from tests.support.receiver import webhook_receiver
from tests.support.servers import eventually

LIFE = "life-after-death"


def column(shown, name):
    return [seat[name] for seat in shown["seats"]]


def stats(caller, player):
    return ok(caller.get(f"/v1/players/{player.id}/stats"))


def beat(winner, loser, **terms):
    path = paired(winner, loser, **terms)
    ok(loser.post(f"{path}/resign"))
    return path


@pytest.mark.parametrize(
    ("game", "totals", "resigned", "away", "places"),
    [
        ("death-joker", [30, 10, 10, 20], [], [], [4, 1, 1, 3]),
        (LIFE, [3, 1, 1, 2], [], [], [1, 3, 3, 2]),
        ("death-joker", [0, 1, 50, 2], [0, 1], [], [4, 3, 2, 1]),
        ("death-joker", [0, 1, 50, 2], [3], [0, 1], [2, 2, 1, 4]),
        ("death-joker", [0, 1], [], [0, 1], [2, 2]),
        ("death-joker", [0, 1], [1], [0], [2, 3]),
    ],
)
def test_places(game, totals, resigned, away, places):
    assert GAMES[game].places(totals, resigned, away) == places


def test_every_screen_has_the_same_places_and_rating_changes(site):
    with webhook_receiver() as receiver:
        site.worker(webhook_hosts=receiver.host)
        app = site.local(webhook_hosts=receiver.host).client.with_key(site.make_key("app"))
        site.keys("webhook", "app", receiver.url)
        players = [new_player(app) for _ in range(4)]
        path = paired(*players, **QUICK)
        playing = ok(players[0].post(f"{path}/resign"))
        assert column(playing, "place") == column(playing, "rating_change") == [None] * 4
        play_out(path, *players)
        ratings = {player.id: player.rated(game=LIFE)["rating"] for player in players}
        told = eventually(lambda: [b for b in receiver.bodies() if b["type"] == "match_ended"])
    view, record = ok(players[0].get(path)), ok(players[0].get(f"{path}/record"))
    own = eventually(lambda: players[1].matches(status="finished"))[0]
    places = column(view, "place")
    assert places[column(view, "player_id").index(players[0].id)] == 4
    for shown in (view, record, own, ok(app.get("/v1/matches"))["matches"][0], told[0]["data"]):
        assert column(shown, "place") == places
        assert shown["winners"] == [seat for seat, place in enumerate(places) if place == 1]
    changes = [ratings[player_id] - 1200 for player_id in column(view, "player_id")]
    assert column(view, "rating_change") == column(own, "rating_change") == changes

    verify_record(record)
    record["seats"][0]["place"] += 1
    with pytest.raises(InvalidInput) as wrong:
        verify_record(record)
    assert wrong.value.pointer == "/seats/0/place"


def test_nobody_wins_a_rated_match_from_which_all_are_away(app):
    ana, boris = new_player(app), new_player(app)
    path = paired(ana, boris, turn_seconds=1, options={"max_deals": 1})
    assert max(player.rated()["rating"] for player in (ana, boris)) < 1200
    view = ok(ana.get(path))
    ended = ok(ana.get(path, after=view["version"] - 1))["events"][-1]
    assert column(view, "place") == [2, 2]
    assert view["winners"] == ended["winners"] == ok(ana.get(f"{path}/scores"))["winners"] == []
    assert ended["text"] == "The match ends with no winner."
    verify_record(ok(ana.get(f"{path}/record")))


def test_a_void_takes_the_points_back_once_and_tells_the_players(app):
    ana, boris = new_player(app), new_player(app)
    first, before = beat(ana, boris), (ana.rating(), boris.rating())
    second = beat(ana, boris)
    told = eventually(lambda: ana.events().count("rating_changed") == 2 and 2)
    for response in at_once(lambda: app.post(f"{second}/void"), [()] * 4):
        assert ok(response)["voided"]
    assert (ana.rating(), boris.rating()) == before
    for shown in (ok(ana.get(second)), ana.matches()[0]):
        assert shown["voided"]
        assert column(shown, "rating_change") == [None, None]
        assert sorted(column(shown, "place")) == [1, 2]
    assert stats(ana, boris)["head_to_head"] == {"matches": 1, "wins": 1, "losses": 0}
    eventually(lambda: ana.events().count("rating_changed") == told + 1)

    ok(app.post(f"{first}/void"))
    assert ana.rating() is None
    assert ok(app.get("/v1/leaderboards/death-joker"))["entries"] == stats(app, ana)["games"] == []


def test_only_its_own_app_voids_a_match_and_only_a_finished_one(new_app):
    (app, publishable), (stranger, _) = new_app(), new_app()
    ana, boris = new_player(app), new_player(app)
    hosted = ana.create(ana.seat, bot())
    refused(app.post(f"{hosted}/void"), 409, "wrong_status")
    ok(ana.post(f"{hosted}/resign"))
    for path in (hosted, beat(boris, ana)):
        refused(ana.post(f"{path}/void"), 403, "forbidden")
        for client in (publishable, stranger):
            refused(client.post(f"{path}/void"), 401, "unauthorized")
    assert boris.rating()["wins"] == 1


def test_a_void_that_is_handled_before_the_count_still_wins(app, keyed, monkeypatch):
    ana, boris, held = new_player(app), new_player(app), []
    with monkeypatch.context() as patch:
        patch.setattr(RatingHandler, "wants", lambda _, update: held.append(UPDATE.encode(update)))
        ok(app.post(f"{beat(ana, boris)}/void"))
    handler = RatingHandler(keyed.server.store, Settings())
    updates = [u for u in map(UPDATE.decode, dict.fromkeys(held)) if handler.wants(u)]
    assert [update.voided for update in updates] == [False, True]
    for update in reversed(updates):
        handler.handle(update)
    assert ana.rating() is None


def test_a_match_that_format_2_counted_cannot_be_voided(app, keyed):
    ana, boris = new_player(app), new_player(app)
    path = beat(ana, boris)
    name = keyed.server.store.players.load(ana.id).profile.app
    keyed.redis.client.set(keyspace.counted(name, "death-joker", path[-20:]), "")
    refused(app.post(f"{path}/void"), 409, "wrong_status")
    assert column(ok(ana.get(path)), "rating_change") == [None, None]


def test_statistics_head_to_head_and_the_filters_of_a_list(new_app):
    (app, _), (stranger, _) = new_app(), new_app()
    ana, boris, vera = (new_player(app) for _ in range(3))
    won, lost, friendly = beat(ana, boris), beat(boris, ana), beat(ana, boris, rated=False)
    other, live = beat(ana, vera), paired(ana, boris)
    life = ana.create(ana.seat, bot(), bot(), bot(), **QUICK)
    play_out(life, ana)

    def listed(**query):
        return [f"/v1/matches/{match['id']}" for match in ana.matches(**query)]

    eventually(lambda: listed(game=LIFE, status="finished") == [life])
    assert listed(opponent_id=boris.id) == [live, friendly, lost, won]
    assert listed(opponent_id=boris.id, status="playing", game="death-joker") == [live]
    assert listed(opponent_id=vera.id) == [other]
    assert listed(opponent_id=vera.id, game=LIFE) == listed(opponent_id=ana.id) == []
    page = ok(ana.get("/v1/me/matches", opponent_id=boris.id, limit=3))
    assert listed(opponent_id=boris.id, cursor=page["next_cursor"]) == [won]

    piles, tricks = stats(app, ana)["games"]
    assert (piles["matches"], piles["wins"], tricks["matches"], tricks["history"]) == (4, 3, 1, [])
    assert len(piles["history"]) == 3
    assert piles["history"][-1]["rating"] == ana.rating()["rating"]
    assert stats(boris, ana)["head_to_head"] == {"matches": 3, "wins": 1, "losses": 2}
    assert stats(boris, vera)["head_to_head"] == {"matches": 0, "wins": 0, "losses": 0}
    assert stats(app, ana)["head_to_head"] is stats(ana, ana)["head_to_head"] is None
    assert ok(ana.get("/v1/me/export"))["stats"] == [piles, tricks]
    refused(stranger.get(f"/v1/players/{ana.id}/stats"), 404, "not_found")
