"""From one seat's knowledge to odds on the hidden hands, and to whole deals that fit it."""

from random import Random
from typing import Final

from deathdeck.bots.chance import shuffle
from deathdeck.bots.piles.memory import RETURNED, Hand, Memory
from deathdeck.bots.piles.view import rules_of, scaled, table_of
from deathdeck.cards import BITS, CARDS, JOKER, TWO
from deathdeck.games.piles.setup import load_piles
from deathdeck.games.piles.state import PilesDeal
from deathdeck.types import Event, SeatView

_BALANCING_ROUNDS: Final = 2


class Rival:
    """The odds on one hidden hand."""

    def __init__(self, copies: list[float], absent: list[float], costs: list[float]) -> None:
        self.absent = absent
        """Per card, the chance that the hand has no copy."""
        self.points = 0.0
        for card in range(53):
            self.points += copies[card] * costs[card]
        self._lacking: dict[int, float] = {}

    def lacks(self, cards: int) -> float:
        """Roughly, the chance that it holds none of a mask of cards."""
        if cards in self._lacking:
            return self._lacking[cards]
        chance, rest = 1.0, cards
        while rest:
            card = rest.bit_length() - 1
            chance *= self.absent[card]
            rest ^= BITS[card]
        self._lacking[cards] = chance
        return chance


def seen_hand(counts: list[int], costs: list[float]) -> Rival:
    return Rival([float(copies) for copies in counts], [0.0 if n else 1.0 for n in counts], costs)


