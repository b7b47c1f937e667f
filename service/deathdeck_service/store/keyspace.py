"""The name of every key. A match's keys share the hash tag of its bucket, for Redis Cluster.

The first character of a match id or a join code is its bucket, so neither needs a look-up.
"""

BUCKETS = "23456789abcdefghjkmnpqrstuvwxyz"
"""Also the alphabet of ids and join codes: it has no 0, 1, i, l or o."""

NO_APP = "-"
"""Stands for all callers without a key, where caps and turns go by app. No app has this name."""

ALL_NEWS = "dd:news"
"""Where the release of format 1 tells of, and listens for, every change."""
NO_NEWS = "dd:no-news"
"""Later releases listen here too, so that a count shows whether anyone needs `ALL_NEWS`."""
API_KEYS = "dd:{apps}:keys"
WEBHOOK_SECRETS = "dd:{apps}:webhook-secrets"
APP_WEBHOOKS = "dd:{apps}:webhooks"
RECEIVERS = "dd:{webhooks}:receivers"
"""The names of receivers, scored by when their next webhook is due."""


def match(match_id: str) -> str:
    """A hash: `version`, `changed_at`, `state`, `result:<deal>` and `receipt:<hash>`."""
    return f"dd:{{{match_id[0]}}}:match:{match_id}"


def log(match_id: str) -> str:
    """A list with one entry a version."""
    return f"dd:{{{match_id[0]}}}:log:{match_id}"


def news(match_id: str) -> str:
    """A sharded channel, which tells of each change to the match."""
    return f"dd:{{{match_id[0]}}}:news:{match_id}"


def join_code(bucket: str, code_hash: str) -> str:
    return f"dd:{{{bucket}}}:code:{code_hash}"


def receipt(bucket: str, key_hash: str) -> str:
    """A hash with the receipt of one creation or join, which outlives a deleted match."""
    return f"dd:{{{bucket}}}:receipt:{key_hash}"


def due(bucket: str) -> str:
    """Match ids, scored by when a worker must look at them."""
    return f"dd:{{{bucket}}}:due"


def late(bucket: str) -> str:
    """Those of them that a sweeper has put off, scored by when they first fell due."""
    return f"dd:{{{bucket}}}:late"


def uptime(bucket: str) -> str:
    """When moves could not be taken. It is kept while a turn clock may be running."""
    return f"dd:{{{bucket}}}:uptime"


def outbox(bucket: str) -> str:
    """Webhooks that commits have caused, until a worker has sorted them by receiver."""
    return f"dd:{{{bucket}}}:outbox"


def webhooks_for(receiver: str) -> str:
    """One receiver's webhooks, scored by their next attempt."""
    return f"dd:{{webhooks}}:for:{receiver}"


def gone(url_hash: str) -> str:
    """It exists while an endpoint is stopped for having answered 410."""
    return f"dd:{{webhooks}}:gone:{url_hash}"


def admitting(app: str) -> str:
    """The matches that an app is creating just now, scored by when they began."""
    return f"dd:{{apps}}:admitting:{app}"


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


# In the queues' Redis, which is never a Cluster

WORKER_TALLIES = "dd:tallies"
PASSED_OVER = "dd:passed-over"
"""A hash of how many jobs have started ahead of each queue's next one."""


def backlog(queue: str) -> str:
    """The ids of jobs that wait for a place in an RQ queue, scored by their round."""
    return f"dd:backlog:{queue}"


def rounds(queue: str) -> str:
    """A hash of the last round in which each app has a job."""
    return f"dd:rounds:{queue}"


def waiting_jobs(app: str) -> str:
    return f"dd:waiting:{app}"


def answer(job_id: str) -> str:
    return f"dd:answer:{job_id}"
