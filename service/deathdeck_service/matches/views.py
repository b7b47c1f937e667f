"""What a caller is shown. A view names what is visible; it never starts from the state."""

from deathdeck import visible_events
from deathdeck.reading import Json
from deathdeck_service.clock import rfc3339
from deathdeck_service.language.sentences import narrate
from deathdeck_service.matches.hosted import HostedMatch, Role


def show_events(
    hosted: HostedMatch, role: Role, version: int, events: list[Json], language: str
) -> list[Json]:
    seen = [{"version": version, **event} for event in visible_events(events, role.seat)]
    return narrate(seen, [seat.name for seat in hosted.seats], language)


def show(
    hosted: HostedMatch, role: Role, now: int, events: list[Json], through: int | None = None
) -> Json:
    view = hosted.match.view(role.seat)
    for shown, seat in zip(view["seats"], hosted.seats, strict=True):
        shown["kind"], shown["name"], shown["level"] = seat.kind, seat.name, seat.level
        if role.host and seat.reference is not None:
            shown["reference"] = seat.reference
    if hosted.abandoned and view["you"]:
        view["you"]["legal_moves"] = []
    if role.host and hosted.reference is not None:
        view["reference"] = hosted.reference
    deadline = hosted.deadline
    return {
        "id": hosted.id,
        "version": hosted.version,
        **view,
        "status": hosted.status,
        "deal_version": hosted.dealt_at_version,
        "practice": hosted.practice,
        "auto_deal": hosted.auto_deal,
        "hints": hosted.hints,
        "turn_seconds": hosted.turn_seconds,
        "deadline": None if deadline is None else rfc3339(deadline),
        "seconds_left": None if deadline is None else max(0, deadline - now) / 1000,
        "commitment": hosted.match.commitment,
        "rematch_id": hosted.rematch_id,
        "events": events,
        "events_through": hosted.version if through is None else through,
    }


def show_change(hosted: HostedMatch, role: Role, events: list[Json], language: str) -> Json:
    """The answer to the request that made this version. It depends on nothing later."""
    shown = show_events(hosted, role, hosted.version, events, language)
    return show(hosted, role, hosted.changed_at, shown)


def summary(hosted: HostedMatch) -> Json:
    return {
        "id": hosted.id,
        "game": hosted.match.game,
        "status": hosted.status,
        "version": hosted.version,
        "reference": hosted.reference,
        "created_at": rfc3339(hosted.created_at),
        "changed_at": rfc3339(hosted.changed_at),
    }
