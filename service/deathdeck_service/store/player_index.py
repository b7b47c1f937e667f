"""An app's players by name and by age. Each bucket has its own index, beside its profiles."""

import unicodedata

from deathdeck_service.models.players import Profile
from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.transaction import Transaction

NEWEST = "t"


def name_prefix(name: str) -> str:
    """In hexadecimal, which keeps the order and holds no space."""
    return "n" + unicodedata.normalize("NFKC", name).casefold().strip().encode().hex()


def index_player(
    transaction: Transaction, app: str, player_id: str, profile: Profile | None
) -> None:
    facets = (
        [name_prefix(profile.name), f"{NEWEST}{10**13 - profile.created_at}"] if profile else []
    )
    transaction.reindex(*keyspace.player_index(player_id[0], app), player_id, facets)


def find_players(
    connection: RedisConnection, app: str, prefix: str, after: str | None, count: int
) -> list[str]:
    """The first entries with the prefix, as `<facet>-<player id>`. Each is a cursor too."""
    pipeline, start = connection.pipeline(), max(prefix, (after or "").replace("-", " "))
    for bucket in keyspace.BUCKETS:
        index = keyspace.player_index(bucket, app)[0]
        pipeline.zrangebylex(index, f"({start}", f"({prefix}~", 0, count)
    found = sorted(member.decode() for members in pipeline.execute() for member in members)
    return [member.replace(" ", "-") for member in found[:count]]
