"""A hosted match to and from the shape in which it is stored."""

from typing import cast

from deathdeck import InvalidInput, Match
from deathdeck.errors import NewerFormat
from deathdeck_service.matches.hosted import HostedMatch, MatchSettings, Seat, no_such_match
from deathdeck_service.store import Store
from deathdeck_service.store.codec import newer_release
from deathdeck_service.store.errors import Damaged
from deathdeck_service.store.values.matches import MATCH, SEAT, StoredMatch, StoredSeat


def load(store: Store, match_id: str) -> HostedMatch:
    return restore_or_404(store, store.matches.load(match_id))


def restore_or_404(store: Store, state: StoredMatch | None) -> HostedMatch:
    """Ready to be shown."""
    if state is None:
        raise no_such_match()
    hosted = restore(state)
    hosted.outages = store.uptime.known_outages(hosted.id[0])
    return hosted


def restore(state: StoredMatch) -> HostedMatch:
    try:
        return _restore(state)
    except NewerFormat:
        raise newer_release() from None
    except (InvalidInput, LookupError, TypeError, ValueError, AttributeError) as error:
        raise Damaged from error


def _restore(state: StoredMatch) -> HostedMatch:
    return HostedMatch(
        id=state["id"],
        match=Match.restore(state["match"]),
        seats=[_restore_seat(seat) for seat in state["seats"]],
        settings=MatchSettings(
            reference=state["reference"],
            webhook_url=state["webhook_url"],
            auto_deal=state["auto_deal"],
            hints=state["hints"],
            turn_seconds=state["turn_seconds"],
            bot_pause_seconds=state["bot_pause_seconds"],
            away_after=state["away_after"],
            webhook_events=state["webhook_events"],
        ),
        host_hash=state["host_hash"],
        watcher_hashes=state["watcher_hashes"],
        created_at=state["created_at"],
        app=state["app"],
        join_code_hash=state["join_code_hash"],
        practice=state["practice"],
        from_position=state["from_position"],
        rated=state["rated"],
        public=state["public"],
        host_id=state["host_id"],
        former_players=state["former_players"],
        version=state["version"],
        changed_at=state["changed_at"],
        checkpoint=state["checkpoint"],
        dealt_at_version=state["dealt_at_version"],
        seat_changes=state["seat_changes"],
        deadline=state["deadline"],
        timed_out=state["timed_out"],
        abandoned=state["abandoned"],
        rematch_id=state["rematch_id"],
        unknown=MATCH.unknown(state),
    )


def dump(hosted: HostedMatch) -> StoredMatch:
    settings = hosted.settings
    state: StoredMatch = {
        "id": hosted.id,
        "match": hosted.match.snapshot(),
        "seats": [_dump_seat(seat) for seat in hosted.seats],
        "reference": settings.reference,
        "webhook_url": settings.webhook_url,
        "auto_deal": settings.auto_deal,
        "hints": settings.hints,
        "turn_seconds": settings.turn_seconds,
        "bot_pause_seconds": settings.bot_pause_seconds,
        "away_after": settings.away_after,
        "webhook_events": settings.webhook_events,
        "host_hash": hosted.host_hash,
        "watcher_hashes": hosted.watcher_hashes,
        "created_at": hosted.created_at,
        "app": hosted.app,
        "join_code_hash": hosted.join_code_hash,
        "practice": hosted.practice,
        "from_position": hosted.from_position,
        "rated": hosted.rated,
        "public": hosted.public,
        "host_id": hosted.host_id,
        "former_players": hosted.former_players,
        "version": hosted.version,
        "changed_at": hosted.changed_at,
        "checkpoint": hosted.checkpoint,
        "dealt_at_version": hosted.dealt_at_version,
        "seat_changes": hosted.seat_changes,
        "deadline": hosted.deadline,
        "timed_out": hosted.timed_out,
        "abandoned": hosted.abandoned,
        "rematch_id": hosted.rematch_id,
    }
    return cast(StoredMatch, {**state, **hosted.unknown})


def _restore_seat(seat: StoredSeat) -> Seat:
    return Seat(
        kind=seat["kind"],
        name=seat["name"],
        level=seat["level"],
        reference=seat["reference"],
        token_hash=seat["token_hash"],
        token_salt=seat["token_salt"],
        brought_reference=seat["brought_reference"],
        time_outs=seat["time_outs"],
        player_id=seat["player_id"],
        host_has_token=seat["host_has_token"],
        unknown=SEAT.unknown(seat),
    )


def _dump_seat(seat: Seat) -> StoredSeat:
    stored: StoredSeat = {
        "kind": seat.kind,
        "name": seat.name,
        "level": seat.level,
        "reference": seat.reference,
        "token_hash": seat.token_hash,
        "token_salt": seat.token_salt,
        "brought_reference": seat.brought_reference,
        "time_outs": seat.time_outs,
        "player_id": seat.player_id,
        "host_has_token": seat.host_has_token,
    }
    return cast(StoredSeat, {**stored, **seat.unknown})
