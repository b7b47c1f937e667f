"""Names the reason for a refusal. It never decides one, and looks only at what the seat knows."""

from deathdeck.errors import IllegalMove
from deathdeck.moves import Attempt
from deathdeck.refusals import refusal
from deathdeck.tricks.state import TricksDeal


def why_not(deal: TricksDeal, seat: int, move: Attempt) -> IllegalMove:
    if move.type not in ("play", "discard"):
        return refusal("not_in_this_game", "L4")
    if seat != deal.turn:
        return refusal("not_your_turn")
    if deal.discarding() != (move.type == "discard"):
        return refusal("must_discard" if deal.discarding() else "discarding_over")
    if move.card is None:
        return refusal("card_required")
    if move.card not in deal.hands[seat]:
        return refusal("card_not_held")
    return refusal("unexpected_field", "L4")
