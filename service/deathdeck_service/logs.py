"""One JSON object a line on standard error, with no secret and no hidden card in it."""

import logging
import re
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import orjson

from deathdeck_service.clock import now_ms, rfc3339

_SECRETS = re.compile(r"\bdd[shwtkpu]_[\w.-]+|(?<=\?)\S+|(?<=://)[^/\s]*(?=@)")
"""Tokens, tickets and keys by their prefixes; query strings; passwords in URLs."""

_LOG_INTERVAL_SECONDS = 30

logger = logging.getLogger("deathdeck")
_match_id: ContextVar[str | None] = ContextVar("match_id", default=None)
_logged_at: dict[object, float] = {}


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Libraries append tracebacks to their messages, and those can quote any data.
        message = record.getMessage().partition("\n")[0].partition("Traceback")[0]
        line: dict[str, object] = {
            "time": rfc3339(int(record.created * 1000)),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _SECRETS.sub("[hidden]", message).encode(errors="replace").decode(),
            **getattr(record, "fields", {}),
        }
        if match_id := _match_id.get():
            line.setdefault("match_id", match_id)
        if record.exc_info and record.exc_info[0]:
            # An exception's own text may quote a hand, so only its type and place are kept.
            line["error"] = record.exc_info[0].__name__
            frames = traceback.extract_tb(record.exc_info[2])
            line["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return orjson.dumps(line).decode()


def configure(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logger.setLevel(level.upper())
    logging.captureWarnings(True)
    gunicorn = logging.getLogger("gunicorn.error")
    gunicorn.handlers, gunicorn.propagate = [], True


def warn(message: str, error: BaseException | None = None, **fields: object) -> None:
    """Logs an expected fault with the error's type, and without a stack."""
    if error is not None:
        fields["error"] = type(error).__name__
    logger.warning(message, extra={"fields": fields})


@contextmanager
def about_match(match_id: str | None) -> Iterator[None]:
    """Adds the match's id to every line that is logged within it."""
    before = _match_id.set(match_id)
    try:
        yield
    finally:
        _match_id.reset(before)


def should_log(*subject: object) -> bool:
    """True at most twice a minute for one subject, so that a loop cannot flood the log."""
    now = time.monotonic()
    if now - _logged_at.get(subject, -_LOG_INTERVAL_SECONDS) < _LOG_INTERVAL_SECONDS:
        return False
    if len(_logged_at) > 10_000:
        _logged_at.clear()
    _logged_at[subject] = now
    return True


def log_request(fields: dict[str, object]) -> None:
    """Logs a request without a `LogRecord`, which would cost as much as a move does."""
    if logger.isEnabledFor(logging.INFO):
        line = {"time": rfc3339(now_ms()), "level": "info", "message": "request", **fields}
        sys.stderr.write(orjson.dumps(line).decode() + "\n")
