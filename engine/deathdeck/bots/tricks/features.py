"""A position as the numbers that the network evaluates. Only what one seat knows goes in.

Each is a whole number from 0 to 255. The weights were fitted to these lists, so any change here
needs them to be fitted again.
"""

from math import sqrt
from typing import Final

from deathdeck.bits import BITS, has_bit, mask_of
from deathdeck.bots.tricks.beliefs import Beliefs
from deathdeck.bots.tricks.habits import shared_traits
from deathdeck.cards import SUIT_OF
from deathdeck.games.tricks.score import ANGEL, SEATS, VALUES, Payouts, sure_bonus, trick_points
from deathdeck.games.tricks.state import TricksDeal

_VALUES: Final[list[int]] = VALUES
_SUIT_OF: Final[list[int]] = SUIT_OF
_ANGEL: Final[int] = ANGEL
_RANKED: Final[list[int]] = [15, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]
_NO_TRICK: Final[list[int]] = [0] * 22


class Unseen:
    """The cards in other hands and in the stock."""

    def __init__(self, cards: list[int]) -> None:
        self.cards = cards
        self.of_value, self.of_suit, self.above = [0] * 16, [0] * 4, [0] * 16
        for card in cards:
            self.of_value[_VALUES[card]] += 1
            self.of_suit[_SUIT_OF[card]] += 1
        higher = total = same_value = 0
        for value in _RANKED:
            count = self.of_value[value]
            self.above[value] = higher
            higher += count
            total += count * value
            same_value += count * (count - 1)
        self.size = max(1, higher)
        self.features = [self.of_value[value] for value in _RANKED[:5]]
        self.features += [10 * total // self.size, 200 * same_value // (self.size * self.size)]

    def none_in(self, wanted: int, cards: int) -> int:
        """The chance that so many cards hold none of the wanted ones, in fiftieths."""
        chance = 50.0
        for taken in range(min(cards, self.size)):
            chance *= max(0, self.size - wanted - taken) / (self.size - taken)
        return int(chance + 0.5)


class FeatureEncoder:
    """Encodes, for one seat, the positions that its next card can lead to."""

    def __init__(self, beliefs: Beliefs) -> None:
        self._beliefs = beliefs
        self._me = beliefs.me
        self._unseen = Unseen(beliefs.unseen)
        others = [beliefs.habits[(self._me + step) % SEATS] for step in range(1, SEATS)]
        self.fixed_features = shared_traits(others)
        """The first features, which stay as they are within a trick."""
        for habits in others:
            self.fixed_features += habits.features()
        self.fixed_features += [min(255, beliefs.table.paid.pair)]

    def now(self) -> list[int]:
        """Encode the present position, between tricks."""
        table = self._beliefs.table
        return self._between(table.hands[self._me], table.turn, self._beliefs.points, self._unseen)

    def after(self, card: int) -> list[int]:
        """Encode the position with the card played, and none drawn yet."""
        me, unseen, table = self._me, self._unseen, self._beliefs.table
        hand, points = table.hands[me].copy(), self._beliefs.points.copy()
        hand.remove(card)
        trick, seats, best = [*table.trick, card], [*table.trick_seats, me], 0
        for place in range(1, len(trick)):
            if _VALUES[trick[place]] > _VALUES[trick[best]]:
                best = place
        winner = seats[best]
        if len(trick) == SEATS:
            points[winner] += trick_points(trick, table.paid)
            return self._between(hand, winner, points, unseen)
        pot = sure_bonus(trick, table.paid) + sum([_VALUES[played] for played in trick])
        tricks = (unseen.size + len(hand) + len(trick)) // SEATS - 1
        features = _hand(hand, tricks, unseen) + _standing(me, points, tricks)
        features += [(me - winner) % SEATS, int(winner == me), *unseen.features]
        features += _trick(trick, _VALUES[trick[best]], pot, table.paid, unseen)
        points[winner] += pot + 5 * (SEATS - len(trick))
        return features + _leads(me, points, tricks)

    def later(self, deal: TricksDeal, points: list[int]) -> list[int]:
        """Encode a later position of a sampled deal, between tricks."""
        hand = deal.hands[self._me]
        gone = mask_of(hand)
        for _, card in deal.discards:
            gone |= BITS[card]
        for _, trick in deal.taken[len(self._beliefs.table.taken) :]:
            gone |= mask_of(trick)
        unseen = Unseen([card for card in self._unseen.cards if not has_bit(gone, card)])
        return self._between(hand, deal.turn, points, unseen)

    def _between(
        self, hand: list[int], leader: int, points: list[int], unseen: Unseen
    ) -> list[int]:
        me, tricks = self._me, (unseen.size + len(hand)) // SEATS
        features = _hand(hand, tricks, unseen) + _standing(me, points, tricks)
        features += [(me - leader) % SEATS, int(leader == me), *unseen.features]
        return features + _NO_TRICK + _leads(me, points, tricks)


def _hand(cards: list[int], tricks: int, unseen: Unseen) -> list[int]:
    values = [_VALUES[card] for card in cards]
    pairs = len(values) - len(set(values))
    suits = len({_SUIT_OF[card] for card in cards})
    values.sort(reverse=True)
    values += [0, 0, 0, 0]
    features = [len(cards), pairs, suits, tricks, int(tricks < 4 and len(cards) > tricks)]
    for place in range(4):
        value, held = values[place], place < len(cards)
        features.append(min(value, 11))
        features.append(unseen.above[value] if held else 0)
        features.append(unseen.of_value[value] if held else 0)
    features.append(unseen.none_in(unseen.above[values[0]], 4))
    features.append(unseen.none_in(unseen.above[values[1]], 4))
    return features


def _clip(lead: float) -> int:
    return max(0, min(200, 100 + int(lead)))


def _standing(me: int, points: list[int], tricks: int) -> list[int]:
    """The lead over each seat. It counts for more as the tricks run out."""
    weight = 1.0 / sqrt(max(0, tricks) + 0.6)
    leads = [points[me] - points[(me + step) % SEATS] for step in range(1, SEATS)]
    features = [_clip(lead * weight) for lead in leads]
    leads.sort()
    return features + [_clip(lead * weight) for lead in leads]


def _leads(me: int, points: list[int], tricks: int) -> list[int]:
    """The same by rank, if the trick goes to the seat that holds it now."""
    weight = 1.0 / sqrt(max(0, tricks) + 0.6)
    leads = [points[me] - points[(me + step) % SEATS] for step in range(1, SEATS)]
    leads.sort()
    features = [_clip(lead * weight) for lead in leads]
    return [*features, max(0, min(60, 30 + leads[0])), max(0, min(60, 30 + leads[2]))]


def _trick(trick: list[int], highest: int, pot: int, paid: Payouts, unseen: Unseen) -> list[int]:
    """What is in it, and what the seats that are still to play could make of it."""
    to_come, above = SEATS - len(trick), unseen.above[highest]
    values = [_VALUES[card] for card in trick if card != _ANGEL]
    values.sort()
    kinds = set(values)
    suits = {_SUIT_OF[card] for card in trick if card != _ANGEL}
    same_value = sum([unseen.of_value[value] for value in kinds])
    run = len(kinds) == len(values) > 1 and values[0] > 0 and values[-1] - values[0] < SEATS
    in_runs = 0
    if run:
        for value in range(max(1, values[-1] - 3), min(10, values[0] + 3) + 1):
            in_runs += 0 if value in kinds else unseen.of_value[value]
    features = [
        to_come,
        min(highest, 11),
        min(255, pot),
        min(255, pot - sum([_VALUES[card] for card in trick])),
        above,
        unseen.none_in(above, 4),
        unseen.none_in(above, 4 * to_come),
        unseen.none_in(above, 2 * to_come),
        same_value,
        unseen.of_value[highest],
        unseen.of_value[values[0]] if values else 0,
        unseen.of_suit[min(suits)] if len(suits) == 1 and len(trick) > 1 else 0,
        in_runs,
        values[0] if values else 0,
    ]
    return features + (_last_card(trick, highest, pot, paid, unseen) if to_come == 1 else [0] * 8)


def _last_card(
    trick: list[int], highest: int, pot: int, paid: Payouts, unseen: Unseen
) -> list[int]:
    """Which cards would raise the bonus, as they take the trick or as they lose it."""
    takes = rich_takes = gifts = taken = given = cheap = 0
    full = [*trick, 0]
    for card in unseen.cards:
        full[-1], value = card, _VALUES[card]
        gain = max(0, min(250, trick_points(full, paid) - pot - value))
        if value > highest:
            takes += 1 if gain else 0
            rich_takes += 1 if gain > paid.pair else 0
            taken += gain
            cheap += 1 if value < 8 else 0
        else:
            gifts += 1 if gain else 0
            given += gain
    return [
        takes,
        50 - unseen.none_in(takes, 4),
        50 - unseen.none_in(rich_takes, 4),
        min(255, 4 * taken // unseen.size),
        gifts,
        min(255, 4 * given // unseen.size),
        50 - unseen.none_in(cheap, 4),
        100 * gifts // unseen.size,
    ]
