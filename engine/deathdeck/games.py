"""The three games, and the one place that knows which family each belongs to."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from deathdeck import options as known
from deathdeck.cards import Pack, numbers
from deathdeck.deal import Deal
from deathdeck.errors import IllegalMove, InvalidInput
from deathdeck.moves import Attempt, read_move
from deathdeck.piles import explain as piles_explain
from deathdeck.piles.position import read_piles
from deathdeck.piles.rules import HAND_SIZE, PileRules
from deathdeck.piles.score import score_hands
from deathdeck.piles.setup import deal_piles, load_piles
from deathdeck.piles.state import PilesDeal
from deathdeck.reading import Json, below, read_choice, read_list, read_object, require
from deathdeck.tricks import explain as tricks_explain
from deathdeck.tricks.position import read_tricks, read_won
from deathdeck.tricks.score import PACK, STARTING_MARKS, score_tricks
from deathdeck.tricks.setup import deal_tricks, load_tricks
from deathdeck.tricks.state import TricksDeal


@dataclass(frozen=True)
class Game(ABC):
    id: str
    name: str
    original_name: str
    min_seats: int
    max_seats: int
    options: tuple[known.Option, ...]
    rule_letters: str
    """The first letters of the ids of this game's rules."""

    table_kind: ClassVar[str]
    lowest_wins: ClassVar[bool]
    starting_total: ClassVar[int]
    scored_from: ClassVar[str]

    def check_seats(self, seats: int, pointer: str) -> int:
        least, most = self.min_seats, self.max_seats
        span = str(least) if least == most else f"{least} to {most}"
        fits = type(seats) is int and least <= seats <= most
        require(fits, pointer, f"{self.name} takes {span} seats.")
        return seats

    def read_options(self, value: object, pointer: str) -> Json:
        """The options that were given, checked. A null is the same as left out."""
        if value is None:
            return {}
        if not isinstance(value, dict):
            raise InvalidInput(pointer, "Must be an object.")
        mine = {option.name: option for option in self.options}
        given = {name: setting for name, setting in value.items() if setting is not None}
        for name in given:
            require(name in mine, below(pointer, name), f"{self.name} has no such option.")
        return {name: mine[name].read(given[name], below(pointer, name)) for name in given}

    def with_defaults(self, given: Json, seats: int, pointer: str) -> Json:
        return {option.name: option.default for option in self.options} | given

    def read_position(self, value: object, pointer: str = "/position", **extra: object) -> Json:
        """A position from outside, checked and in standard notation. `extra` adds options."""
        position = read_object(value, pointer, ("hands", "stock", "table"), ("options",))
        hands = read_list(position["hands"], f"{pointer}/hands")
        seats = self.check_seats(len(hands), f"{pointer}/hands")
        given = self.read_options(position.get("options"), f"{pointer}/options")
        for name, setting in extra.items():
            agreed = given.setdefault(name, setting) == setting
            require(agreed, f"{pointer}/options/{name}", "Differs from the match's own option.")
        if isinstance(position["table"], dict):
            kind = position["table"].get("kind")
            read_choice(kind, f"{pointer}/table/kind", (self.table_kind,))
        options = self.with_defaults(given, seats, f"{pointer}/options")
        return {"options": given, **self._read_cards(position, options, pointer)}

    def play(self, deal: Deal, seat: int, move: object) -> list[Json]:
        """The one checked way to move. Returns what happened, with every card shown."""
        code = self.check(deal, seat, move)
        events: list[Json] = []
        deal.events = events
        deal.apply(seat, code)
        deal.events = None
        return events

    def check(self, deal: Deal, seat: int, move: object) -> int:
        attempt = read_move(move)
        code = attempt.code()
        if code not in deal.legal_moves(seat):
            raise self._why_not(deal, seat, attempt)
        return code

    @abstractmethod
    def deal(
        self, options: Json, seats: int, dealer: int, key: bytes, events: list[Json] | None = None
    ) -> Deal:
        """Shuffle and deal. `options` has its defaults filled in, here and below."""

    @abstractmethod
    def load(self, options: Json, position: Json, key: bytes) -> Deal:
        """The state of a trusted position."""

    @abstractmethod
    def score(self, cards: object, options: Json) -> Json:
        """Score cards from outside. `options` are as given."""

    @abstractmethod
    def _read_cards(self, position: Json, options: Json, pointer: str) -> Json: ...

    @abstractmethod
    def _why_not(self, deal: Deal, seat: int, move: Attempt) -> IllegalMove: ...


