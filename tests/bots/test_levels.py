"""Every level gives a legal move anywhere, keeps to its budget, and sees the plain tactics."""

from copy import deepcopy
from itertools import count
from random import Random

import pytest

from deathdeck import Match, referee, visible_events
from deathdeck.bots import LEVELS, Budget
from deathdeck.bots.levels import think
from deathdeck.bots.meter import DEFAULT_ITERATIONS, MIN_ITERATIONS, Meter
from deathdeck.cards import NAMES
from deathdeck.games import GAMES
from deathdeck.moves import read_move
from tests.support.cases import CASES
from tests.support.positions import pile, piles, play, tricks
from tests.support.random_play import SETUPS, states


def assert_legal(view, events, random):
    before = deepcopy(view)
    for bot in LEVELS.values():
        budget = Budget(random.choice([0, 1, 30]))
        assert bot(view, events, random, budget) in view["you"]["legal_moves"]
    assert view == before


@pytest.mark.parametrize(("game", "seats", "options"), SETUPS)
def test_moves_are_legal_with_all_some_or_none_of_the_events(game, seats, options):
    random, events = Random(0), []
    for match, news in states(game, seats, options, seats):
        events += news
        if match.turn is not None and random.random() < 30 / len(events):
            seen = visible_events(events, match.turn)
            cut = random.randrange(len(seen))
            told = random.choice([seen, seen, [], seen[cut:], seen[:cut]])
            assert_legal(match.view(match.turn), told, random)


def test_moves_are_legal_throughout_practice_deals():
    """The worked examples leave most of the pack out, and many could not arise in play."""
    random = Random(0)
    for case in CASES:
        match = Match(case["game"], position=case["start"], seed="")
        events = match.deal()
        while (seat := match.turn) is not None and len(events) < 25:
            assert_legal(match.view(seat), visible_events(events, seat), random)
            events += match.play(seat, random.choice(match.legal_moves(seat)))


def test_moves_are_legal_at_the_limits_of_a_position():
    whole_pack = " ".join(rank + suit for rank in "A3456789TJQK" for suit in "CDHS") + " "
    twos = [pile("2" + suit, penalty=1000, penalty_from=1) for suit in "CDH"]
    for hands, on in [
        ((whole_pack * 7 + "XX XX", ""), ("7H", "3S", "QD")),
        (("2S 2S", whole_pack * 8), twos),
        (("2S XX XX", *[""] * 7), twos),
    ]:
        position = piles(*hands, on=on, stock="2S", skip=-1000) | {"options": {"decks": 8}}
        assert_legal(referee.view("death-joker", position), [], Random(0))


def opening_view(game):
    return referee.view(game, referee.deal(game, "budget"))


@pytest.mark.parametrize("game", ["triple-death", "life-after-death"])
def test_hard_stops_when_either_limit_is_met(game):
    def used(budget):
        meter = Meter(budget)
        think(opening_view(game), [], Random(0), meter)
        return meter.used

    looks = count()
    assert MIN_ITERATIONS <= used(Budget(out_of_time=lambda: True)) < MIN_ITERATIONS + 40
    assert used(Budget(10_000, lambda: next(looks) >= 5)) < 100
    assert 100 <= used(Budget(100, lambda: False)) < 140
    assert used(Budget()) == used(Budget(DEFAULT_ITERATIONS)) > used(Budget(100))


def test_hard_does_not_think_with_one_legal_move():
    view = referee.view("death-joker", piles("9C", "KD"))
    budget = Budget(out_of_time=lambda: pytest.fail("It looked at the clock."))
    assert LEVELS["hard"](view, [], None, budget) == {"type": "draw"}


def turn_of(level, game, position, budget=None):
    """The match after seat 0 has had its turn."""
    match = Match(game, position=position, seed="")
    events = match.deal()
    while match.turn == 0:
        view, seen = match.view(0), visible_events(events, 0)
        events += match.play(0, LEVELS[level](view, seen, Random(0), budget or Budget()))
    return match


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_knocks(level):
    match = turn_of(level, "death-joker", piles("9C", "KD 5C", open=[]))
    assert match.view()["table"]["knocks"][0] == "knocked"


def test_hard_finds_the_one_order_that_goes_out():
    position = piles("KH KS 7S 3H 8C", "9C KD 5C", on=("7H", "3C", "QD"), stock="AC 5C 6C")
    assert turn_of("hard", "death-joker", position).last_result["points"][0] == 0


@pytest.mark.parametrize("hand", ["5H 3H", "3H QH 5H", "KS 4S 7S"])
def test_hard_goes_out_even_when_its_time_is_gone_before_it_starts(hand):
    position = piles(hand, "9C KD", stock="6C 9C TC 7C", knocks=["knocked", "knocked"])
    match = turn_of("hard", "death-joker", position, Budget(out_of_time=lambda: True))
    assert match.last_result["points"][0] == 0


@pytest.mark.parametrize(("theirs", "lays_down"), [(40, True), (5, False)])
def test_hard_lays_down_two_jokers_only_when_that_wins(theirs, lays_down):
    cards = [rank + suit for rank in "569TJQ" for suit in "CDHS"] * 2
    position = piles("XX XX 4H", " ".join(cards[:theirs]), on=("7H", "3S", "KD"))
    for budget in (Budget(), Budget(0)):
        move = LEVELS["hard"](referee.view("death-joker", position), [], Random(0), budget)
        assert (move == {"type": "lay_down"}) == lays_down


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_a_run_in_one_suit_is_taken(level):
    trick = [{"seat": seat, "card": card} for seat, card in enumerate(["4H", "5H", "6H"], 1)]
    position = tricks("TC 7H AD", "2C 3D", "4C 9D", "8S 9S", discards="3C 5D 2S 6C", trick=trick)
    view = referee.view("life-after-death", position)
    assert LEVELS[level](view, [], Random(0), Budget()) == play("7H")


def forced_win(deal, move):
    """Plain minimax, for seat 0."""
    deal = deal.copy()
    deal.apply(deal.turn, move)
    if result := deal.result():
        return result["points"][0] < result["points"][1]
    return (all if deal.turn else any)(forced_win(deal, m) for m in deal.legal_moves(deal.turn))


def test_hard_keeps_every_forced_win_once_nothing_is_hidden():
    random, narrow = Random(0), 0
    for _ in range(60):
        cards = [*random.sample(NAMES[:52] * 2, 104), "XX", "XX"]
        on = [*cards[8:10], pile(" ".join(cards[10:]), dead=True)]
        position = piles(" ".join(cards[:4]), " ".join(cards[4:8]), on=on, stock="")
        view = referee.view("death-joker", position)
        deal = GAMES["death-joker"].load(view["options"], position, b"")
        wins = {move: forced_win(deal, move) for move in deal.legal_moves(0)}
        if len(set(wins.values())) == 2:
            narrow += 1
            assert wins[read_move(LEVELS["hard"](view, [], Random(0), Budget())).code()]
    assert narrow >= 10
