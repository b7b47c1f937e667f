"""Estimates the hidden hands from what one seat knows, and samples deals that agree with it."""

from random import Random
from typing import Final

from deathdeck.bits import BITS, has_bit, highest_bit
from deathdeck.bots.piles.memory import RETURNED, Hand, Memory
from deathdeck.bots.piles.view import rules_of, scaled, table_of
from deathdeck.bots.shuffle import shuffle
from deathdeck.cards import JOKER, RANK_OF, TWO
from deathdeck.games.piles.setup import load_piles
from deathdeck.games.piles.state import PilesDeal
from deathdeck.types import Event, SeatView

_RANK_OF: Final[list[int]] = RANK_OF
_BALANCING_ROUNDS: Final = 2
_MAX_TRIES: Final = 2000


class Opponent:
    """The odds on one hidden hand."""

    def __init__(
        self, hand: Hand, copies: list[float], absent: list[float], costs: list[float]
    ) -> None:
        self.hand = hand
        self.absent = absent
        """Per card, the chance that the hand has no copy."""
        points, suits = copies[JOKER] * costs[JOKER], [0.0] * 4
        for suit in range(4):
            in_suit = 0.0
            for card in range(13 * suit, 13 * suit + 13):
                points += copies[card] * costs[card]
                in_suit += copies[card]
            suits[suit] = in_suit
        self.points = points
        self.suits = suits
        """How many cards of each it is likely to hold."""
        self._lacking: dict[int, float] = {}

    def lacks(self, cards: int) -> float:
        """Roughly, the chance that it holds none of a mask of cards."""
        if cards in self._lacking:
            return self._lacking[cards]
        chance, rest = 1.0, cards
        while rest:
            card = highest_bit(rest)
            chance *= self.absent[card]
            rest ^= BITS[card]
        self._lacking[cards] = chance
        return chance


def known_hand(counts: list[int], costs: list[float]) -> Opponent:
    absent = [0.0 if copies else 1.0 for copies in counts]
    return Opponent(Hand(0), [float(copies) for copies in counts], absent, costs)


def infer_beliefs(view: SeatView, events: list[Event]) -> "Beliefs":
    me, table = view["you"]["seat"], table_of(view)
    sizes: list[int] = [seat["hand_count"] for seat in view["seats"]]
    hands: list[list[str]] = [[] for _ in range(len(sizes))]
    hands[me] = view["you"]["hand"]
    seen = load_piles(rules_of(view), {"hands": hands, "stock": [], "table": table}, b"")
    memory = Memory(me, len(sizes), len(seen.piles))
    memory.replay(events, table["piles"], sizes)
    beliefs = Beliefs(seen, view["stock_count"], memory)
    if beliefs.is_consistent():
        return beliefs
    memory.reset(sizes)  # The events are not those of this deal.
    return Beliefs(seen, view["stock_count"], memory)


def sample(view: SeatView, events: list[Event], random: Random) -> PilesDeal:
    """Sample a deal. If another seat is on turn and must hold a card that fits, give it one."""
    beliefs = infer_beliefs(view, events)
    deal = beliefs.sample(random)
    if deal.stock or deal.spare_cards():
        must_fit = bool(events) and events[-1]["type"] == "drew"
    else:
        must_fit = deal.cover >= 0
    for _ in range(_MAX_TRIES if must_fit and deal.turn != beliefs.me else 0):
        if deal.held[deal.turn] & deal.playable_cards():
            break
        deal = beliefs.sample(random)
    return deal


