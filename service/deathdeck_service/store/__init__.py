"""Everything that speaks to Redis. Nothing here knows the rules of a game."""

from deathdeck_service.settings import Settings
from deathdeck_service.store.admission import Admission
from deathdeck_service.store.apps import Apps
from deathdeck_service.store.counters import Counters
from deathdeck_service.store.inboxes import Inboxes
from deathdeck_service.store.invitations import Invitations
from deathdeck_service.store.link import Link
from deathdeck_service.store.listing import Listings
from deathdeck_service.store.matches import MatchStore
from deathdeck_service.store.mentions import Mentions
from deathdeck_service.store.players import PlayerStore
from deathdeck_service.store.queues import Queues
from deathdeck_service.store.ratings import Ratings
from deathdeck_service.store.receivers import Receivers
from deathdeck_service.store.reviews import Reviews
from deathdeck_service.store.schedule import Schedule
from deathdeck_service.store.seeks import Seeks
from deathdeck_service.store.uptime import Uptime


class Store:
    """Connects on first use, so that a process can start while Redis is down."""

    def __init__(self, settings: Settings) -> None:
        self.link = Link(settings.redis_url)
        self.queue_link = Link(settings.queue_url) if settings.queue_url else self.link
        self.links = list(dict.fromkeys((self.link, self.queue_link)))
        self.matches = MatchStore(self.link)
        self.reviews = Reviews(self.link)
        self.schedule = Schedule(self.link)
        self.uptime = Uptime(self.link)
        self.apps = Apps(self.link)
        self.listings = Listings(self.link)
        self.admission = Admission(self.link)
        self.receivers = Receivers(self.link)
        self.players = PlayerStore(self.link)
        self.inboxes = Inboxes(self.link)
        self.invitations = Invitations(self.link)
        self.mentions = Mentions(self.link)
        self.seeks = Seeks(self.link)
        self.ratings = Ratings(self.link)
        self.counters = Counters(self.link, self.queue_link)
        self.queues = Queues(self.queue_link, settings.max_waiting_jobs)

    def check(self) -> None:
        for link in self.links:
            link.check()
