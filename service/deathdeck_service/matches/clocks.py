"""Turn clocks, which stand still while the service cannot take a move."""

from deathdeck_service.models.match import HostedMatch

_RETRY_MS = 2000
"""The minimum time left after an outage, so that a client which keeps retrying gets through."""


def reset_deadline(hosted: HostedMatch, new_turn: bool) -> None:
    seconds = hosted.turn_seconds
    if seconds is None or hosted.turn is None or hosted.bot_on_turn:
        hosted.deadline, hosted.timed_out = None, False
    elif new_turn or hosted.deadline is None:
        hosted.deadline, hosted.timed_out = hosted.changed_at + seconds * 1000, False


def deadline_of(hosted: HostedMatch, now: int | None = None) -> int | None:
    """The deadline, extended by the outages that had ended by `now`.

    The stored deadline stays as it is, since a new version would make a retried move stale.
    """
    deadline = hosted.deadline
    if deadline is None or hosted.timed_out:
        return deadline
    began = deadline - (hosted.turn_seconds or 0) * 1000
    for start, end in hosted.outages:
        if start < deadline and began < end <= (now or end):
            deadline = max(deadline + end - max(start, began), end + _RETRY_MS)
    return deadline
