"""Keeps the failure of one match's work from the work that follows it."""

from collections.abc import Iterator
from contextlib import contextmanager

from deathdeck_service.logs import about_match, logger, should_log, warn
from deathdeck_service.problems import Problem
from deathdeck_service.store.errors import REDIS_ERRORS, Damaged, warn_of


@contextmanager
def contained(complaint: str, match_id: str | None, *, redis_too: bool = False) -> Iterator[None]:
    """The work will be tried again and again, so each fault is logged only now and then."""
    with about_match(match_id):
        try:
            yield
        except Exception as error:
            if isinstance(error, REDIS_ERRORS) and not redis_too:
                raise
            if not should_log(complaint, match_id, type(error)):
                return
            if isinstance(error, REDIS_ERRORS):
                warn_of(complaint, error)
            elif isinstance(error, Problem):
                warn(complaint, reason=error.detail)
            else:
                logger.exception("a match is damaged" if isinstance(error, Damaged) else complaint)
