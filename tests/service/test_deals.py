"""House rules and the score pad over HTTP, the page of an ended deal, and its review."""

import random

import pytest

from deathdeck import referee
from deathdeck_service.store import keyspace
from deathdeck_service.store.jobs import REVIEWS
from tests.fairness.records import REFILL_SEED, refill_record
from tests.support.client import PLAYER, bot, bot_move, ok, refused, some_move
from tests.support.players import new_player
from tests.support.positions import ENDGAME, SEVEN, piles, play
from tests.support.servers import eventually

SMALL = {"hand_size": 5, "decks": 1, "piles": 2, "refill": True, "card_points": {"ace": 11}}
CHOICE = piles("5H 3H", "9C KD", stock="6C 9C TC 7C", knocks=["knocked", "knocked"])


@pytest.mark.parametrize("language", ["en", "sr", "ru"])
def test_a_form_can_be_built_from_the_options(api, language):
    def highest(option):
        parts = {part["name"]: part["maximum"] for part in option["parts"]}
        by_type = {"integer": option["maximum"], "boolean": True, "group": parts}
        return by_type.get(option["type"]) or option["choices"][-1]

    english = ok(api.get("/v1/games"))["games"]
    games = ok(api.get("/v1/games", headers={"Accept-Language": language}))["games"]
    for game, original in zip(games, english, strict=True):
        for option, untranslated in zip(game["options"], original["options"], strict=True):
            assert (option["description"] == untranslated["description"]) == (language == "en")
            assert option["rule"] in [rule["id"] for rule in game["rules"]]
            assert len(option["choice_titles"]) == len(option["choices"])
        options = {option["name"]: highest(option) for option in game["options"]}
        assert api.create(game["id"], [PLAYER] * 4, options=options).view()["options"] == options


def test_a_family_keeps_its_score_by_ranks_alone(api):
    pad = {"hands": [[], ["K", "7", "2"], ["a", "10", "joker"]], "totals": [30, 70, 5], "deal": 3}
    score = ok(api.post("/v1/games/death-joker/score", pad | {"options": SMALL}))
    assert (score["totals"], score["finished"], score["winners"]) == ([30, 107, 76], True, [0])
    assert "totals" not in ok(api.post("/v1/games/death-joker/score", {"hands": pad["hands"]}))
    wrong = api.post("/v1/games/death-joker/score", pad | {"totals": [1, 2]})
    assert refused(wrong, 422, "invalid_request")["errors"][0]["pointer"] == "/totals"


def replay(game, page):
    """Through the referee, which cannot know how the server shuffled."""
    positions = [page["position"]]
    for made in page["moves"]:
        verdict = referee.validate(game, positions[-1], made["move"], made["seat"])
        positions.append(made.get("position", verdict["position"]))
    assert verdict["result"] == page["result"]
    return positions


