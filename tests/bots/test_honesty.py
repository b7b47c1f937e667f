"""Bots decide from what their seat has seen, and imagine only deals that agree with it."""

from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from random import Random

import pytest

from deathdeck import IllegalMove, Match, State, referee, visible_events
from deathdeck.bots import LEVELS, Budget
from deathdeck.bots.piles.beliefs import infer_beliefs
from deathdeck.bots.review import candidates
from deathdeck.bots.tricks import beliefs as tricks_beliefs
from deathdeck.bots.tricks.heuristics import GREEDY
from deathdeck.cards import CARDS, NAMES, names
from tests.support.positions import piles, play
from tests.support.random_play import states, usual_move

TABLES = [("death-joker", 2), ("death-joker", 4), ("triple-death", 4), ("life-after-death", 4)]


def replay(game, opening, moves):
    match = Match(game, position=opening, seed="")
    events = match.deal()
    for seat, move in moves:
        events += match.play(seat, move)
    return match, events


def in_public(events):
    return visible_events(events, None)


def twins(game, seats, seed):
    """Two deals in which the same moves were made, but the seat on turn faces other hands."""
    random, opening, moves = Random(seed), referee.deal(game, str(seed), seats), []
    match, events = replay(game, opening, moves)
    while len(moves) < 4 + 3 * seed or len(match.legal_moves(match.turn)) < 3:
        moves.append(usual_move(match, random))
        events += match.play(*moves[-1])
    other = opening
    for _ in range(40):
        tried = deepcopy(other)
        hand, stock = (
            tried["hands"][(match.turn + random.randrange(1, seats)) % seats],
            tried["stock"],
        )
        held, buried = (
            random.randrange(len(hand)),
            -1 - random.randrange(match.view()["stock_count"]),
        )
        hand[held], stock[buried] = stock[buried], hand[held]
        try:
            twin, told = replay(game, tried, moves)
        except IllegalMove:
            continue
        mine = [deal.position()["hands"][match.turn] for deal in (match, twin)]
        if in_public(told) == in_public(events) and mine[0] == mine[1]:
            other = tried
    return (match, events), replay(game, other, moves)


def sampling(view, events, random, budget):
    return State.sample(view, events, random).position()


def reviewing(view, events, random, budget):
    return candidates(view, events, random)


@pytest.mark.parametrize(("game", "seats"), TABLES)
@pytest.mark.parametrize("seed", range(4))
def test_the_hidden_cards_change_no_move_sample_or_chance(game, seats, seed):
    pair = twins(game, seats, seed)
    assert pair[0][0].position()["hands"] != pair[1][0].position()["hands"]
    for bot in (*LEVELS.values(), sampling, *[reviewing] * (not seed)):
        answers = []
        for match, events in pair:
            random, seat = Random(seed), match.turn
            move = bot(match.view(seat), visible_events(events, seat), random, Budget(200))
            answers.append((move, random.random()))  # It even used as many random numbers.
        assert answers[0] == answers[1]


@dataclass
class Lack:
    """A hand once held none of `cards`, so it now holds at most `at_most` of them."""

    cards: set
    at_most: int = 0


@dataclass
class Facts:
    """What the history proves about one hand. This shares no code with the bot's memory."""

    lacks: list = field(default_factory=list)
    held: Counter = field(default_factory=Counter)


def fitting(table):
    """The cards that would serve an open pile, straight from the rules."""
    cards = set()
    for number in table["open"] if table["cover"] is None else [table["cover"]]:
        pile = table["piles"][number]
        rank, suit = pile["cards"][-1][0], pile["suit"] or pile["cards"][-1][1]
        cards |= {name for name in NAMES[:52] if name[0] in (rank, "8") or name[1] == suit}
    return cards


