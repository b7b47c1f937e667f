"""Plays a deal of a Joker game to learn from, choosing one move at a time."""

from collections.abc import Generator
from random import Random

from deathdeck import Event, Options
from deathdeck.bots.network import mix, sigmoid
from deathdeck.bots.piles.beliefs import Beliefs
from deathdeck.bots.piles.memory import Memory
from deathdeck.bots.piles.stakes import CAUTION, Stakes
from deathdeck.bots.piles.turn import TurnModel
from deathdeck.games import GAMES
from deathdeck.games.piles.state import PilesDeal
from deathdeck.moves import DRAW, FIRST_NON_PLAY, KNOCK, LAY_DOWN, PASS
from deathdeck_service.arena.training.trajectories import (
    EXPLORATION,
    PAST_SHARE,
    Episode,
    Outputs,
    Query,
    Trajectory,
)

_HOUSE_RULES_SHARE = 0.1
_CHANCE_SAMPLES = 3


class _Seat:
    def __init__(self, deal: PilesDeal, me: int, stakes: Stakes, random: Random) -> None:
        self.past = random.random() < PAST_SHARE
        self.stakes, self.trajectories, self.positions = stakes, list[Trajectory](), list[bytes]()
        self._deal, self._me, self._random = deal, me, random
        self._memory, self._seen = Memory(me, deal.seats, len(deal.piles)), 0

    def look(self, events: list[Event]) -> TurnModel:
        self._memory.see(events[self._seen :])
        self._seen = len(events)
        beliefs = Beliefs(self._deal, len(self._deal.stock), self._memory)
        return TurnModel(beliefs, self.stakes, self._random)

    def take_turn(self, events: list[Event]) -> Generator[Query, list[Outputs], None]:
        deal, me = self._deal, self._me
        if deal.legal_moves(me)[0] == DRAW:
            deal.apply(me, DRAW)
        model = self.look(events)
        if LAY_DOWN in deal.legal_moves(me):
            self.positions.append(bytes(model.features(deal, model.opponents)))
            (outputs,) = yield Query(self.past, self.positions[-1:])
            if model.should_lay_down(deal, outputs[1]):
                deal.apply(me, LAY_DOWN)
        while deal.turn == me and not deal.ending:
            moves, size, position = model.moves(deal), deal.sizes[me], None
            move = moves[0]
            if len(moves) > 1:
                move, position = yield from self._choose(model, moves)
            before = len(events)
            deal.apply(me, move)
            swapped = deal.rules.hands_pass and any("cards" in event for event in events[before:])
            if not deal.ending and (swapped or deal.sizes[me] > size - (move < FIRST_NON_PLAY)):
                model = self.look(events)
            model.finish(deal)
            if not deal.ending and move not in (KNOCK, PASS):
                self.positions.append(position or bytes(model.features(deal, model.opponents)))

    def _choose(
        self, model: TurnModel, moves: list[int]
    ) -> Generator[Query, list[Outputs], tuple[int, bytes | None]]:
        """A move, and the position that it is sure to lead to."""
        deal, rows, spans, ends = self._deal, list[bytes](), {}, {}
        for move in moves:
            after, first = deal.after(move), len(rows)
            if model.is_chance_move(deal, move, after):
                opponents = model.opponents_after(deal, move)
                for world in range(_CHANCE_SAMPLES):
                    rows.append(
                        bytes(model.features(model.sample_move(deal, move, world), opponents))
                    )
            elif model.finish(after) and after.ending:
                if not after.sizes[self._me]:
                    return move, None
                ends[move] = [*model.expected_outcome(after, model.opponents), 0.5]
                continue
            else:
                rows.append(bytes(model.features(after, model.opponents)))
            spans[move] = (first, len(rows) - first)
        outputs = (yield Query(self.past, rows)) if rows else []
        for move, (first, count) in spans.items():
            found = outputs[first : first + count]
            ends[move] = (
                found[0] if count == 1 else [sum(c) / count for c in zip(*found, strict=True)]
            )
        move = max(moves, key=lambda move: mix(ends[move][0], ends[move][1], CAUTION))
        if self._random.random() < EXPLORATION:
            # What came before is judged by the move that it would have made.
            self.trajectories.append(Trajectory(self.positions, ends[move]))
            self.positions, move = [], self._random.choice(moves)
        first, count = spans.get(move, (0, 0))
        return move, rows[first] if count == 1 else None


def _options(game: str, random: Random) -> Options:
    if random.random() > _HOUSE_RULES_SHARE:
        return {}
    options: Options = {"hand_size": random.randint(5, 24), "refill": random.random() < 0.5}
    options["knock_limit"] = random.choice([1, 2, 2, 2, 3, 4])
    if game == "death-joker":
        options["piles"] = random.randint(2, 5)
    return options


def _score(seats: int, random: Random) -> tuple[list[float], float, int]:
    """Totals, a target, and how many deals may follow."""
    if random.random() < 0.5:
        return [0.0] * seats, 105, random.choice([0, 199, 199])
    totals = [float(max(0, random.randrange(-25, 105))) for _ in range(seats)]
    return totals, random.choice([105] * 9 + [500]), random.choice([0, 1, *[199] * 6])


def play_piles(game: str, seat_counts: list[int], random: Random) -> Episode:
    rules, count, events = GAMES[game], random.choice(seat_counts), list[Event]()
    options = rules.with_defaults(_options(game, random), count)
    deal = rules.deal(options, count, 0, random.randbytes(32), events)
    assert isinstance(deal, PilesDeal)
    deal.events, score = events, _score(count, random)
    deal.emit({"type": "turn_started", "seat": deal.turn})
    seats = [_Seat(deal, me, Stakes(me, *score), random) for me in range(count)]
    while not deal.ending:
        yield from seats[deal.turn].take_turn(events)
    points, trajectories = [float(scored) for scored in deal.score()["points"]], []
    for me, seat in enumerate(seats):
        lead = (sum(points) - points[me]) / (count - 1) - points[me]
        last = Trajectory(seat.positions, [*seat.stakes.outcome_values(points), sigmoid(lead / 40)])
        trajectories += [] if seat.past else [*seat.trajectories, last]
    return trajectories
