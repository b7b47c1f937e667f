"""When matches stood still, when faults were under way, and how much of the one the other excuses.

Faults come too often to wait for a long calm. So the calm moments of a standstill are added up.
"""

import math
import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

CALM_LIMIT_SECONDS = 15


class Standstill(NamedTuple):
    """From when a client asked for a match or saw one version, until it saw the next."""

    match_id: str
    version: int
    waited_for: str
    start: float
    end: float
    setbacks: Counter
    """What the client got in place of answers."""
    load: float

    @property
    def seconds(self):
        return self.end - self.start


@dataclass
class Span:
    name: str
    excuses: bool
    start: float
    end: float = math.inf


class Timeline:
    def __init__(self):
        self.spans = []

    @contextmanager
    def during(self, name, excuses=True):
        span = Span(name, excuses, time.monotonic())
        self.spans.append(span)
        try:
            yield
        finally:
            span.end = time.monotonic()

    def overlapping(self, start, end):
        spans = [span for span in self.spans if span.start < end and span.end > start]
        return sorted(spans, key=lambda span: span.start)

    def calm(self, start, end):
        """The seconds between the two in which no fault was under way, rivals apart."""
        seconds, reached = 0.0, start
        for span in self.overlapping(start, end):
            if span.excuses:
                seconds += max(0, span.start - reached)
                reached = max(reached, span.end)
        return seconds + max(0, end - reached)


class Account(NamedTuple):
    """Of one standstill."""

    seconds: float
    calm: float
    story: str


def account_of(still, timeline, log_lines):
    calm = timeline.calm(still.start, still.end)
    story = [
        f"version {still.version} stood for {still.seconds:.1f} s, {calm:.1f} s of them calm,"
        f" waiting for {still.waited_for}; the machine's load was {still.load:.1f}"
    ]
    for span in timeline.overlapping(still.start, still.end):
        times = f"{span.start - still.start:+.1f} to {span.end - still.start:+.1f} s"
        story.append(f"{times}: {span.name}{'' if span.excuses else ' (no excuse)'}")
    story += [f"the client got {what}, {times} times" for what, times in still.setbacks.items()]
    ahead = time.time() - time.monotonic()
    logged = Counter(
        f"{source} logged '{line['message']}' ({str(line.get('error'))[:60]})"
        for source, line in log_lines
        if still.start <= datetime.fromisoformat(line["time"]).timestamp() - ahead <= still.end
    )
    story += [f"{what}, {times} times" for what, times in logged.most_common(8)]
    return Account(still.seconds, calm, "\n    ".join(story))
