"""Starts a deal, by dealing or from a position."""

from deathdeck.cards import CARDS, names, numbers
from deathdeck.games.tricks.score import PACK, SEATS, payouts
from deathdeck.games.tricks.state import TricksDeal
from deathdeck.shuffle import Lots, deal_round
from deathdeck.types import Event, Options, Position

HAND_SIZE = 5


def deal_tricks(
    options: Options, dealer: int, key: bytes, events: list[Event] | None = None
) -> TricksDeal:
    stock = PACK.copy()
    Lots(key, "pack").shuffle(stock)
    hands = deal_round(stock, SEATS, dealer, HAND_SIZE)
    deal = TricksDeal(hands, stock, (dealer + 1) % SEATS, payouts(options))
    deal.events = events
    fifth_cards = [hand.pop() for hand in hands] if options.get("discard") != "chosen" else []
    if events is not None:
        for seat, hand in enumerate(hands):
            deal.emit(
                {"type": "dealt", "seat": seat, "count": len(hand), "cards": names(sorted(hand))}
            )
    for _ in fifth_cards:
        deal.discard(deal.turn, fifth_cards[deal.turn])
    deal.events = None
    return deal


def load_tricks(options: Options, position: Position) -> TricksDeal:
    """Build a deal from a position that is the engine's own, or has passed `read_tricks`."""
    table = position["table"]
    assert table["kind"] == "tricks"
    hands = [numbers(hand) for hand in position["hands"]]
    deal = TricksDeal(hands, numbers(position["stock"][::-1]), table["turn"], payouts(options))
    deal.discards = [(play["seat"], CARDS[play["card"]]) for play in table["discards"]]
    deal.trick = [CARDS[play["card"]] for play in table["trick"]]
    deal.trick_seats = [play["seat"] for play in table["trick"]]
    deal.taken = [(seat, numbers(t)) for seat, tricks in enumerate(table["won"]) for t in tricks]
    return deal
