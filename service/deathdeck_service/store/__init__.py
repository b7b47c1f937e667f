"""Everything that speaks to Redis. Nothing here knows the rules of a game."""

from deathdeck_service.settings import Settings
from deathdeck_service.store.apps import Apps
from deathdeck_service.store.counters import Counters
from deathdeck_service.store.link import Link
from deathdeck_service.store.listing import Listings
from deathdeck_service.store.matches import MatchStore
from deathdeck_service.store.pubsub import PubSub
from deathdeck_service.store.queues import Queues
from deathdeck_service.store.schedule import Schedule


class Store:
    """Connects on first use, so that a process can start while Redis is down."""

    def __init__(self, settings: Settings) -> None:
        self.link = Link(settings.redis_url)
        self.queue_link = Link(settings.queue_url) if settings.queue_url else self.link
        self.matches = MatchStore(self.link)
        self.schedule = Schedule(self.link)
        self.apps = Apps(self.link)
        self.listings = Listings(self.link)
        self.counters = Counters(self.link)
        self.pubsub = PubSub(self.link, settings.max_waiters)
        self.queues = Queues(self.queue_link, settings.max_waiting_jobs)

    def ping(self) -> None:
        for link in {self.link, self.queue_link}:
            link.client.ping()
