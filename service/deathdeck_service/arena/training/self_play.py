"""Deals to learn from.

Each function plays one deal, and returns a run for each seat that the network played: the features
of its positions, and its result. With no network yet, `medium` moves for those seats.
"""

from collections.abc import Callable
from random import Random

from deathdeck import Event, SeatView, visible_events
from deathdeck.bots import LEVELS, Budget
from deathdeck.bots.meter import Meter
from deathdeck.bots.network import Network
from deathdeck.bots.piles import beliefs as piles_beliefs
from deathdeck.bots.piles import plan
from deathdeck.bots.piles.features import hand_features, table_features
from deathdeck.bots.piles.stakes import caution_for, should_lay_down
from deathdeck.bots.tricks import beliefs as tricks_beliefs
from deathdeck.bots.tricks import search
from deathdeck.bots.tricks.features import features
from deathdeck.bots.tricks.heuristics import THRIFTY, TRAITS, in_style
from deathdeck.deal import Deal
from deathdeck.games.piles.state import PilesDeal
from deathdeck.games.tricks.score import VALUES
from deathdeck.games.tricks.state import PLAY, TricksDeal
from deathdeck.match import Match
from deathdeck.moves import DRAW, KNOCK, LAY_DOWN, PASS, read_move

EXPLORATION = 0.02
SELF_PLAY = 0.3
"""The chance that the network plays each other seat too."""

Run = tuple[list[list[int]], tuple[float, float]]
Positions = dict[int, list[list[int]]]


def _start(
    game: str, seats: int, random: Random
) -> tuple[Match, Deal | None, list[Event], Positions]:
    match = Match(game, seats, secret=random.randbytes(32))
    events = match.deal()
    learners = {0} | {seat for seat in range(seats) if random.random() < SELF_PLAY}
    return match, match._deal, events, {seat: [] for seat in sorted(learners)}


def _medium(match: Match, seat: int, random: Random) -> int:
    return read_move(LEVELS["medium"](match.view(seat), [], random, Budget())).code()


def play_piles(game: str, seat_counts: list[int]) -> Callable[[Network | None, Random], list[Run]]:
    def play(network: Network | None, random: Random) -> list[Run]:
        match, deal, events, runs = _start(game, random.choice(seat_counts), random)
        assert isinstance(deal, PilesDeal)
        deal.events = events

        def believe(seat: int) -> tuple[SeatView, piles_beliefs.Beliefs]:
            view = match.view(seat)
            return view, piles_beliefs.Beliefs(view, visible_events(events, seat))

        while not deal.ending:
            seat, moves = deal.turn, deal.legal_moves(deal.turn)
            if moves[0] in (DRAW, PASS, KNOCK):
                deal.apply(seat, moves[0])
                continue
            if seat not in runs:
                deal.apply(seat, _medium(match, seat, random))
                continue
            view, beliefs = believe(seat)
            if network is None or random.random() < EXPLORATION:
                rivals = beliefs.rivals()
                line = [
                    random.choice(moves[:-1] or moves) if network else _medium(match, seat, random)
                ]
            else:
                # One plan serves the whole turn, which is several times cheaper than one a move.
                planner = plan.Planner(beliefs, network, caution_for(view), random, Meter(Budget()))
                best = planner.plan(3 if deal.sizes[seat] < 9 else 1)
                rivals, line = planner.rivals, best.line
                if LAY_DOWN in moves and should_lay_down(view, beliefs, random, best.worth):
                    line = [LAY_DOWN]
            for move in line:
                if move == DRAW or deal.turn != seat or deal.ending:
                    break
                told = len(events)
                deal.apply(seat, move)
                if any(event.get("count") for event in events[told:]):  # Cards came to hand.
                    beliefs = believe(seat)[1]
                    rivals = beliefs.rivals()
                elif (forced := deal.legal_moves(seat)) and forced[0] in (KNOCK, PASS):
                    deal.apply(seat, forced[0])
                if not deal.ending:
                    runs[seat].append(
                        hand_features(deal.counts[seat], deal.held[seat], beliefs.costs)
                        + table_features(deal, seat, rivals, beliefs.unseen)
                    )
        points = [float(scored) for scored in deal.score()["points"]]
        return [(run, plan.prospects(points, seat)) for seat, run in runs.items()]

    return play


def play_tricks(network: Network | None, random: Random) -> list[Run]:
    match, deal, events, runs = _start("life-after-death", 4, random)
    assert isinstance(deal, TricksDeal)
    deal.events = events
    styles = [random.choice([THRIFTY, *random.sample(range(1 << TRAITS), 2)]) for _ in range(4)]
    while not deal.ending:
        if not deal.trick:
            points = deal.score()["points"]
            for seat, run in runs.items():
                hidden = [deal.stock, *deal.hands[:seat], *deal.hands[seat + 1 :]]
                values = [VALUES[card] for cards in hidden for card in cards]
                run.append(features(deal, seat, points, [values.count(v) for v in range(16)]))
        seat, moves = deal.turn, deal.legal_moves(deal.turn)
        move = PLAY + in_style(styles[seat], deal.hands[seat], deal.trick, deal.paid)
        if random.random() < (EXPLORATION if seat in runs else 0.05):
            move = random.choice(moves)
        elif network and seat in runs:
            beliefs = tricks_beliefs.Beliefs(match.view(seat), visible_events(events, seat))
            move = search.Search(beliefs, network, 0.2, random, Meter(Budget(60))).best(moves, move)
        deal.apply(seat, move)
    return [(run, search.prospects(deal.score()["points"], seat)) for seat, run in runs.items()]
