"""Starts a deal, by dealing or from a position."""

from deathdeck.bits import mask_of
from deathdeck.cards import JOKER, NAMES, SUITS, names, numbers
from deathdeck.games.piles.layout import KNOCK_NAMES, NO_KNOCK
from deathdeck.games.piles.rules import PileRules
from deathdeck.games.piles.state import PilesDeal
from deathdeck.shuffle import Lots, deal_round
from deathdeck.types import Event, Position


def deal_piles(
    rules: PileRules, seats: int, dealer: int, key: bytes, events: list[Event] | None = None
) -> PilesDeal:
    lots = Lots(key, "pack")
    stock = rules.pack()
    lots.shuffle(stock)
    deal = PilesDeal(rules, seats, stock, (dealer + 1) % seats, key)
    deal.events = events
    for seat, hand in enumerate(deal_round(stock, seats, dealer, rules.hand_size)):
        deal.add_seat(hand, NO_KNOCK)
        if events is not None:
            deal.emit(
                {"type": "dealt", "seat": seat, "count": len(hand), "cards": names(sorted(hand))}
            )
    while len(deal.piles) < rules.piles:
        card = stock.pop()
        if card == JOKER:
            stock.insert(lots.below(len(stock) + 1), card)
        else:
            deal.emit(
                {"type": "turned_up", "seat": None, "pile": len(deal.piles), "card": NAMES[card]}
            )
            deal.add_pile([card], -1, 0, -1, False)
    deal.open = deal.live
    deal.events = None
    return deal


def load_piles(rules: PileRules, position: Position, key: bytes) -> PilesDeal:
    """Build a deal from a position that is the engine's own, or has passed `read_piles`."""
    table, hands = position["table"], position["hands"]
    assert table["kind"] == "piles"
    deal = PilesDeal(rules, len(hands), numbers(position["stock"][::-1]), table["turn"], key)
    for hand, knock in zip(hands, table["knocks"], strict=True):
        deal.add_seat(numbers(hand), KNOCK_NAMES.index(knock))
    for pile in table["piles"]:
        suit = -1 if pile["suit"] is None else SUITS.index(pile["suit"])
        penalty_from = -1 if pile["penalty_from"] is None else pile["penalty_from"]
        deal.add_pile(numbers(pile["cards"]), suit, pile["penalty"], penalty_from, pile["dead"])
    deal.open = mask_of(table["open"])
    deal.cover = -1 if table["cover"] is None else table["cover"]
    deal.direction, deal.skip = table["direction"], table["skip"]
    deal.idle_turns = table["idle_turns"]
    return deal
