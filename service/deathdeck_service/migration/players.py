"""Format 2's lists, ratings and queued updates for players."""

from contextlib import suppress

from msgspec import Struct

from deathdeck_service.models.codec import FORMAT, Codec, Damaged, NewerRelease
from deathdeck_service.models.players import Listed, ListedSeat, ListEntry, SeatKind
from deathdeck_service.models.ratings import SKILL
from deathdeck_service.players.facets import facets_of
from deathdeck_service.players.inboxes import deliver
from deathdeck_service.ratings.handler import RatingHandler
from deathdeck_service.ratings.skill import BEATEN_TO_BE_ESTABLISHED, Placing
from deathdeck_service.ratings.store import put_skill
from deathdeck_service.store import Store, keyspace
from deathdeck_service.store.inboxes import Delivery
from deathdeck_service.store.listing import match_id_in
from deathdeck_service.store.player_index import index_player
from deathdeck_service.store.transaction import Transaction


class _Seat(Struct):
    kind: SeatKind
    name: str | None
    level: str | None
    player_id: str | None
    total: int
    resigned: bool


class _Ending(Struct):
    game: str
    status: str
    rated: bool
    changed_at: int
    seats: list[_Seat]
    winners: list[int]

    def place_of(self, own: _Seat) -> int | None:
        """Format 2 listed neither who was away nor who resigned first, so this goes by totals."""
        if not self.winners:
            return None
        best = self.seats[self.winners[0]].total

        def standing(seat: _Seat) -> tuple[bool, int]:
            return seat.resigned, 0 if seat.resigned else abs(seat.total - best)

        return 1 + sum(standing(other) < standing(own) for other in self.seats)


class _Entry(Struct):
    version: int
    ending: _Ending | None

    def for_player(self, player_id: str) -> ListEntry | None:
        """`None` for a live match, which is listed again from its state."""
        if (old := self.ending) is None:
            return None
        seats = [
            ListedSeat(s.kind, s.name, s.level, s.player_id, s.total, s.resigned, old.place_of(s))
            for s in old.seats
        ]
        listed = Listed(old.changed_at, old.game, old.status, old.rated, False, seats)
        return ListEntry(self.version, listed, facets_of(listed, player_id))


class _Notice(Struct):
    player_id: str
    facets: list[str]
    events: list[str]


class _Fact(_Entry):
    listing: str
    app: str | None
    notices: list[_Notice]
    placings: list[Placing]


_ENTRY, _FACT = Codec(_Entry), Codec(_Fact)


def apply_fact(ratings: RatingHandler, stored: bytes) -> None:
    fact = _FACT.decode(stored)
    match_id = match_id_in(fact.listing)
    if fact.ending and fact.placings:
        ratings.count(fact.app, fact.ending.game, match_id, fact.placings, void=False)
    rated, fact_id = {each.player_id for each in fact.placings}, f"{match_id}_{fact.version}"
    for notice in fact.notices:
        events = notice.events + ["rating_changed"] * (notice.player_id in rated)
        entry = fact.for_player(notice.player_id) if notice.facets else None
        deliver(
            ratings.store,
            fact.app,
            [Delivery(notice.player_id, fact.listing, entry, events, fact_id)],
        )


def convert_list(store: Store, player_id: str) -> None:
    client, key = store.connection.client, keyspace.player(player_id)
    for field, stored in client.hscan_iter(key, "entry:*", 1000):
        listing = field.decode().removeprefix("entry:")
        with suppress(Damaged, NewerRelease):
            entry = _ENTRY.decode(stored).for_player(player_id)
            store.inboxes.deliver(Delivery(player_id, listing, entry, [], ""))
        transaction = Transaction(store.connection, allow_oom=True)
        transaction.reindex(keyspace.player_matches(player_id), key, listing, [])
        transaction.write("HDEL", key, field.decode())
        transaction.commit()


def convert_skills(store: Store, app: str | None, game: str) -> None:
    """Scores the boards anew. Format 2 kept no opponents, so each win stands for a new one."""
    key = keyspace.ratings(app, game, "skills")
    for player_id, stored in store.connection.client.hscan_iter(key, count=1000):
        with suppress(Damaged, NewerRelease):
            if not stored.startswith(b'{"format":%d' % FORMAT):
                skill, transaction = (
                    SKILL.decode(stored),
                    Transaction(store.connection, allow_oom=True),
                )
                skill.beaten = [str(n) for n in range(min(skill.wins, BEATEN_TO_BE_ESTABLISHED))]
                skill.full_wins = skill.wins
                transaction.expect(stored, "HGET", key, player_id.decode())
                put_skill(transaction, app, game, player_id.decode(), skill)
                transaction.commit()  # if this fails, a match has just stored it in the new form


def index(store: Store, player_id: str) -> None:
    with suppress(Damaged, NewerRelease):
        if (player := store.players.load(player_id)) and (app := player.profile.app):
            transaction = Transaction(store.connection, allow_oom=True)
            transaction.expect(player.stored, "HGET", keyspace.player(player_id), "profile")
            index_player(transaction, app, player_id, player.profile)
            transaction.commit()  # if this fails, a save has just indexed it
