"""A match: a series of deals, with its dealers, totals and end."""

from deathdeck.cards import names
from deathdeck.deal import Deal
from deathdeck.errors import InvalidInput
from deathdeck.games import GAMES, find_game
from deathdeck.moves import write_move
from deathdeck.reading import Json, read_index, require
from deathdeck.refusals import refusal
from deathdeck.shuffle import (
    SECRET_BYTES,
    commitment_to,
    deal_key,
    first_dealer,
    secret_from_seed,
)

SNAPSHOT_FORMAT = 1


class Match:
    """Give either a `seed` or a `secret` of 32 random bytes; the same one gives the same cards.

    `deal` and `play` return events that show every card. Pass them through `visible_events`
    before a seat gets them.
    """

    def __init__(
        self,
        game: str,
        seats: int | None = None,
        options: Json | None = None,
        *,
        seed: str | None = None,
        secret: bytes | None = None,
        position: Json | None = None,
    ) -> None:
        self._game = find_game(game)
        given = self._game.read_options(options, "/options")
        self._opening: Json | None = None
        if position is not None:
            self._opening = self._game.read_position(position, **given)
            given, hands = self._opening["options"], len(self._opening["hands"])
            require(seats in (None, hands), "/position/hands", "Must have one hand for each seat.")
            seats = hands
        self.seats = self._game.check_seats(
            self._game.min_seats if seats is None else seats, "/seats"
        )
        self.options = self._game.with_defaults(given, self.seats, "/options")
        if seed is not None and secret is None:
            secret = secret_from_seed(seed)
        elif seed is not None or secret is None or len(secret) != SECRET_BYTES:
            raise InvalidInput("/secret", f"Give a seed, or a secret of {SECRET_BYTES} bytes.")
        self.secret = secret
        self.deal_number = 0
        self.dealer: int | None = None
        self.totals = [self._game.starting_total] * self.seats
        self.last_result: Json | None = None
        self.winners: list[int] = []
        self._deal: Deal | None = None

    @property
    def game(self) -> str:
        return self._game.id

    @property
    def commitment(self) -> str:
        return commitment_to(self.secret)

    @property
    def status(self) -> str:
        if self._deal is None:
            return "waiting"
        if not self._deal.ending:
            return "playing"
        return "finished" if self.winners else "between_deals"

    @property
    def turn(self) -> int | None:
        """The seat on turn, while a deal is being played."""
        return None if self._deal is None or self._deal.ending else self._deal.turn

    def deal(self) -> list[Json]:
        """Deal the first or the next deal."""
        if self.status in ("playing", "finished"):
            raise refusal("match_over" if self.winners else "deal_in_progress")
        self.deal_number += 1
        key = deal_key(self.secret, self.deal_number)
        self.dealer = self._next_dealer()
        events: list[Json] = [
            {"type": "deal_started", "seat": self.dealer, "deal": self.deal_number}
        ]
        if self._opening is None:
            self._deal = self._game.deal(self.options, self.seats, self.dealer, key, events)
        else:
            self._deal = self._game.load(self.options, self._opening, key)
            self._opening = None
            for seat in range(self.seats):
                hand = names(self._deal.hand(seat))
                events.append({"type": "dealt", "seat": seat, "count": len(hand), "cards": hand})
        events.append({"type": "turn_started", "seat": self._deal.turn})
        return events

    def _next_dealer(self) -> int:
        if self._opening is not None:
            return int(self._opening["table"]["turn"] - 1) % self.seats
        if self.dealer is None:
            return first_dealer(self.secret, self.seats)
        return (self.dealer + 1) % self.seats

    def legal_moves(self, seat: int) -> list[Json]:
        seat = read_index(seat, "/seat", self.seats, "seat")
        moves = [] if self._deal is None else self._deal.legal_moves(seat)
        return [write_move(move) for move in moves]

    def check(self, seat: int, move: Json) -> Json:
        """The move in standard notation. Raises `IllegalMove` exactly when `play` would."""
        seat = read_index(seat, "/seat", self.seats, "seat")
        return write_move(self._game.check(self._deal_in_play(), seat, move))

    def play(self, seat: int, move: Json) -> list[Json]:
        """Make a move, or raise `IllegalMove` and change nothing."""
        seat = read_index(seat, "/seat", self.seats, "seat")
        deal = self._deal_in_play()
        events = self._game.play(deal, seat, move)
        result = deal.result()
        return events if result is None else events + self._count(result)

    def _deal_in_play(self) -> Deal:
        if self._deal is None or self._deal.ending:
            raise refusal("match_over" if self.winners else "deal_over")
        return self._deal

    def _count(self, result: Json) -> list[Json]:
        self.last_result = result
        self.totals = [sum(pair) for pair in zip(self.totals, result["changes"], strict=True)]
        events: list[Json] = [
            {"type": "deal_ended", "seat": result["seat"], "deal": self.deal_number}
            | {"result": result, "totals": self.totals}
        ]
        reached = max(self.totals) >= self.options["target_score"]
        if reached or self.deal_number >= self.options["max_deals"]:
            best = min(self.totals) if self._game.lowest_wins else max(self.totals)
            self.winners = [seat for seat, total in enumerate(self.totals) if total == best]
            events.append({"type": "match_ended", "seat": None, "winners": self.winners})
        return events

    def view(self, seat: int | None = None) -> Json:
        """All that `seat` may know of the match now; `None` is a spectator."""
        deal, you = self._deal, None
        if seat is not None:
            moves = self.legal_moves(seat)
            hand = [] if deal is None else names(deal.hand(seat))
            you = {"seat": seat, "hand": hand, "legal_moves": moves}
        seats = [
            {"seat": n, "hand_count": 0 if deal is None else deal.hand_size(n), "total": total}
            for n, total in enumerate(self.totals)
        ]
        if deal is not None and self._game.scored_from == "won":  # tricks are won face up
            for shown, points in zip(seats, deal.score()["points"], strict=True):
                shown["trick_points"] = points
        return {
            "game": self.game,
            "status": self.status,
            "options": self.options.copy(),
            "deal": self.deal_number,
            "dealer": self.dealer,
            "seats": seats,
            "table": None if deal is None else deal.table(),
            "stock_count": 0 if deal is None else len(deal.stock),
            "you": you,
            "last_result": self.last_result,
            "winners": self.winners.copy(),
        }

    def position(self) -> Json | None:
        """The current deal with every card known."""
        return None if self._deal is None else self._deal.position(self.options.copy())

    def snapshot(self) -> Json:
        """The whole match as JSON for `restore`, secret included. It does not grow with play."""
        deal = self._deal
        return {
            "format": SNAPSHOT_FORMAT,
            "game": self.game,
            "options": self.options.copy(),
            "secret": self.secret.hex(),
            "opening": self._opening,
            "deal": self.deal_number,
            "dealer": self.dealer,
            "totals": self.totals,
            "last_result": self.last_result,
            "winners": self.winners,
            "position": self.position(),
            "progress": None if deal is None else [deal.moves, deal.ending, deal.ended_by],
        }

    @classmethod
    def restore(cls, snapshot: Json) -> "Match":
        """The match that made `snapshot`. Snapshots are trusted: only the format is checked."""
        known = snapshot.get("format") == SNAPSHOT_FORMAT
        require(known, "/format", "This snapshot needs a newer release of Deathdeck.")
        match = cls.__new__(cls)
        match._game, match.options = GAMES[snapshot["game"]], snapshot["options"]
        match.secret, match._opening = bytes.fromhex(snapshot["secret"]), snapshot["opening"]
        match.deal_number, match.dealer = snapshot["deal"], snapshot["dealer"]
        match.totals, match.winners = snapshot["totals"], snapshot["winners"]
        match.seats, match.last_result = len(match.totals), snapshot["last_result"]
        match._deal = None
        if snapshot["position"] is not None:
            key = deal_key(match.secret, match.deal_number)
            deal = match._deal = match._game.load(match.options, snapshot["position"], key)
            deal.moves, deal.ending, deal.ended_by = snapshot["progress"]
        return match