@dataclass(frozen=True)
class PilesGame(Game):
    triple: bool

    table_kind = "piles"
    lowest_wins = True
    starting_total = 0
    scored_from = "hands"

    def rules(self, options: Json) -> PileRules:
        decks = 4 if self.triple else options["decks"]
        return PileRules(triple=self.triple, decks=decks, knock_limit=options["knock_limit"])

    def with_defaults(self, given: Json, seats: int, pointer: str) -> Json:
        options = super().with_defaults(given, seats, pointer)
        if not self.triple and options["decks"] is None:
            options["decks"] = 2 if seats <= 3 else 3 if seats <= 5 else 4
        rules = self.rules(options)
        enough = rules.decks * 52 >= seats * HAND_SIZE + rules.piles
        require(enough, f"{pointer}/decks", f"Too few decks to deal to {seats} seats.")
        return options

    def deal(
        self, options: Json, seats: int, dealer: int, key: bytes, events: list[Json] | None = None
    ) -> PilesDeal:
        return deal_piles(self.rules(options), seats, dealer, key, events)

    def load(self, options: Json, position: Json, key: bytes) -> PilesDeal:
        return load_piles(self.rules(options), position, key)

    def score(self, cards: object, options: Json) -> Json:
        seats = self.check_seats(len(read_list(cards, "/hands")), "/hands")
        pack = Pack(self.rules(self.with_defaults(options, seats, "/options")).pack())
        return score_hands([numbers(hand) for hand in pack.take_hands(cards, "/hands")])

    def _read_cards(self, position: Json, options: Json, pointer: str) -> Json:
        return read_piles(self.rules(options), position, pointer)

    def _why_not(self, deal: Deal, seat: int, move: Attempt) -> IllegalMove:
        assert isinstance(deal, PilesDeal)
        return piles_explain.why_not(deal, seat, move)


@dataclass(frozen=True)
class TricksGame(Game):
    table_kind = "tricks"
    lowest_wins = False
    starting_total = STARTING_MARKS
    scored_from = "won"

    def deal(
        self, options: Json, seats: int, dealer: int, key: bytes, events: list[Json] | None = None
    ) -> TricksDeal:
        return deal_tricks(options["discard"] == "blind", dealer, key, events)

    def load(self, options: Json, position: Json, key: bytes) -> TricksDeal:
        return load_tricks(position)

    def score(self, cards: object, options: Json) -> Json:
        won = read_won(cards, "/won", Pack(PACK))
        for seat, tricks in enumerate(won):
            for n, trick in enumerate(tricks):
                whole = len(trick) in (2, 4)
                require(whole, f"/won/{seat}/{n}", "A trick has four cards, and the last one two.")
        return score_tricks([[numbers(trick) for trick in tricks] for tricks in won])

    def _read_cards(self, position: Json, options: Json, pointer: str) -> Json:
        return read_tricks(position, pointer)

    def _why_not(self, deal: Deal, seat: int, move: Attempt) -> IllegalMove:
        assert isinstance(deal, TricksDeal)
        return tricks_explain.why_not(deal, seat, move)


_JOKER_OPTIONS = (known.KNOCK_LIMIT, known.TARGET_POINTS, known.DEALS)
GAMES: dict[str, Game] = {
    game.id: game
    for game in (
        PilesGame(
            id="death-joker",
            name="Death Joker",
            original_name="Džoker Smrti",
            min_seats=2,
            max_seats=8,
            options=(known.DECKS, *_JOKER_OPTIONS),
            rule_letters="GD",
            triple=False,
        ),
        PilesGame(
            id="triple-death",
            name="Triple Death",
            original_name="Trostruka Smrt",
            min_seats=4,
            max_seats=4,
            options=_JOKER_OPTIONS,
            rule_letters="GDT",
            triple=True,
        ),
        TricksGame(
            id="life-after-death",
            name="Life after Death",
            original_name="Жизнь после смерти (Ангел)",
            min_seats=4,
            max_seats=4,
            options=(known.DISCARD, known.TARGET_MARKS, known.DEALS),
            rule_letters="GL",
        ),
    )
}


def find_game(game_id: object) -> Game:
    return GAMES[read_choice(game_id, "/game", GAMES)]
