"""Plays a deal of a Joker game to learn from, choosing one move at a time."""

from collections.abc import Generator
from random import Random

from deathdeck import Event, Options
from deathdeck.bots.network import mix, squash
from deathdeck.bots.piles.beliefs import Beliefs
from deathdeck.bots.piles.memory import Memory
from deathdeck.bots.piles.outlook import Outlook
from deathdeck.bots.piles.stakes import CAUTION, Stakes
from deathdeck.games import GAMES
from deathdeck.games.piles.state import PilesDeal
from deathdeck.moves import DRAW, FIRST_NON_PLAY, KNOCK, LAY_DOWN, PASS
from deathdeck_service.arena.training.runs import (
    EXPLORATION,
    PAST_SHARE,
    Outputs,
    Playing,
    Question,
    Run,
)

_HOUSE_RULES_SHARE = 0.1
_GAMBLE_WORLDS = 3


class _Seat:
    def __init__(self, deal: PilesDeal, me: int, stakes: Stakes, random: Random) -> None:
        self.past = random.random() < PAST_SHARE
        self.stakes, self.runs, self.positions = stakes, list[Run](), list[bytes]()
        self._deal, self._me, self._random = deal, me, random
        self._memory, self._seen = Memory(me, deal.seats, len(deal.piles)), 0

    def look(self, events: list[Event]) -> Outlook:
        self._memory.see(events[self._seen :])
        self._seen = len(events)
        beliefs = Beliefs(self._deal, len(self._deal.stock), self._memory)
        return Outlook(beliefs, self.stakes, self._random)

    def take_turn(self, events: list[Event]) -> Generator[Question, list[Outputs], None]:
        deal, me = self._deal, self._me
        if deal.legal_moves(me)[0] == DRAW:
            deal.apply(me, DRAW)
        outlook = self.look(events)
        if LAY_DOWN in deal.legal_moves(me):
            self.positions.append(bytes(outlook.features(deal, outlook.rivals)))
            (outputs,) = yield Question(self.past, self.positions[-1:])
            if outlook.should_lay_down(deal, outputs[1]):
                deal.apply(me, LAY_DOWN)
        while deal.turn == me and not deal.ending:
            moves, size, position = outlook.moves(deal), deal.sizes[me], None
            move = moves[0]
            if len(moves) > 1:
                move, position = yield from self._choose(outlook, moves)
            told = len(events)
            deal.apply(me, move)
            swapped = deal.rules.hands_pass and any("cards" in told for told in events[told:])
            if not deal.ending and (swapped or deal.sizes[me] > size - (move < FIRST_NON_PLAY)):
                outlook = self.look(events)
            outlook.finish(deal)
            if not deal.ending and move not in (KNOCK, PASS):
                self.positions.append(position or bytes(outlook.features(deal, outlook.rivals)))

    def _choose(
        self, outlook: Outlook, moves: list[int]
    ) -> Generator[Question, list[Outputs], tuple[int, bytes | None]]:
        """A move, and the position that it is sure to lead to."""
        deal, rows, spans, ends = self._deal, list[bytes](), {}, {}
        for move in moves:
            after, first = deal.after(move), len(rows)
            if outlook.is_gamble(deal, move, after):
                rivals = outlook.rivals_after(deal, move)
                for world in range(_GAMBLE_WORLDS):
                    rows.append(bytes(outlook.features(outlook.gamble(deal, move, world), rivals)))
            elif outlook.finish(after) and after.ending:
                if not after.sizes[self._me]:
                    return move, None
                ends[move] = [*outlook.at_the_end(after, outlook.rivals), 0.5]
                continue
            else:
                rows.append(bytes(outlook.features(after, outlook.rivals)))
            spans[move] = (first, len(rows) - first)
        outputs = (yield Question(self.past, rows)) if rows else []
        for move, (first, count) in spans.items():
            found = outputs[first : first + count]
            ends[move] = (
                found[0] if count == 1 else [sum(c) / count for c in zip(*found, strict=True)]
            )
        move = max(moves, key=lambda move: mix(ends[move][0], ends[move][1], CAUTION))
        if self._random.random() < EXPLORATION:
            # What came before is judged by the move that it would have made.
            self.runs.append(Run(self.positions, ends[move]))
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


def play_piles(game: str, seat_counts: list[int], random: Random) -> Playing:
    rules, count, events = GAMES[game], random.choice(seat_counts), list[Event]()
    options = rules.with_defaults(_options(game, random), count)
    deal = rules.deal(options, count, 0, random.randbytes(32), events)
    assert isinstance(deal, PilesDeal)
    deal.events, score = events, _score(count, random)
    deal.emit({"type": "turn_started", "seat": deal.turn})
    seats = [_Seat(deal, me, Stakes(me, *score), random) for me in range(count)]
    while not deal.ending:
        yield from seats[deal.turn].take_turn(events)
    points, runs = [float(scored) for scored in deal.score()["points"]], []
    for me, seat in enumerate(seats):
        lead = (sum(points) - points[me]) / (count - 1) - points[me]
        last = Run(seat.positions, [*seat.stakes.prospects(points), squash(lead / 40)])
        runs += [] if seat.past else [*seat.runs, last]
    return runs
