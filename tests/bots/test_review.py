"""What a review says of plain cases. `tests/bench/review.py` measures it on ordinary ones."""

from collections import Counter
from random import Random

import pytest

from deathdeck import referee, visible_events
from deathdeck.bots import LEVELS, Budget
from deathdeck.bots.review import candidates, judge
from deathdeck.cards import NAMES
from tests.support.positions import pile, piles, play, tricks
from tests.support.random_play import SETUPS, states

GOING_OUT = piles("5H 3H", "9C KD", stock="6C 9C TC 7C", knocks=["knocked", "knocked"])
"""The 3♥ fits both piles that seat 0 can serve, and the 5♥ only the first."""
RUN = [{"seat": seat, "card": card} for seat, card in enumerate(["4H", "5H", "6H"], 1)]
A_RUN = tricks("7H AD", "2C", "4C", "8S", discards="3C 5D 2S 6C", trick=RUN)


def verdict(game, position, move):
    return judge(referee.view(game, position), [], Random(0), move)


@pytest.mark.parametrize("setup", SETUPS[::3], ids=str)
def test_every_legal_move_gets_a_chance_best_first(setup):
    rng, events = Random(0), []
    for match, news in states(*setup, 2):
        events += news
        if match.turn is not None and (len(events) < 20 or rng.random() < 0.03):
            view = match.view(match.turn)
            found = candidates(view, visible_events(events, match.turn), rng)
            chances = [one["chance"] for one in found]
            assert sorted(str(one["move"]) for one in found) == sorted(
                map(str, view["you"]["legal_moves"])
            )
            assert chances == sorted(chances, reverse=True)
            assert 0 <= chances[-1] <= chances[0] <= 1


def test_throwing_away_a_sure_win_costs_much():
    thrown = verdict("death-joker", GOING_OUT, play("3H", 0))
    assert thrown["loss"] > 0.2
    assert thrown["chance"] + thrown["loss"] == pytest.approx(1)
    assert verdict("life-after-death", A_RUN, play("AD"))["best"] == play("7H")


def test_a_mere_change_of_order_costs_nothing():
    for move in (play("5H", 0), play("3H", 1)):
        judged = verdict("death-joker", GOING_OUT, move)
        assert (judged["best"], judged["chance"], judged["loss"]) == (move, 1, 0)


def test_bots_count_the_table_s_own_points():
    def choice(level, game, position, **options):
        view = referee.view(game, position | {"options": options})
        return LEVELS[level](view, [], Random(0), Budget())["card"]

    trick = [{"seat": seat, "card": card} for seat, card in enumerate(["3H", "4H", "6H"], 1)]
    losing = tricks("2H 5C", "2C", "4C", "8S", discards="3C 5D 2S 6C", trick=trick)
    assert choice("medium", "life-after-death", losing, bonuses={"flush": 0}) == "2H"
    assert choice("medium", "life-after-death", losing, bonuses={"straight": 0}) == "5C"

    # Nothing will fit again, so the deal goes to whoever is left with the cheaper card.
    shown = ["QH", "9S", "7C", "9H", "5D"]
    rest = " ".join((Counter(NAMES * 2) - Counter(shown)).elements())
    on = ["9H", "5D", pile(rest, dead=True)]
    end = piles("QH 9S", "7C", on=on, stock="", open=[0], knocks=["knocked"] * 2)
    assert choice("hard", "death-joker", end, card_points={"court": 0}) == "9S"
    assert choice("hard", "death-joker", end, card_points={"court": 30}) == "QH"

    stuck = piles("QH 3H 5C 6C", "9C 9C 7C", on=("4H", "4D", "TD"), stock="", open=[0])
    assert choice("medium", "death-joker", stuck) == "QH"
    assert choice("medium", "death-joker", stuck, card_points={"court": 0}) == "3H"
