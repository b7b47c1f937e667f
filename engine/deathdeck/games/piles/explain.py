"""Names the reason for a refusal. It never decides one, and looks only at what the seat knows."""

from deathdeck.bits import has_bit
from deathdeck.cards import EIGHT, JOKER, RANK_OF, TEN
from deathdeck.games.piles.layout import KNOCKED
from deathdeck.games.piles.lookups import PILES_IN
from deathdeck.games.piles.rules import FOUR_OF_SPADES
from deathdeck.games.piles.state import PilesDeal
from deathdeck.moves import FIRST_NON_PLAY, Attempt


def why_not(deal: PilesDeal, seat: int, move: Attempt) -> str:
    if move.type == "discard":
        return "not_in_this_game"
    if seat != deal.turn and move.type != "lay_down":
        return "not_your_turn"
    if move.type == "play":
        return _play(deal, seat, move)
    stray_pile = move.pile is not None and move.type != "take"
    if stray_pile or move.card is not None or move.suit is not None or move.reverse:
        return "unexpected_field"
    if move.type == "lay_down":
        return "needs_two_jokers"
    if move.type == "take":
        if move.pile is None:
            return "pile_required"
        return _missing_pile(deal, move.pile) or "no_penalty"
    if move.type == "knock":
        return _knock(deal, seat)
    return _draw_or_pass(deal, seat, move.type)


def _faces_penalty(deal: PilesDeal) -> bool:
    return any(deal.penalties[pile] for pile in PILES_IN[deal.open])


def _missing_pile(deal: PilesDeal, pile: int) -> str:
    if not 0 <= pile < len(deal.piles):
        return "no_such_pile"
    return "" if has_bit(deal.live, pile) else "pile_dead"


def _play(deal: PilesDeal, seat: int, move: Attempt) -> str:
    card, pile = move.card, move.pile
    if card is None:
        return "card_required"
    if not deal.counts[seat][card]:
        return "card_not_held"
    if pile is None:
        return "pile_required"
    reason = (
        _missing_pile(deal, pile) or _closed_pile(deal, pile) or _does_not_fit(deal, card, pile)
    )
    if reason:
        return reason
    if move.reverse and RANK_OF[card] != TEN:
        return "reverse_not_allowed"
    return "suit_required" if RANK_OF[card] == EIGHT else "suit_not_allowed"


def _closed_pile(deal: PilesDeal, pile: int) -> str:
    if has_bit(deal.playable_piles(), pile):
        return ""
    if deal.cover >= 0:
        return "must_cover"
    if not deal.open:
        return "must_knock_or_pass"
    return (
        "must_answer_penalty"
        if _faces_penalty(deal) and not deal.penalties[pile]
        else "pile_served"
    )


def _does_not_fit(deal: PilesDeal, card: int, pile: int) -> str:
    fits = has_bit(deal.accepts[pile], card)
    if card == JOKER:
        if not fits:
            return "joker_needs_four"
        if not deal.kills_left():
            return "no_kills_left"
        return "own_four" if deal.penalty_from[pile] == deal.turn else ""
    if fits:
        return ""
    if deal.penalties[pile]:
        if deal.piles[pile][-1] != FOUR_OF_SPADES:
            return "needs_two"
        return "needs_four" if deal.penalties[pile] == 4 else "needs_joker"
    if deal.cover >= 0:
        return "must_cover"
    return "no_match" if deal.suits[pile] < 0 else "wrong_suit"


def _knock(deal: PilesDeal, seat: int) -> str:
    if deal.knocks[seat] == KNOCKED:
        return "already_knocked"
    if not deal.sizes[seat]:
        return "nothing_to_knock_with"
    return "too_early_to_knock" if deal.may_knock(seat) else "too_many_cards"


def _draw_or_pass(deal: PilesDeal, seat: int, kind: str) -> str:
    if not deal.open:
        return "must_knock_or_pass"
    if _faces_penalty(deal):
        return "must_answer_penalty"
    if any(move < FIRST_NON_PLAY for move in deal.legal_moves(seat)):
        return "must_play" if deal.cover < 0 else "must_cover"
    return "stock_empty" if kind == "draw" else "must_draw"
