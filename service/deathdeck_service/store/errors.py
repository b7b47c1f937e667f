"""How Redis and its data can fail, and what may be said of it in a log."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import redis
from redis import exceptions

from deathdeck_service.logs import logger, should_log, warn
from deathdeck_service.models.codec import Damaged
from deathdeck_service.problems import Problem

REDIS_ERRORS = (redis.RedisError, exceptions.RedisClusterException)
"""All that a Redis which is down, frozen, full, loading or failing over can raise."""


class Unfit(redis.RedisError):
    """A Redis that answers, but cannot serve. The message is a sentence that says why."""


SETUP_ERRORS = (Unfit, exceptions.NoPermissionError)
"""The errors that only an operator can fix."""


class Unconfirmed(redis.RedisError):
    """No replica has confirmed a write in time, so a failover could still lose it."""


def is_full(error: Exception) -> bool:
    return isinstance(error, exceptions.OutOfMemoryError) or "OOM command not allowed" in str(error)


def is_wrong_type(error: Exception) -> bool:
    return isinstance(error, redis.ResponseError) and "WRONGTYPE" in str(error)


def is_outage(error: Exception) -> bool:
    """Whether Redis is at fault, and not the command or the data that it was given."""
    refused = type(error) is redis.ResponseError and diagnosis(error) is None
    return isinstance(error, REDIS_ERRORS) and not refused


def diagnosis(error: Exception) -> str | None:
    """Explains an error that has a known cause, in a sentence that anyone may be shown."""
    if isinstance(error, Unfit):
        return str(error)
    if isinstance(error, Unconfirmed):
        return "Redis's replica does not confirm writes."
    if isinstance(error, exceptions.NoPermissionError):
        return _missing_right(str(error))
    if isinstance(error, redis.ReadOnlyError):
        return "Redis is a read-only replica."
    if is_full(error):
        return "Redis is full."
    if isinstance(error, redis.ResponseError) and "MISCONF" in str(error):
        return "Redis cannot save its data. See whether its disk is full."
    return None


def _missing_right(refusal: str) -> str:
    """Names the missing right. It quotes only the command and the key's prefix, never cards."""
    named = re.search(r"run the '([\w|]+)' command(?: on (\w+:))?", refusal)
    if named is None:
        return "The Redis user lacks a right: it needs ~dd:* ~rq:* &dd:*."
    command, prefix = named[1].lower(), named[2]
    sign = "&" if command in ("spublish", "ssubscribe") else "~"
    pattern = f" and {sign}{prefix}*" if prefix else ""
    return f"The Redis user lacks a right: it needs +{command}{pattern}."


def reason_for(error: Exception) -> str | None:
    """What is safe to log of an error. Redis's refusals can quote a command, cards and all."""
    unreached = (redis.ConnectionError, redis.TimeoutError, exceptions.RedisClusterException)
    return diagnosis(error) or (str(error)[:300] if isinstance(error, unreached) else None)


def warn_of(message: str, error: Exception, **fields: object) -> None:
    warn(message, error, reason=reason_for(error), **fields)


@contextmanager
def log_errors(message: str, **fields: object) -> Iterator[None]:
    """Logs and swallows any error. The work will be retried, so repeats are seldom logged."""
    try:
        yield
    except Exception as error:
        if not should_log(message, type(error), *fields.values()):
            return
        if isinstance(error, REDIS_ERRORS):
            warn_of(message, error, **fields)
        elif isinstance(error, Problem):
            warn(message, None, reason=error.detail, **fields)
        else:
            message = "stored data is damaged" if isinstance(error, Damaged) else message
            logger.exception(message, extra={"fields": fields})
