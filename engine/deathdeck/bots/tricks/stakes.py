"""What the match's score means for this deal."""

from deathdeck.types import SeatView


def caution_for(view: SeatView) -> float:
    """How much to care about the mark for coming last, against the mark for coming first."""
    totals: list[int] = [seat["total"] for seat in view["seats"]]
    mine = totals.pop(view["you"]["seat"])
    if view["deal"] < view["options"]["max_deals"]:
        return 0.25
    # In the last deal a leader has only to hold on, and any other seat has to win.
    return 0.0 if mine <= max(totals) else 0.5 if mine == max(totals) + 1 else 0.9
