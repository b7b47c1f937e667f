"""Everything that speaks to Redis. Nothing here knows the rules of a game."""

import threading

from deathdeck_service.settings import Settings
from deathdeck_service.store import readiness
from deathdeck_service.store.admission import Admission
from deathdeck_service.store.apps import Apps
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.counters import Counters
from deathdeck_service.store.inboxes import Inboxes
from deathdeck_service.store.invitations import Invitations
from deathdeck_service.store.listing import Listings
from deathdeck_service.store.loops import start_loop
from deathdeck_service.store.matches import MatchStore
from deathdeck_service.store.mentions import Mentions
from deathdeck_service.store.players import PlayerStore
from deathdeck_service.store.primary import REFRESH_SECONDS
from deathdeck_service.store.queues import Queues
from deathdeck_service.store.ratings import Ratings
from deathdeck_service.store.receivers import Receivers
from deathdeck_service.store.reviews import Reviews
from deathdeck_service.store.schedule import Schedule
from deathdeck_service.store.seeks import Seeks
from deathdeck_service.store.uptime import Uptime


class Store:
    """Connects on first use, so that a process can start while Redis is down."""

    def __init__(self, settings: Settings, *, for_operator: bool = False) -> None:
        """An operator must be able to revoke a key, even in a Redis that the API refuses."""
        safe = not settings.allow_data_loss
        self.connection = self.queue_connection = RedisConnection(
            settings.redis_url, waits_for_replicas=safe, refuses_data_loss=safe and not for_operator
        )
        if settings.queue_url:  # lost jobs are queued again from the matches
            self.queue_connection = RedisConnection(settings.queue_url)
        self.connections = list(dict.fromkeys((self.connection, self.queue_connection)))
        self.matches = MatchStore(self.connection)
        self.reviews = Reviews(self.connection)
        self.schedule = Schedule(self.connection)
        self.uptime = Uptime(self.connection)
        self.apps = Apps(self.connection)
        self.listings = Listings(self.connection)
        self.admission = Admission(self.connection)
        self.receivers = Receivers(self.connection)
        self.players = PlayerStore(self.connection)
        self.inboxes = Inboxes(self.connection)
        self.invitations = Invitations(self.connection)
        self.mentions = Mentions(self.connection)
        self.seeks = Seeks(self.connection)
        self.ratings = Ratings(self.connection)
        self.counters = Counters(self.connection, self.queue_connection)
        self.queues = Queues(self.queue_connection, settings.max_waiting_jobs)

    def check(self) -> None:
        readiness.check(self.queue_connection, "rq:")
        if self.connection is not self.queue_connection:
            readiness.check(self.connection)

    def start_monitor(self, stopped: threading.Event | None = None) -> None:
        connection = self.connection
        if connection.waits_for_replicas:
            start_loop(
                connection, connection.monitor, REFRESH_SECONDS, "Redis cannot serve", stopped
            )
