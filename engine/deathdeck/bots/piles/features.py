"""A position as the numbers that the network evaluates. Only what one seat knows goes in.

Each is a whole number from 0 to 255. The weights were fitted to these lists, so any change here
needs them to be fitted again.
"""

from math import exp
from typing import Final

from deathdeck.bits import BITS, has_bit, has_one_bit, highest_bit, mask_of
from deathdeck.bots.piles.beliefs import Opponent
from deathdeck.cards import ACE, EIGHT, JACK, JOKER, KING, RANK_MASKS, SUIT_MASKS, SUIT_OF, TEN, TWO
from deathdeck.games.piles.layout import KNOCKED
from deathdeck.games.piles.lookups import PILES_IN
from deathdeck.games.piles.rules import EIGHTS, FOUR_OF_SPADES, MATCHES, THREE_OF_DIAMONDS
from deathdeck.games.piles.state import PilesDeal

HAND_FEATURES: Final = 26
_CHANCE_STEPS: Final = 50.0
"""A chance is counted in this many steps."""
_COURTS: Final[int] = RANK_MASKS[JACK] | RANK_MASKS[KING]
_TWOS: Final[int] = RANK_MASKS[TWO]
_ACES: Final[int] = RANK_MASKS[ACE]
_TENS: Final[int] = RANK_MASKS[TEN]
_FOUR: Final[int] = BITS[FOUR_OF_SPADES]
_THREE: Final[int] = BITS[THREE_OF_DIAMONDS]
_ATTACKS: Final[int] = _TWOS | _FOUR
_NO_EIGHTS: Final[int] = mask_of(list(range(52))) & ~EIGHTS
_SUITS: Final[list[int]] = SUIT_MASKS
_SUIT_OF: Final[list[int]] = SUIT_OF
_MATCHES: Final[list[int]] = MATCHES
_ALL_RANKS: Final = (1 << 13) - 1
_ONES: Final[list[int]] = [bits.bit_count() for bits in range(_ALL_RANKS + 1)]


def _ranks_in(cards: int, suit: int) -> int:
    """Turn a mask of cards, all of this suit, into a mask of their ranks."""
    return cards >> 13 * suit


def _count(cards: int) -> int:
    """Count the cards in a mask, a suit at a time, since `bit_count` is slow when compiled."""
    low = _ONES[cards & _ALL_RANKS] + _ONES[cards >> 13 & _ALL_RANKS]
    return low + _ONES[cards >> 26 & _ALL_RANKS] + _ONES[cards >> 39 & _ALL_RANKS]


def _copies(counts: list[int], rank: int) -> int:
    return counts[rank] + counts[rank + 13] + counts[rank + 26] + counts[rank + 39]


def _copies_among(counts: list[int], cards: int) -> int:
    total = 0
    while cards:
        card = highest_bit(cards)
        cards ^= BITS[card]
        total += counts[card]
    return total


def _chance(chance: float) -> int:
    return int(_CHANCE_STEPS * chance + 0.5)


def unseen_features(deal: PilesDeal, unseen: list[int]) -> list[int]:
    return [
        deal.seats - 2,
        int(deal.rules.refill),
        deal.rules.knock_limit,
        unseen[JOKER],
        unseen[FOUR_OF_SPADES],
        unseen[THREE_OF_DIAMONDS] if deal.rules.hands_pass else 0,
        _copies(unseen, TWO),
        _copies(unseen, ACE),
        _copies(unseen, EIGHT),
    ]


