"""H1 to H5, and the score pad."""

import random
from collections import Counter

import pytest

from deathdeck import InvalidInput, Match, referee, verify_record
from deathdeck.games import GAMES
from tests.fairness.records import make_record
from tests.support.positions import pile, piles, play
from tests.support.random_play import house_rules, states, usual_move, wild_move

DRAW = {"type": "draw"}


def test_a_small_game_needs_only_one_deck():
    position = referee.deal("death-joker", 0, 3, options={"hand_size": 5, "decks": 1, "piles": 2})
    assert [len(hand) for hand in position["hands"]] == [5, 5, 5]
    assert (len(position["table"]["piles"]), len(position["stock"])) == (2, 54 - 15 - 2)


@pytest.mark.parametrize(
    ("game", "options", "pointer"),
    [
        ("death-joker", {"decks": 1}, "decks"),
        ("death-joker", {"decks": 1, "hand_size": 25}, "decks"),
        ("death-joker", {"hand_size": 2}, "hand_size"),
        ("death-joker", {"piles": 6}, "piles"),
        ("death-joker", {"refill": 1}, "refill"),
        ("death-joker", {"card_points": {"ace": 1001}}, "card_points/ace"),
        ("death-joker", {"card_points": {"queen": 3}}, "card_points/queen"),
        ("triple-death", {"piles": 4}, "piles"),
        ("life-after-death", {"hand_size": 5}, "hand_size"),
        ("life-after-death", {"bonuses": {"pair": -1}}, "bonuses/pair"),
    ],
)
def test_a_rule_that_cannot_be_played_is_named(game, options, pointer):
    with pytest.raises(InvalidInput) as refusal:
        Match(game, options=options, seed=0)
    assert refusal.value.pointer == f"/options/{pointer}"


def test_a_rule_that_is_off_is_not_listed():
    off = Match("death-joker", options={"refill": False, "card_points": {}}, seed=0)
    assert off.snapshot() == Match("death-joker", seed=0).snapshot()


def with_refill(*hands, **table):
    return piles(*hands, **table) | {"options": {"refill": True}}


def test_a_draw_goes_on_into_the_cards_under_the_live_piles():
    on = ["9H 7H", "3S", pile("5C 4S XX", dead=True)]
    verdict = referee.validate("death-joker", with_refill("KC", "9C", on=on, stock="6C"), DRAW)
    assert [event["type"] for event in verdict["events"]] == ["drew", "stock_refilled", "drew"]
    assert verdict["position"]["hands"][0] == ["6C", "KC", "9H"]
    left = [" ".join(one["cards"]) for one in verdict["position"]["table"]["piles"]]
    assert left == ["7H", "3S", "5C 4S XX"]


def test_a_penalty_is_forgiven_only_when_the_piles_give_no_more():
    on = [pile("9H 2C 2H", penalty=4, penalty_from=1), "3S", "QD"]
    position = with_refill("KC", "9C", on=on, stock="6C")
    after = referee.validate("death-joker", position, {"type": "take", "pile": 0})["position"]
    assert Counter(after["hands"][0]) == Counter(["KC", "6C", "9H", "2C"])


def test_the_stock_is_empty_only_if_a_refill_gives_no_card():
    bare = with_refill("KC 9C 6C", "9C", stock="")
    assert referee.legal_moves("death-joker", bare) == [{"type": "pass"}]
    king = referee.validate("death-joker", with_refill("KH 9C", "9C", stock=""), play("KH", 0))
    assert referee.legal_moves("death-joker", king["position"]) == [DRAW]


def test_a_refill_cures_blocked_deals():
    def blocked(options):
        ends = (list(states("death-joker", 2, options, n, usual_move))[-1][0] for n in range(40))
        return sum(match.last_result["reason"] == "blocked" for match in ends)

    assert blocked({"refill": True}) == 0 < blocked({})


@pytest.mark.parametrize("game", GAMES)
def test_every_mix_keeps_its_cards_ends_and_verifies(game):
    for seed in range(10, 22):
        _, seats, options = house_rules(game, seed)
        record = make_record(game, str(seed), seats, max_deals=1, **options)
        assert verify_record(record).totals == record["totals"]
        assert record["format"] == 2
        match, rng = Match(game, seats, options, seed=seed), random.Random(seed)
        match.deal()
        while match.status == "playing" and rng.random() < 0.99:
            assert referee.legal_moves(game, match.position()) == match.legal_moves(match.turn)
            match.play(*wild_move(match, rng))


def test_cards_cost_the_table_s_own_points():
    options = {"card_points": {"ace": 11, "joker": 0}}
    assert referee.score("death-joker", [["AS", "2H", "XX"], ["KD"]], options)["points"] == [31, 10]


@pytest.mark.parametrize(
    ("trick", "bonuses", "bonus", "combination"),
    [
        ("3C 4H 4D JS", {"pair": 0}, 0, None),
        ("4C 4H 5D 5S", {"pair": 30}, 30, "pair"),
        ("4H 5H 6H 7H", {"flush": 200}, 200, "flush"),
        ("4C 5H 6D QH", {}, 50, "straight"),
        ("4C 5H 6D QH", {"pair": 60}, 60, "pair"),
    ],
)
def test_the_best_paying_combination_counts(trick, bonuses, bonus, combination):
    score = referee.score("life-after-death", [[trick.split()], [], [], []], {"bonuses": bonuses})
    (item,) = score["breakdown"][0]["items"]
    assert (item["bonus"], item["combination"]) == (bonus, combination)


@pytest.mark.parametrize(
    ("totals", "deal", "standing"),
    [
        ([10, 67], None, ([10, 104], False, [])),
        ([10, 68], None, ([10, 105], True, [0])),
        ([37, 0], 3, ([37, 37], True, [0, 1])),
        (None, 2, ([0, 37], False, [])),
    ],
)
def test_the_pad_says_how_the_match_stands(totals, deal, standing):
    score = referee.score("death-joker", [[], ["K", "7", "2"]], {"max_deals": 3}, totals, deal)
    assert (score["totals"], score["finished"], score["winners"]) == standing


@pytest.mark.parametrize("game", GAMES)
def test_the_pad_agrees_with_a_match(game):
    _, seats, options = house_rules(game, 1)
    record, totals = make_record(game, "pad", seats, max_deals=4, **options), None
    for deal in record["deals"]:
        cards = [[item["cards"] for item in seat["items"]] for seat in deal["result"]["breakdown"]]
        if game != "life-after-death":
            cards = [[card if card == "XX" else card[0] for (card,) in hand] for hand in cards]
        score = referee.score(game, cards, record["options"], totals, deal["deal"])
        totals = score["totals"]
        assert score["finished"] == (deal is record["deals"][-1])
    assert (totals, score["winners"]) == (record["totals"], record["winners"])


@pytest.mark.parametrize(
    ("hands", "totals", "pointer"),
    [
        ([["K"] * 8, ["KH"]], None, "/hands/1/0"),
        ([[], ["1"]], None, "/hands/1/0"),
        ([[], []], [0], "/totals"),
    ],
)
def test_the_pad_refuses_what_the_table_cannot_hold(hands, totals, pointer):
    with pytest.raises(InvalidInput) as refusal:
        referee.score("death-joker", hands, None, totals)
    assert refusal.value.pointer == pointer
