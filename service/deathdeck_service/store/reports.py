"""An app's reports, which share a hash slot, with an index by time, reporter and player."""

from functools import partial

from deathdeck_service.clock import now_ms
from deathdeck_service.models.log import RECEIPT, Receipt
from deathdeck_service.models.reports import REPORT, Report
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.keyspace import NO_APP
from deathdeck_service.store.leased_queue import LeasedQueue
from deathdeck_service.store.receipts import RECEIPT_MS, NewReceipt
from deathdeck_service.store.transaction import Transaction

ALL = "all"


def by(player_id: str) -> str:
    return f"by:{player_id}"


def about(player_id: str) -> str:
    return f"about:{player_id}"


def listing_of(report: Report) -> str:
    return f"{report.created_at:013}-{report.id}"


def _members(report: Report) -> list[str]:
    facets = ALL, by(report.reporter_id), about(report.player_id)
    return [f"{facet} {listing_of(report)}" for facet in facets]


class Reports:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection
        key, apps = partial(keyspace.reports, name="to-send"), keyspace.REPORTING_APPS
        self.queue = LeasedQueue(
            connection, "reports", key, directory=apps, label="webhooks", subject="id"
        )
        """The ids of reports that the app's webhook has yet to be given."""

    def find(self, app: str | None, report_id: str) -> Report | None:
        stored = self._redis.client.hget(keyspace.reports(app, "all"), report_id)
        return REPORT.decode_if_any(stored)

    def receipt(self, app: str | None, key_hash: str) -> Receipt | None:
        stored = self._redis.client.get(keyspace.reports(app, f"receipt:{key_hash}"))
        return RECEIPT.decode_if_any(stored)

    def confirm(self, app: str | None) -> None:
        self._redis.confirm(keyspace.reports(app, "all"))

    def count(self, app: str | None, facet: str) -> int:
        index = keyspace.reports(app, "index")
        return int(self._redis.client.zlexcount(index, f"[{facet} ", f"({facet} ~"))

    def newest(self, app: str | None, facet: str, before: str | None, count: int) -> list[Report]:
        """With a count of -1, all of them."""
        client, index = self._redis.client, keyspace.reports(app, "index")
        found = client.zrevrangebylex(index, f"({facet} {before or '~'}", f"[{facet} ", 0, count)
        ids = [member.rpartition(b"-")[2] for member in found]
        stored = client.hmget(keyspace.reports(app, "all"), ids) if ids else []
        return [REPORT.decode(each) for each in stored if each]

    def add(self, app: str | None, report: Report, receipt: NewReceipt | None) -> bool:
        """False if it is there already."""
        self.queue.register(app or NO_APP)
        transaction, key = Transaction(self._redis), keyspace.reports(app, "all")
        transaction.expect(b"0", "HEXISTS", key, report.id)
        transaction.write("HSET", key, report.id, REPORT.encode(report))
        for member in _members(report):
            transaction.write("ZADD", keyspace.reports(app, "index"), 0, member)
        self.queue.add(transaction, app or NO_APP, report.id, now_ms())
        if receipt:
            key = keyspace.reports(app, f"receipt:{receipt.key_hash}")
            transaction.write("SET", key, RECEIPT.encode(receipt.value), "PX", RECEIPT_MS)
        return transaction.commit()

    def remove(self, app: str | None, report: Report) -> None:
        transaction = Transaction(self._redis, allow_oom=True)
        transaction.write("HDEL", keyspace.reports(app, "all"), report.id)
        transaction.write("ZREM", keyspace.reports(app, "index"), *_members(report))
        transaction.commit()