def test_each_deal_of_a_long_match_is_the_one_in_its_record(api):
    options = SMALL | {"max_deals": 8, "target_score": 9999}
    match = api.create(seats=[bot(), bot(), bot()], options=options, seed="long")
    assert match.play_out()["version"] > 400
    shuffles = 0
    for recorded in ok(match.get(path="/record"))["deals"]:
        page = ok(match.get(path=f"/deals/{recorded['deal']}"))
        positions = replay("death-joker", page)
        shuffles += sum(bool(made.pop("position", None)) for made in page["moves"])
        assert page == recorded
    assert shuffles
    for through in (1, len(positions) // 2, len(positions) - 2):
        position = ok(match.get(path=f"/deals/8?through={through}"))["position"]
        assert position == positions[through]
        practice = api.create(seats=[PLAYER] * 3, position=position)
        assert practice.view()["table"] == position["table"]
    refused(match.get(path=f"/deals/8?through={len(positions)}"), 422, "invalid_request")


def test_triple_death_can_be_replayed_past_its_aces(api):
    match = api.create("triple-death", [PLAYER] * 4, options={"max_deals": 1}, seed=REFILL_SEED)
    for step in refill_record()["deals"][0]["moves"]:
        ok(match.move(step["seat"], step["move"]))
    page = ok(match.get(path="/deals/1"))
    assert any("position" in made for made in page["moves"])
    replay("triple-death", page)


def test_a_page_waits_for_its_deal_s_end_and_tells_nothing_of_the_next(api):
    pages = []
    for seed in ("one", "another"):
        match = api.create(position=CHOICE, seed=seed)
        refused(match.get(path="/deals/1"), 409, "wrong_status")
        refused(match.post(0, "/deals/1/review"), 409, "wrong_status")
        ok(match.move(0, play("5H", 0)))
        assert ok(match.move(0, play("3H", 1)))["deal"] == 2
        ok(match.post("host", "/abandon"))
        refused(match.get(path="/deals/2"), 409, "wrong_status")
        refused(match.get(path="/deals/0"), 404, "not_found")
        pages.append([ok(match.get(path=f"/deals/1?through={moves}")) for moves in range(3)])
    assert pages[0] == pages[1]


def test_candidates_come_only_when_asked_for(api):
    match = api.create(position=CHOICE)
    assert "candidates" not in match.hint(0)
    hint = match.hint(0, candidates=True)
    assert [one["chance"] == 1 for one in hint["candidates"]] == [True, True, False]
    assert hint["move"] in [one["move"] for one in hint["candidates"][:2]]
    bot_move(api, "death-joker", CHOICE)
    order = {"position": CHOICE, "candidates": True, "seed": "same"}
    first, second = (ok(api.post("/v1/games/death-joker/bot-move", order)) for _ in range(2))
    assert first == second
    assert first["candidates"][-1]["move"] == play("3H", 0)


def test_a_review_judges_each_real_choice_of_a_deal(api):
    match = api.create(
        seats=[PLAYER, PLAYER], options=SMALL | {"max_deals": 1, "refill": False}, seed="review"
    )
    rng, choices, index = random.Random(0), [], 0
    while match.view()["status"] == "playing":
        view = match.on_turn()
        seat, move = view["you"]["seat"], some_move(view, rng)
        choices += [(index, move)] * (seat == 0 and len(view["you"]["legal_moves"]) > 1)
        ok(match.move(seat, move))
        index += 1
    review = match.review(0)
    assert [(choice["index"], choice["move"]) for choice in review["choices"]] == choices != []
    for choice in review["choices"]:
        assert (choice["loss"] > 0) == (choice["best"] != choice["move"])
    assert match.review(1) != review == ok(match.post(0, "/deals/1/review"))


def test_a_review_does_not_depend_on_the_hidden_cards(api):
    reviews = []
    for theirs in (["9C", "KD"], ["2S", "XX"]):
        match = api.create(position=CHOICE | {"hands": [["5H", "3H", "QS"], theirs]})
        ok(match.move(0, play("3H", 0)))
        ok(match.post(0, "/resign"))
        reviews.append(match.review(0))
    assert reviews[0] == reviews[1]
    assert len(reviews[0]["choices"]) == 1


def test_a_bot_s_moves_for_a_late_player_are_not_reviewed(api):
    ana = new_player(api)
    path = ana.create(ana.seat, PLAYER, position=CHOICE, turn_seconds=1, options={"max_deals": 1})
    eventually(lambda: ok(ana.get(path))["version"] > 1)
    ana.post(f"{path}/resign")
    ready = eventually(
        lambda: (r := ok(ana.post(f"{path}/deals/1/review")))["status"] == "ready" and r
    )
    assert ready["choices"] == []


def test_asking_again_starts_no_second_review_but_replaces_a_lost_one(site, monkeypatch):
    monkeypatch.setattr("deathdeck_service.matches.reviews.HINT_SECONDS", 0)
    server, redis = site.local(max_waiting_jobs=1), site.redis.client
    match = server.client.create(position=ENDGAME)
    ok(match.move(0, SEVEN))
    ok(match.post(1, "/resign"))
    for _ in range(3):
        assert ok(match.post(0, "/deals/1/review")) == {"status": "thinking", "choices": []}
    assert server.store.jobs.depths()[REVIEWS] == 1
    refused(match.post(1, "/deals/1/review"), 429, "rate_limited")

    redis.delete(f"rq:queue:{REVIEWS}", *redis.keys(keyspace.answer("*")))
    site.worker()
    assert eventually(lambda: ok(match.post(0, "/deals/1/review"))["choices"])[0]["move"] == SEVEN
    assert match.review(0) == match.review(0)
    assert match.send("DELETE", "host").ok
    assert not redis.exists(keyspace.match(match.id))
