"""Which webhooks a change causes, and where they may go."""

from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

from deathdeck import Event
from deathdeck_service.clock import rfc3339
from deathdeck_service.matches.hosted import HostedMatch
from deathdeck_service.store.values import PendingWebhook, WebhookData, WebhookFacts

_USUAL_PORTS = {"https": 443, "http": 80}


def may_call(url: str, allowed_hosts: tuple[str, ...]) -> bool:
    """Read by the parser that will send the request, so that the two cannot disagree."""
    try:
        target = parse_url(url)
    except LocationParseError:
        return False
    if target.scheme not in _USUAL_PORTS or target.auth is not None or not target.host:
        return False
    usual = _USUAL_PORTS[target.scheme]
    port = usual if target.port is None else target.port
    names = {f"{target.host}:{port}"} | ({target.host} if port == usual else set())
    return any(host.lower() in names for host in allowed_hosts)


def webhooks_for(hosted: HostedMatch, events: list[Event]) -> list[PendingWebhook]:
    url = hosted.settings.webhook_url
    if url is None:
        return []
    match = hosted.match
    about: WebhookData = {
        "match_id": hosted.id,
        "game": match.game,
        "version": hosted.version,
        "status": hosted.status,
        "reference": hosted.settings.reference,
        "seats": [
            {"seat": n, "kind": seat.kind, "name": seat.name, "reference": seat.reference}
            for n, seat in enumerate(hosted.seats)
        ],
        "totals": match.totals,
    }
    notices = [notice for event in events if (notice := _notice(hosted, event))]
    return [
        {
            # The time keeps ids apart if a failover makes a version be written twice.
            "id": f"msg_{hosted.id}_{hosted.version}_{hosted.changed_at}_{kind}",
            "url": url,
            "app": hosted.app,
            "attempt": 0,
            "body": {
                "type": kind,
                "timestamp": rfc3339(hosted.changed_at),
                "data": {**about, **facts},
            },
        }
        for kind, facts in notices
    ]


def _notice(hosted: HostedMatch, event: Event) -> tuple[str, WebhookFacts] | None:
    seat = event["seat"]
    match event["type"]:
        case "turn_started" if seat is not None and hosted.seats[seat].kind == "player":
            deadline = None if hosted.deadline is None else rfc3339(hosted.deadline)
            return "your_turn", {"seat": seat, "deadline": deadline}
        case "deal_ended":
            return "deal_ended", {"deal": event["deal"], "points": event["result"]["points"]}
        case "match_ended" | "match_abandoned":
            return "match_ended", {"winners": hosted.match.winners}
    return None
