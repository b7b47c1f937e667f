"""Names the reason for a refusal. It never decides one, and looks only at what the seat knows."""

from deathdeck.games.tricks.state import TricksDeal
from deathdeck.moves import Attempt


def why_not(deal: TricksDeal, seat: int, move: Attempt) -> str:
    if move.type not in ("play", "discard"):
        return "not_in_this_game"
    if seat != deal.turn:
        return "not_your_turn"
    if deal.discarding() != (move.type == "discard"):
        return "must_discard" if deal.discarding() else "discarding_over"
    if move.card is None:
        return "card_required"
    if move.card not in deal.hands[seat]:
        return "card_not_held"
    return "unexpected_field"