def note(facts, event, table, tracker):
    """Add what an event proves. `table` is the one before its move."""
    hand = facts[event["seat"] or 0]
    if event["type"] == "played":
        hand.held -= Counter([event["card"]])
        for lack in hand.lacks:
            lack.at_most -= event["card"] in lack.cards
    elif event["type"] in ("drew", "took"):
        for lack in hand.lacks:
            lack.at_most += event["count"]
        if event["type"] == "drew":
            hand.lacks.append(Lack(fitting(table), at_most=1))
    elif event["type"] == "passed":
        hand.lacks.append(Lack(fitting(table)))
    elif event["type"] == "hands_passed":
        facts.insert(0, facts.pop())
    if event["seat"] == tracker and event["type"] in ("dealt", "hand_received"):
        hand.held = Counter(event["cards"])
    elif event["seat"] == tracker and event["type"] in ("drew", "took"):
        hand.held.update(event["cards"])


@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [
        ("death-joker", 2, {}),
        ("death-joker", 5, {}),
        ("triple-death", 4, {}),
        ("death-joker", 4, {"decks": 2, "refill": True}),
    ],
)
def test_sampled_hands_agree_with_all_that_the_seat_has_seen(game, seats, options):
    random, binding = Random(0), Counter()
    for seed in range(6):
        facts, seen, table = [Facts() for _ in range(seats)], [], None
        for match, events in states(game, seats, options, seed):
            for event in visible_events(events, 0):
                note(facts, event, table, 0)
                seen.append(event)
            view = match.view(0)
            table = view["table"]
            if match.turn != 0:
                continue
            beliefs, truth = infer_beliefs(view, seen), match.position()
            world = State.sample(view, seen, random).position()
            assert (world["table"], world["hands"][0]) == (table, view["you"]["hand"])
            assert list(map(len, world["hands"])) == list(map(len, truth["hands"]))
            assert every_card(world) == every_card(truth)
            for known, hand in list(zip(facts, world["hands"], strict=True))[1:]:
                assert known.held <= Counter(hand)
                binding["held"] += bool(known.held)
                for lack in known.lacks:
                    assert sum(card in lack.cards for card in hand) <= lack.at_most
                    binding["lacks"] += lack.at_most == 0
            for odds, hand in list(zip(beliefs.opponents(), truth["hands"], strict=True))[1:]:
                assert all(odds.absent[CARDS[card]] < 1 for card in hand), "ruled out the truth"
    assert binding["lacks"] > 20
    assert bool(binding["held"]) == (game == "triple-death")


def every_card(position):
    return Counter(card for cards in [*position["hands"], position["stock"]] for card in cards)


def test_cards_that_all_aces_returned_are_sampled_in_the_stock():
    on, run = ["7H", "AC", "AD", "AS", "AS"], ["JH", "JH", "JH", "JH", "AH"]
    rest = list((Counter(NAMES * 4) - Counter(on + run)).elements())
    hands = [" ".join(rest[seat:160:4] + run * (seat == 0)) for seat in range(4)]
    opening = piles(*hands, on=on, stock=" ".join(rest[160:]))
    match, events = replay("triple-death", opening, [(0, play(card, 0)) for card in run])
    beliefs, random = infer_beliefs(match.view(0), visible_events(events, 0)), Random(0)
    for _ in range(10):
        assert names(beliefs.sample(random).stock).count("JH") == 4


def test_sampled_hands_in_life_after_death_hold_only_unseen_cards():
    random, hands, events = Random(0), set(), []
    for match, news in states("life-after-death", 4, {"discard": "chosen"}, 0):
        events += news
        if (seat := match.turn) is not None:
            truth = match.position()
            beliefs = tricks_beliefs.infer_beliefs(match.view(seat), visible_events(events, seat))
            world = beliefs.sample(random, [GREEDY] * 4).position({})
            assert world["hands"][seat] == truth["hands"][seat]
            assert list(map(len, world["hands"])) == list(map(len, truth["hands"]))
            assert every_card(world) == every_card(truth)
            hands.add(world["hands"] == truth["hands"])
    assert False in hands


def test_a_seat_that_has_just_drawn_is_sampled_with_a_card_that_fits():
    random, draws = Random(0), 0
    events = []
    for match, news in states("death-joker", 3, {"hand_size": 4}, 1):
        events += news
        if news[-1]["type"] == "drew" and match.view()["stock_count"]:
            tracker, draws = (match.turn + 1) % 3, draws + 1
            state = State.sample(match.view(tracker), visible_events(events, tracker), random)
            assert state.move(state.legal_actions()[0])["type"] == "play"
    assert draws >= 3
