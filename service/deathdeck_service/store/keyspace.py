"""The name of every key. A match's keys share the hash tag of its bucket, for Redis Cluster.

The first character of a match id or a join code is its bucket, so neither needs a look-up.
"""

BUCKETS = "23456789abcdefghjkmnpqrstuvwxyz"
"""Also the alphabet of ids and join codes: it has no 0, 1, i, l or o."""

NEWS_CHANNEL = "dd:news"
API_KEYS = "dd:{apps}:keys"
WEBHOOK_SECRETS = "dd:{apps}:webhook-secrets"
APP_WEBHOOKS = "dd:{apps}:webhooks"
WORKER_TALLIES = "dd:tallies"


def match(match_id: str) -> str:
    """A hash: `version`, `changed_at`, `state`, `result:<deal>` and `receipt:<hash>`."""
    return f"dd:{{{match_id[0]}}}:match:{match_id}"


def log(match_id: str) -> str:
    """A list with one entry a version."""
    return f"dd:{{{match_id[0]}}}:log:{match_id}"


def join_code(bucket: str, code_hash: str) -> str:
    return f"dd:{{{bucket}}}:code:{code_hash}"


def receipt(bucket: str, key_hash: str) -> str:
    """A hash with the receipt of one creation or join, which outlives a deleted match."""
    return f"dd:{{{bucket}}}:receipt:{key_hash}"


def due(bucket: str) -> str:
    """Match ids, scored by when a worker must look at them."""
    return f"dd:{{{bucket}}}:due"


def outbox(bucket: str) -> str:
    """Webhooks, scored by their next attempt."""
    return f"dd:{{{bucket}}}:outbox"


def live(bucket: str, app: str) -> str:
    """An app's unfinished matches, scored by when they expire."""
    return f"dd:{{{bucket}}}:live:{app}"


def listed(bucket: str, app: str) -> str:
    """An app's matches as `<creation time>-<id>`, in lexical order."""
    return f"dd:{{{bucket}}}:listed:{app}"


def index(bucket: str, app: str) -> str:
    """The same, once for each facet that a match can be found by. See `listing.py`."""
    return f"dd:{{{bucket}}}:index:{app}"


def facets(bucket: str, app: str) -> str:
    """A hash of the facets under which each listing is in the index."""
    return f"dd:{{{bucket}}}:facets:{app}"


def counter(subject: str, minute: int) -> str:
    return f"dd:rate:{minute}:{subject}"


def waiting_jobs(app: str) -> str:
    return f"dd:waiting:{app}"


def answer(job_id: str) -> str:
    return f"dd:answer:{job_id}"
