"""The reasons for which only this family refuses a move."""

from typing import Final

from deathdeck.refusals import Refusals

REFUSALS: Final[Refusals] = {
    "pile_required": ("D3", "Say which pile you mean."),
    "no_such_pile": ("D3", "There is no such pile."),
    "pile_served": ("D3", "You have already served that pile in this turn."),
    "no_match": ("D3", "That card matches neither the suit nor the rank of the top card."),
    "must_play": ("D4", "You hold a card that fits, so you must play."),
    "must_draw": ("D4", "You have no card that fits, so you must draw."),
    "stock_empty": ("D5", "The stock is empty."),
    "must_answer_penalty": ("D6", "You must answer each penalty, or take it, and nothing else."),
    "no_penalty": ("D6", "That pile has no penalty for you to take."),
    "needs_two": ("D7", "Only a Two answers a Two. Otherwise take the penalty."),
    "needs_four": ("D8", "Only a 4♠ or a Joker answers a 4♠. Otherwise take the penalty."),
    "needs_joker": ("D8", "Only a Joker meets a penalty of 16. Otherwise take it."),
    "pile_dead": ("D9", "That pile is dead."),
    "joker_needs_four": ("D9", "A Joker goes only on a 4♠ whose penalty stands."),
    "own_four": ("D9", "You cannot play a Joker on a 4♠ that you played yourself."),
    "no_kills_left": ("D9", "No more piles can be killed in this deal."),
    "suit_required": ("D10", "An Eight must name a suit."),
    "suit_not_allowed": ("D10", "Only an Eight names a suit."),
    "wrong_suit": ("D10", "That pile takes only the named suit or an Eight."),
    "reverse_not_allowed": ("D11", "Only a Ten can reverse the direction."),
    "must_cover": (
        "D12",
        "You must first cover your Jack or King, by suit, by rank or with an Eight.",
    ),
    "must_knock_or_pass": ("D14", "You have served every pile. Now knock or pass."),
    "already_knocked": ("D14", "You have already knocked."),
    "too_many_cards": ("D14", "You hold too many cards to knock."),
    "nothing_to_knock_with": ("D14", "You cannot knock with an empty hand."),
    "too_early_to_knock": ("D14", "You can knock only at the end of your turn."),
    "needs_two_jokers": ("D16", "You need two Jokers to lay your cards down."),
}