def hand_features(counts: list[int], held: int, costs: list[float]) -> list[int]:
    jokers, plain = counts[JOKER], held & _NO_EIGHTS
    size, cost, uncovered, unmatched, chained = jokers, jokers * costs[JOKER], 0, 0, 0
    suits, ranks, shared_ranks, fillers_in, attacks_in, courts_in = [0] * 4, 0, 0, 0, 0, 0
    rest = held & ~BITS[JOKER]
    while rest:
        card = highest_bit(rest)
        bit, copies = BITS[card], counts[card]
        rest ^= bit
        size += copies
        cost += copies * costs[card]
        if bit & plain:
            suits[_SUIT_OF[card]] += copies
            matching = plain & _MATCHES[card] ^ (bit if copies == 1 else 0)
            if not matching:
                unmatched += 1
            if bit & _COURTS:
                uncovered += 0 if matching & ~_COURTS else copies
                chained += 1 if matching & _COURTS else 0
    for suit in range(4):
        cards = plain & _SUITS[suit]
        in_suit = _ranks_in(cards, suit)
        shared_ranks |= ranks & in_suit
        ranks |= in_suit
        fillers_in += 1 if cards & ~(_COURTS | _ACES | _ATTACKS) else 0
        attacks_in += 1 if cards & (_ACES | _ATTACKS) else 0
        courts_in += 1 if cards & _COURTS else 0
    suits.sort()
    eights, aces, twos = _copies(counts, EIGHT), _copies(counts, ACE), _copies(counts, TWO)
    courts = _copies(counts, JACK) + _copies(counts, KING)
    return [
        size,
        size - courts,
        size - courts - eights - aces - twos,
        min(255, int(cost) // 2),
        jokers,
        eights,
        courts,
        aces,
        twos,
        _copies(counts, TEN),
        counts[FOUR_OF_SPADES],
        counts[THREE_OF_DIAMONDS],
        uncovered,
        unmatched,
        chained,
        suits[0],
        suits[1],
        suits[2],
        suits[3],
        _ONES[ranks],
        _ONES[shared_ranks],
        suits.count(0) * (13 - _ONES[ranks]),
        fillers_in,
        attacks_in,
        courts_in,
        _count(held & _ACES),
    ]


def table_features(
    deal: PilesDeal, me: int, opponents: list[Opponent], unseen: list[int], points: float
) -> list[int]:
    seats, step, mine = deal.seats, deal.direction, deal.turn == me
    first = (me + deal.skip + step) % seats if mine else deal.turn
    wait = (me - first) * step % seats
    next_seat = first if wait else (me + step) % seats
    stock = len(deal.stock) + deal.spare_cards()
    features = [
        min(255, stock),
        min(stock, 6),
        len(PILES_IN[deal.live]),
        deal.kills_left(),
        deal.knocks[me],
        deal.idle_turns,
        wait,
        int(step > 0),
        unseen[FOUR_OF_SPADES] if deal.counts[me][JOKER] and deal.kills_left() else 0,
    ]
    features += _own_fit(deal, me, unseen)
    features += _own_suits(deal, me)
    features += _pace(deal, me)
    features += _penalties(deal, me, opponents[next_seat], wait, stock)
    features += _their_fit(deal, me, opponents[next_seat], unseen)
    features += _their_hand(deal, next_seat, opponents[next_seat], unseen)
    features += _race(deal, me, opponents, first, points)
    return features


def _own_fit(deal: PilesDeal, me: int, unseen: list[int]) -> list[int]:
    """How the hand fits the open piles, and the others as they stand."""
    held, open_piles = deal.held[me], deal.open if deal.turn == me else 0
    to_serve = none_now = one_now = now = due = unanswered = 0
    waiting = none_later = one_later = choice_later = later = strong_later = 0
    for pile in PILES_IN[deal.live]:
        penalty = deal.penalties[pile]
        accepts = _MATCHES[deal.piles[pile][-1]] if penalty else deal.accepts[pile]
        cards = held & accepts & _NO_EIGHTS
        if has_bit(open_piles, pile) and not penalty:
            to_serve += 1
            now |= cards
            none_now += 0 if cards else 1
            one_now += 1 if has_one_bit(cards) else 0
            continue
        if has_bit(open_piles, pile):
            due += penalty
            unanswered += 0 if held & deal.accepts[pile] else penalty
        waiting += 1
        later |= cards
        choice_later += min(_count(cards), 4)
        none_later += 0 if cards else 1
        one_later += 1 if has_one_bit(cards) else 0
        strong_later += 1 if cards & (_ACES | _ATTACKS) else 0
    covering = deal.cover >= 0
    playable = held & deal.accepts[deal.cover] if covering else now | held & EIGHTS
    eights, stuck = _copies(deal.counts[me], EIGHT), to_serve > 0 and not playable
    return [
        int(deal.turn == me),
        to_serve,
        none_now,
        one_now,
        max(0, max(none_now, to_serve - _count(now)) - eights),
        _count(now),
        int(covering),
        min(3, _count(playable & _NO_EIGHTS)) if covering else 0,
        int(stuck),
        min(50, sum(unseen) // (1 + _copies_among(unseen, deal.playable_cards()))) if stuck else 0,
        int(playable & _ACES != 0),
        int(playable & _ATTACKS != 0),
        _count(playable & _COURTS),
        min(255, due),
        min(255, unanswered),
        none_later,
        one_later,
        choice_later,
        max(0, max(none_later, waiting - _count(later)) - eights),
        _count(later & _ACES),
        _count(later & _ATTACKS),
        _count(later & _COURTS),
        strong_later,
        _count(held & _NO_EIGHTS & ~now & ~later),
    ]


def _suit_of(deal: PilesDeal, pile: int) -> int:
    named = deal.suits[pile]
    return named if named >= 0 else _SUIT_OF[deal.piles[pile][-1]]


def _own_suits(deal: PilesDeal, me: int) -> list[int]:
    """How the hand's suits fit the piles, which mostly keep their suit until the next turn."""
    piles, plain = [0] * 4, deal.held[me] & _NO_EIGHTS
    for pile in PILES_IN[deal.live]:
        piles[_suit_of(deal, pile)] += 1
    short = void = spare = strong = courts = off_table = most = shown = 0
    for suit in range(4):
        cards, needed = plain & _SUITS[suit], piles[suit]
        if not needed:
            off_table += _count(cards)
            continue
        fillers = _copies_among(deal.counts[me], cards & ~_COURTS)
        short += max(0, needed - fillers)
        spare += min(2, max(0, fillers - needed))
        void += 0 if cards else needed
        strong += needed if cards & (_ACES | _ATTACKS) else 0
        courts += _count(cards & _COURTS) if fillers else 0
        most = max(most, needed)
        shown += 1
    return [short, void, spare, strong, courts, off_table, most, shown]


def _pace(deal: PilesDeal, me: int) -> list[int]:
    """How many turns the hand needs to go out, at a card a pile, and what is left over."""
    sizes, counts = deal.sizes, deal.counts[me]
    piles, limit = len(PILES_IN[deal.live]), deal.rules.knock_limit
    left = sizes[me] - (len(PILES_IN[deal.open]) if deal.turn == me else 0)
    plain = max(0, left - _copies(counts, JACK) - _copies(counts, KING))
    swap = deal.rules.hands_pass and counts[THREE_OF_DIAMONDS] > 0
    return [
        min(-(-plain // piles), 6),
        plain % piles if plain < 13 else 0,
        int(0 < plain < 13 and plain % piles == 0),
        int(left <= limit),
        int(limit < left < piles),
        int(left == piles),
        max(0, min(24, 9 + sizes[me] - sizes[me - 1])) if swap else 0,
        max(0, 9 - sizes[me - 1]) if swap else 0,
    ]


def _penalties(deal: PilesDeal, me: int, opponent: Opponent, wait: int, stock: int) -> list[int]:
    """The penalties that await the next seat."""
    penalty = attacked = fours = 0
    taken, returned, killed = 1.0, 0.0, 0.0
    for pile in PILES_IN[deal.live & ~deal.open if deal.turn == me else deal.live]:
        if deal.penalties[pile]:
            lacking = opponent.lacks(deal.accepts[pile])
            attacked += 1
            penalty += min(deal.penalties[pile], stock, 40)
            taken *= lacking
            if deal.piles[pile][-1] == FOUR_OF_SPADES:
                fours += 1
                killed = 1.0 - opponent.absent[JOKER] if deal.kills_left() else 0.0
                if deal.penalties[pile] == 4:
                    returned = 1.0 - opponent.absent[FOUR_OF_SPADES]
    if not attacked or not wait:
        return [penalty, 0, 0, 0, 0, 0, 0]
    return [0, attacked, penalty, fours, _chance(taken), _chance(returned), _chance(killed)]


def _their_fit(deal: PilesDeal, me: int, opponent: Opponent, unseen: list[int]) -> list[int]:
    """What the next seat could do with the piles that this one has served."""
    piles, accepted, bias, stuck, worst, narrowest = [0] * 4, 0, 0, 0.0, 0.0, 0
    for pile in PILES_IN[deal.live & ~deal.open if deal.turn == me else deal.live]:
        if not deal.penalties[pile]:
            suit, accepts = _suit_of(deal, pile), deal.accepts[pile]
            lacking = opponent.lacks(accepts & _NO_EIGHTS)
            piles[suit] += 1
            accepted |= accepts
            bias += opponent.hand.suit_bias[suit]
            stuck += lacking
            if lacking > worst:
                worst, narrowest = lacking, accepts
    short = 0.0
    for suit in range(4):
        # As if the number of its cards in the suit followed Poisson's law.
        mean = opponent.suits[suit]
        chance = exp(-mean) if piles[suit] else 0.0
        for cards in range(piles[suit]):
            short += chance * (piles[suit] - cards)
            chance *= mean / (cards + 1)
    return [
        int(20.0 * stuck),
        _chance(worst),
        int(20.0 * short),
        _copies_among(unseen, narrowest) if worst > 0.25 else 0,
        max(0, min(24, 12 + bias)),
        _chance(1.0 - opponent.lacks(accepted & _ACES)),
        _chance(1.0 - opponent.lacks(accepted & _TWOS)),
        _chance(1.0 - opponent.lacks(accepted & _FOUR)),
        _chance(1.0 - opponent.lacks(accepted & _COURTS)),
        _chance(1.0 - opponent.lacks(accepted & _TENS)) if deal.seats > 2 else 0,
        _chance(1.0 - opponent.lacks(accepted & _THREE)) if deal.rules.hands_pass else 0,
        _count(accepted & _ACES & deal.held[me]),
    ]


def _their_hand(deal: PilesDeal, seat: int, opponent: Opponent, unseen: list[int]) -> list[int]:
    size, piles, hand = deal.sizes[seat], len(PILES_IN[deal.live]), opponent.hand
    # Eights tend to be kept, so what counts is how many cards it has ever been given.
    given = hand.eight_chances
    return [
        size,
        min(size, 8),
        min(-(-size // piles), 6),
        size % piles if size < 13 else 0,
        deal.knocks[seat],
        _chance(1.0 - opponent.absent[JOKER]),
        _chance(1.0 - opponent.absent[FOUR_OF_SPADES]),
        _chance(1.0 - opponent.lacks(_TWOS)),
        _chance(1.0 - opponent.lacks(_ACES)),
        _chance(1.0 - opponent.lacks(EIGHTS)),
        5 * _copies(unseen, EIGHT) * given // (1 + given + len(deal.stock)),
        min(60, int(hand.two_chances)),
    ]


def _race(
    deal: PilesDeal, me: int, opponents: list[Opponent], first: int, points: float
) -> list[int]:
    """How near the others are to going out."""
    seats, sizes, step = deal.seats, deal.sizes, deal.direction
    leader, fewest, runner_up, cards, knocked, least_points = me, 255, 255, 0, 0, 9999.0
    for seat in range(seats):
        if seat != me:
            cards += sizes[seat]
            knocked += deal.knocks[seat] == KNOCKED
            least_points = min(least_points, opponents[seat].points)
            runner_up = min(runner_up, max(fewest, sizes[seat]))
            if sizes[seat] < fewest:
                leader, fewest = seat, sizes[seat]
    lead = max(0, min(80, 40 + int((least_points - points) / 3)))
    race = [min(255, int(least_points) // 2), lead, max(0, min(40, 20 + fewest - sizes[me]))]
    if seats == 2:
        return race + [0] * 13
    until_leader, ahead, stuck = (leader - first) * step % seats, opponents[leader], 0.0
    for pile in PILES_IN[deal.live]:
        stuck += ahead.lacks(_SUITS[_suit_of(deal, pile)] | EIGHTS)
    second = (first + step) % seats
    return [
        *race,
        fewest,
        min(runner_up, 30),
        cards // (seats - 1),
        knocked,
        until_leader,
        max(0, 9 - fewest) if until_leader < (me - first) * step % seats else 0,
        _chance(1.0 - ahead.absent[JOKER]),
        int(20.0 * stuck),
        0 if second == me else max(0, 16 - sizes[second]),
        _chance(1.0 - opponents[second].lacks(_TWOS)),
        max(0, 16 - sizes[(me - step) % seats]),
        max(0, 16 - sizes[(me + step) % seats]),
        max(0, 16 - sizes[me - 1]) if deal.rules.hands_pass else 0,
    ]