class Beliefs:
    def __init__(self, table: PilesDeal, stock_size: int, memory: Memory) -> None:
        self.me = memory.me
        self.table = table
        """The deal as this seat sees it. Its stock and its other hands are never read."""
        self.costs: list[float] = scaled(table.rules.costs)
        self._stock_size = stock_size
        self._memory = memory
        decks, mine = table.rules.decks, table.counts[self.me]
        self.unseen = [decks - copies for copies in mine]
        """Per card, the copies that are neither on the table nor in this seat's hand."""
        self.unseen[JOKER] += table.rules.jokers - decks
        for pile in table.piles:
            for card in pile:
                self.unseen[card] -= 1
        self._unplaced = self.unseen.copy()
        """Those of them whose place is not known."""
        self._outside_hands = sum(self.unseen)
        """How many are in no hand."""
        for _, hand in self._others():
            self._outside_hands -= hand.size()
            for card in hand.known:
                self._unplaced[card] -= 1
        self._pool: list[int] = []
        """The unplaced cards as bits. RETURNED marks those of a refill."""
        self._slots: list[tuple[int, int]] = []
        """What each hidden card cannot be, and its seat. Narrowest first."""

    def _others(self) -> list[tuple[int, Hand]]:
        return [(seat, hand) for seat, hand in enumerate(self._memory.hands) if seat != self.me]

    def is_consistent(self) -> bool:
        return min(self._unplaced) >= 0 and self._match(self._new_pool())

    def _new_pool(self) -> list[int]:
        if not self._pool and not self._slots:
            for seat, hand in self._others():
                self._slots += [(slot, seat) for slot in hand.slots]
            self._slots.sort(key=lambda slot: -slot[0].bit_count())
            for card, copies in enumerate(self._unplaced):
                returned = self._memory.returned[card]
                for copy in range(copies):
                    self._pool.append(BITS[card] | (RETURNED if copy < returned else 0))
        return self._pool.copy()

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
        return len(self._memory.hands) == 2 and not self._outside_hands

    def sample(self, random: Random) -> PilesDeal:
        """A whole deal that agrees with everything that the seat has seen."""
        pool = self._new_pool()
        shuffle(pool, random)
        self._match(pool)
        cards = [highest_bit(bit & ~RETURNED) for bit in pool]
        hands = [hand.known.copy() for hand in self._memory.hands]
        for place, (_, seat) in enumerate(self._slots):
            hands[seat].append(cards[place])
        hands[self.me] = self.table.hand(self.me)
        deal = self.table.copy()
        deal.counts, deal.held, deal.sizes, deal.knocks = [], [], [], []
        for seat, hand in enumerate(hands):
            deal.add_seat(hand, self.table.knocks[seat])
        # The matching leaves the cards that fit no slot together, so the rest are shuffled again.
        rest = cards[len(self._slots) :]
        shuffle(rest, random)
        deal.stock = rest[: self._stock_size]
        deal.key = random.randbytes(8)
        return deal

    def opponents(self) -> list[Opponent]:
        """The odds on each seat's hand. This seat's own entry is only a placeholder."""
        cards = [card for card in range(53) if self._unplaced[card]]
        groups = [_Group(-1, 0, self._outside_hands, 1.0, 1.0)]
        for seat, hand in self._others():
            for slot in dict.fromkeys(hand.slots):
                jokers, twos = hand.joker_chances, min(hand.two_chances, float(len(hand.slots)))
                size = len(hand.slots)
                groups.append(
                    _Group(seat, slot, hand.slots.count(slot), jokers / size, twos / size)
                )
        scales = _balance(groups, self._unplaced, cards)
        opponents: list[Opponent] = []
        for seat, hand in enumerate(self._memory.hands):
            copies, absent = [0.0] * 53, [1.0] * 53
            own_groups = [group for group in groups if group.seat == seat]
            for card in cards if own_groups else []:
                share, none, unplaced = (
                    _total_weight(own_groups, card) * scales[card],
                    1.0,
                    self._unplaced[card],
                )
                for _ in range(unplaced):
                    none *= max(0.0, 1.0 - share)
                copies[card], absent[card] = share * unplaced, none
            for card in hand.known:
                copies[card] += 1.0
                absent[card] = 0.0
            opponents.append(Opponent(hand, copies, absent, self.costs))
        return opponents


class _Group:
    """The slots of one hand that rule out the same cards, or else the stock."""

    def __init__(self, seat: int, ruled_out: int, size: int, jokers: float, twos: float) -> None:
        self.seat = seat
        self.size = size
        self.scale = 1.0
        self._ruled_out = ruled_out
        self._jokers = jokers
        self._twos = twos

    def weight(self, card: int) -> float:
        if has_bit(self._ruled_out, card):
            return 0.0
        return self._jokers if card == JOKER else self._twos if _RANK_OF[card] == TWO else 1.0


def _total_weight(groups: list[_Group], card: int) -> float:
    total = 0.0
    for group in groups:
        total += group.scale * group.weight(card)
    return total


def _balance(groups: list[_Group], unplaced: list[int], cards: list[int]) -> list[float]:
    """Scales groups to their sizes, and each card's shares to 1 in all, in turns."""
    scales = [1.0] * 53
    for _ in range(_BALANCING_ROUNDS):
        for group in groups:
            held = 1e-9
            for card in cards:
                held += group.weight(card) * scales[card] * unplaced[card]
            group.scale = group.size / held
        for card in cards:
            scales[card] = 1.0 / (1e-9 + _total_weight(groups, card))
    return scales