class Beliefs:
    def __init__(self, view: SeatView, events: list[Event]) -> None:
        rules = rules_of(view)
        self.me: int = view["you"]["seat"]
        self.costs: list[float] = scaled(rules.costs)
        self.stock_size: int = view["stock_count"]
        sizes: list[int] = [seat["hand_count"] for seat in view["seats"]]
        hands: list[list[str]] = [[] for _ in range(len(sizes))]
        hands[self.me] = view["you"]["hand"]
        self.table = load_piles(rules, {"hands": hands, "stock": [], "table": table_of(view)}, b"")
        """The deal without its hidden cards."""
        self.unseen = [rules.decks] * 52 + [rules.jokers]
        """Per card, the copies that are neither on the table nor in this seat's hand."""
        for name in view["you"]["hand"]:
            self.unseen[CARDS[name]] -= 1
        for pile in self.table.piles:
            for card in pile:
                self.unseen[card] -= 1
        self._memory = Memory(view, events)
        self._pool: list[int] = []
        """The unseen cards whose place is not known. RETURNED marks those of a refill."""
        self._slots: list[tuple[int, int]] = []
        """What each hidden card cannot be, and its seat. Narrowest first."""
        if not self._take_stock():  # The events are not those of this deal.
            self._memory.forget(sizes)
            self._take_stock()

    def _others(self) -> list[tuple[int, Hand]]:
        return [(seat, hand) for seat, hand in enumerate(self._memory.hands) if seat != self.me]

    def _take_stock(self) -> bool:
        """List the hidden cards and their slots, and tell whether the two can be matched."""
        loose = self.unseen.copy()
        self._slots = []
        for seat, hand in self._others():
            self._slots += [(slot, seat) for slot in hand.slots]
            for card in hand.known:
                loose[card] -= 1
        self._slots.sort(key=lambda slot: -slot[0].bit_count())
        self._pool = []
        for card, copies in enumerate(loose):
            returned = min(copies, self._memory.returned[card])
            self._pool += [BITS[card]] * (copies - returned) + [BITS[card] | RETURNED] * returned
        return min(loose) >= 0 and self._match(self._pool.copy())

    def _match(self, pool: list[int]) -> bool:
        """Reorder the pool so that each slot's card stands in the slot's place."""
        if len(pool) < len(self._slots):
            return False
        for place in range(len(self._slots)):
            if pool[place] & self._slots[place][0] and not self._fill(pool, place, place, set()):
                return False
        return True

    def _fill(self, pool: list[int], place: int, filled: int, tried: set[int]) -> bool:
        """Swap in a card that fits: a free one, or one whose own slot can be filled anew."""
        ruled_out = self._slots[place][0]
        tried.add(ruled_out)
        for other in range(len(pool) - 1, filled, -1):
            if not pool[other] & ruled_out:
                pool[place], pool[other] = pool[other], pool[place]
                return True
        for other in range(filled):
            if not pool[other] & ruled_out and self._slots[other][0] not in tried:
                pool[place], pool[other] = pool[other], pool[place]
                if not pool[other] & self._slots[other][0] or self._fill(
                    pool, other, filled, tried
                ):
                    return True
                pool[place], pool[other] = pool[other], pool[place]
        return False

    def certain(self) -> bool:
        """Whether every unseen card must be in the one other hand, and no shuffle is to come."""
        if self.table.rules.refill:
            return False
        return len(self._memory.hands) == 2 and len(self._pool) == len(self._slots)

    def sample(self, random: Random) -> PilesDeal:
        """A whole deal that agrees with everything that the seat has seen."""
        pool = self._pool.copy()
        shuffle(pool, random)
        self._match(pool)
        cards = [(bit & ~RETURNED).bit_length() - 1 for bit in pool]
        hands = [hand.known.copy() for hand in self._memory.hands]
        for place, (_, seat) in enumerate(self._slots):
            hands[seat].append(cards[place])
        hands[self.me] = self.table.hand(self.me)
        deal = self.table.copy()
        deal.counts, deal.held, deal.sizes, deal.knocks = [], [], [], []
        for seat, hand in enumerate(hands):
            deal.add_seat(hand, self.table.knocks[seat])
        # Misfits gather where the matching left them, so the rest are shuffled again.
        rest = cards[len(self._slots) :]
        shuffle(rest, random)
        deal.stock = rest[: self.stock_size]
        if deal.rules.refill:
            deal.key = random.randbytes(8)
        return deal

    def rivals(self) -> list[Rival]:
        """The odds on each seat's hand. This seat's own entry is only a placeholder."""
        loose = [0] * 53
        for bit in self._pool:
            loose[(bit & ~RETURNED).bit_length() - 1] += 1
        cards = [card for card in range(53) if loose[card]]
        seats, sizes, shares = [-1], [len(self._pool) - len(self._slots)], [[1.0] * 53]
        for seat, hand in self._others():
            for slot in dict.fromkeys(hand.slots):
                seats.append(seat)
                sizes.append(hand.slots.count(slot))
                shares.append([0.0 if slot & bit else 1.0 for bit in BITS])
                shares[-1][JOKER] *= hand.joker_chances / len(hand.slots)
                for two in range(TWO, JOKER, 13):
                    shares[-1][two] *= min(1.0, hand.two_chances / len(hand.slots))
        _balance(shares, sizes, loose, cards)
        rivals: list[Rival] = []
        for seat, hand in enumerate(self._memory.hands):
            copies, absent = [0.0] * 53, [1.0] * 53
            if seat != self.me:
                mine = [shares[group] for group in range(len(seats)) if seats[group] == seat]
                for card in cards:
                    share = 0.0
                    for row in mine:
                        share += row[card]
                    copies[card] = share * loose[card]
                    absent[card] = max(0.0, 1.0 - share) ** loose[card]
                for card in hand.known:
                    copies[card] += 1.0
                    absent[card] = 0.0
            rivals.append(Rival(copies, absent, self.costs))
        return rivals


def _balance(
    shares: list[list[float]], sizes: list[int], loose: list[int], cards: list[int]
) -> None:
    """Scale each group's share of each card until groups have their sizes and shares add to 1."""
    for _ in range(_BALANCING_ROUNDS):
        totals = [1e-9] * 53
        for group, row in enumerate(shares):
            held = 1e-9
            for card in cards:
                held += row[card] * loose[card]
            scale = sizes[group] / held
            for card in cards:
                row[card] *= scale
                totals[card] += row[card]
        for row in shares:
            for card in cards:
                row[card] /= totals[card]
