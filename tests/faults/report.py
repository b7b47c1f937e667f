"""What a round of `make chaos` came to, and the sum of several."""

from collections import Counter
from typing import NamedTuple

from tests.faults.crowd import Finding
from tests.faults.stalls import account_of

MOVES = "players' moves acknowledged"
STORED = "moves stored, with bots' and clocks'"
AFTER_503 = "requests sent again after a 503"


class Report(NamedTuple):
    figures: Counter
    faults: Counter
    findings: list
    standstills: list
    """(match id, account), for the stalls and for the longest, whole and calm."""

    @property
    def kinds(self):
        return {finding.kind for finding in self.findings}

    def plus(self, other):
        figures = self.figures.copy()
        figures.update(other.figures)  # unlike +, it keeps the zeros
        findings, standstills = self.findings + other.findings, self.standstills + other.standstills
        return Report(figures, self.faults + other.faults, findings, standstills)

    def lines(self):
        for finding in self.findings[:50]:
            yield f"{finding.kind}: match {finding.match_id}: {finding.detail}"
        if self.standstills:
            match_id, account = max(self.standstills, key=lambda each: each[1].calm)
            yield f"The longest calm standstill, in match {match_id}: {account.story}"
            match_id, account = max(self.standstills, key=lambda each: each[1].seconds)
            yield f"The longest whole standstill, in match {match_id}: {account.story}"
        faults = {f"  {name}": times for name, times in sorted(self.faults.items())}
        figures = {**self.figures, "faults": self.faults.total(), **faults}
        for name, figure in (figures | {"findings": len(self.findings)}).items():
            yield row(name, round(figure))


def row(name, figure):
    return f"{name:<46}{figure:>9}"


def report_on(stage, crowd, faults, audit, calm_limit):
    timeline, log_lines, stills = stage.timeline, stage.log_lines(), crowd.standstills

    def calm(still):
        return timeline.calm(still.start, still.end)

    def told(still):
        return still.match_id, account_of(still, timeline, log_lines)

    stalls = [told(still) for still in stills if calm(still) > calm_limit]
    longest = [max(stills, key=calm), max(stills, key=lambda s: s.seconds)] if stills else []
    findings = [Finding("stalled", match_id, account.story) for match_id, account in stalls]
    figures = {
        "matches": len(crowd.journals),
        "matches followed by stream": sum(j.streamed is not None for j in crowd.journals),
        MOVES: crowd.moves,
        STORED: audit.stored_moves,
        AFTER_503: crowd.counts["503"],
        "requests sent again after no answer": crowd.counts["no answer"],
        "retries answered from a receipt": crowd.counts["replayed"],
        "seconds of play": crowd.left_at - crowd.entered_at,
        "  calm, or with only a rival": timeline.calm(crowd.entered_at, crowd.left_at),
    }
    findings += audit.findings + _crashes(log_lines)
    return Report(Counter(figures), faults, findings, [*stalls, *map(told, longest)])


def _crashes(log_lines):
    """An exception that Deathdeck did not expect. A retry can hide one from the clients."""
    return [
        Finding("crash", line.get("match_id"), f"{line['message']}: {line.get('error')}")
        for _, line in log_lines
        if line["level"] == "error" and line.get("logger") == "deathdeck"
    ]
