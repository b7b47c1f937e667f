"""Which webhooks a change causes, and where they may go."""

import time
from collections.abc import Collection

from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

from deathdeck_service.clock import rfc3339
from deathdeck_service.logs import warn
from deathdeck_service.matches.events import MatchEvent
from deathdeck_service.matches.hosted import HostedMatch
from deathdeck_service.store.apps import Apps
from deathdeck_service.store.errors import REDIS_ERRORS
from deathdeck_service.store.values.apps import (
    AppWebhook,
    PendingWebhook,
    WebhookData,
    WebhookFacts,
)

USUAL_EVENTS = ("your_turn", "deal_ended", "match_ended")
EVENTS = (*USUAL_EVENTS, "seat_joined", "seat_left", "timed_out", "invited")
MAX_URL = 1024
_REST_SECONDS = 10
_USUAL_PORTS = {"https": 443, "http": 80}


def hosts_of(url: str) -> set[str]:
    """The ways to allow it. The sender reads it with the same parser, so the two agree."""
    try:
        target = parse_url(url)
    except LocationParseError:
        return set()
    if target.scheme not in _USUAL_PORTS or target.auth is not None or not target.host:
        return set()
    usual = _USUAL_PORTS[target.scheme]
    port = usual if target.port is None else target.port
    return {f"{target.host}:{port}"} | ({target.host} if port == usual else set())


def may_call(url: str, allowed_hosts: tuple[str, ...]) -> bool:
    return not hosts_of(url).isdisjoint(host.lower() for host in allowed_hosts)


class Webhooks:
    def __init__(self, apps: Apps, allowed_hosts: tuple[str, ...]) -> None:
        self._apps = apps
        self._allowed_hosts = allowed_hosts
        self._last_seen: dict[str, AppWebhook | None] = {}
        self._resting_until = 0.0

    def caused_by(self, hosted: HostedMatch, events: list[MatchEvent]) -> list[PendingWebhook]:
        if hosted.settings.webhook_url is None and not (hosted.app and self._allowed_hosts):
            return []
        notices = [notice for event in events if (notice := _notice(hosted, event))]
        # The time keeps ids apart if a failover makes a version be written twice.
        stem = f"msg_{hosted.id}_{hosted.version}_{hosted.changed_at}"
        return [
            {
                "id": f"{stem}_{kind}"
                + f"_{facts.get('seat')}" * (kind == "invited")
                + "_app" * place,
                "url": url,
                "app": hosted.app,
                "attempt": 0,
                "body": {
                    "type": kind,
                    "timestamp": rfc3339(hosted.changed_at),
                    "data": {**_about(hosted), **facts},
                },
            }
            for place, (url, wanted) in enumerate(
                self._receivers(hosted).items() if notices else ()
            )
            for kind, facts in notices
            if kind in wanted
        ]

    def _receivers(self, hosted: HostedMatch) -> dict[str, Collection[str]]:
        """The events that each URL gets: the match's own, and then its app's."""
        url, chosen = hosted.settings.webhook_url, hosted.settings.webhook_events
        receivers: dict[str, Collection[str]] = {url: chosen or USUAL_EVENTS} if url else {}
        if hosted.app and (hook := self._of_app(hosted.app)):
            events = chosen if chosen and not url else hook["events"]
            receivers[hook["url"]] = {*events, *receivers.get(hook["url"], ())}
        return receivers

    def _of_app(self, app: str) -> AppWebhook | None:
        """Read each time, so that none is missed just after it is set."""
        hook = self._last_seen.get(app)
        if app not in self._last_seen or time.monotonic() >= self._resting_until:
            try:
                hook = self._apps.webhook(app)
            except REDIS_ERRORS:  # in a Cluster, the match's own slot may well be up
                self._resting_until = time.monotonic() + _REST_SECONDS
                if app not in self._last_seen:
                    raise
        allowed = hook is None or may_call(hook["url"], self._allowed_hosts)
        if not allowed and hook != self._last_seen.get(app):
            warn("an app's webhook is on a host that --webhook-hosts lacks", app=app)
        self._last_seen[app] = hook
        return hook if allowed else None


def _about(hosted: HostedMatch) -> WebhookData:
    return {
        "match_id": hosted.id,
        "game": hosted.match.game,
        "version": hosted.version,
        "status": hosted.status,
        "reference": hosted.settings.reference,
        "seats": [
            {
                "seat": number,
                "kind": seat.kind,
                "name": None if seat.player_id else seat.name,
                "reference": None if seat.has_private_reference else seat.reference,
                "player_id": seat.player_id,
            }
            for number, seat in enumerate(hosted.seats)
        ],
        "totals": hosted.match.totals,
    }


def _notice(hosted: HostedMatch, event: MatchEvent) -> tuple[str, WebhookFacts] | None:
    seat = event["seat"]
    match event["type"]:
        case "turn_started" | "seat_restored" if seat == hosted.turn and not hosted.bot_on_turn:
            assert seat is not None
            deadline = None if hosted.deadline is None else rfc3339(hosted.deadline)
            player_id = hosted.seats[seat].player_id
            return "your_turn", {"seat": seat, "player_id": player_id, "deadline": deadline}
        case "deal_ended":
            return "deal_ended", {"deal": event["deal"], "points": event["result"]["points"]}
        case "match_ended" | "match_abandoned":
            return "match_ended", {"winners": hosted.match.winners}
        case "seat_joined" | "seat_left" | "timed_out" | "invited" if seat is not None:
            player_id = event["player_id"] if "player_id" in event else hosted.seats[seat].player_id
            return event["type"], {"seat": seat, "player_id": player_id}
    return None
