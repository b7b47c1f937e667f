"""A position as the numbers that the network judges. Only what one seat knows goes in.

The weights were fitted to these lists, so any change here needs them to be fitted again.
"""

from typing import Final

from deathdeck.bots.piles.beliefs import Rival
from deathdeck.cards import ACE, BITS, EIGHT, JACK, JOKER, KING, RANK_MASKS, TEN, TWO
from deathdeck.games.piles.lookups import PILES_IN
from deathdeck.games.piles.rules import EIGHTS, FOUR_OF_SPADES, MATCHES, THREE_OF_DIAMONDS
from deathdeck.games.piles.state import KNOCKED, PilesDeal

HAND_FEATURES: Final = 28
_PERCENT: Final = 100.0
_COURTS: Final[int] = RANK_MASKS[JACK] | RANK_MASKS[KING]
_COURT_CARDS: Final[list[int]] = [card for card in range(52) if BITS[card] & _COURTS]
_TWOS: Final[int] = RANK_MASKS[TWO]
_ACES: Final[int] = RANK_MASKS[ACE]
_ATTACKS: Final[int] = _TWOS | BITS[FOUR_OF_SPADES]
_NO_EIGHTS: Final[int] = (1 << 52) - 1 ^ EIGHTS
_BITS: Final[list[int]] = BITS
_MATCHES: Final[list[int]] = MATCHES


def hand_features(counts: list[int], held: int, costs: list[float]) -> list[int]:
    ranks, suits = [0] * 13, [0] * 4
    jokers = counts[JOKER]
    size, cost, uncovered, lonely = jokers, jokers * costs[JOKER], 0, 0
    plain = held & _NO_EIGHTS
    rest = held & ~_BITS[JOKER]
    while rest:
        card = rest.bit_length() - 1
        bit, copies, rank = _BITS[card], counts[card], card % 13
        rest ^= bit
        size += copies
        cost += copies * costs[card]
        ranks[rank] += copies
        if rank != EIGHT:
            suits[card // 13] += copies
            if copies == 1 and plain & _MATCHES[card] == bit:
                lonely += 1
                if bit & _COURTS:
                    uncovered += 1
    suits.sort()
    points = int(cost)
    eights, courts = ranks[EIGHT], ranks[JACK] + ranks[KING]
    missing_suits, missing_ranks = suits.count(0), ranks.count(0) + min(eights, 1)
    return [
        size,
        min(size, 12),
        min(size, 6),
        min(size, 3),
        min(size - courts, 4),
        points,
        min(points, 50),
        min(jokers, 1),
        jokers // 2,
        eights,
        min(eights, 1),
        min(size - courts - eights, 3),
        courts,
        uncovered,
        lonely,
        ranks[ACE],
        ranks[TWO],
        min(ranks[TWO], 1),
        ranks[TEN],
        counts[FOUR_OF_SPADES],
        counts[THREE_OF_DIAMONDS],
        min(suits[0], 3),
        min(suits[1], 4),
        suits[3],
        missing_suits,
        missing_ranks,
        missing_suits * missing_ranks,
        min(size - courts - eights - ranks[ACE] - ranks[TWO], 8),
    ]


def table_features(deal: PilesDeal, me: int, rivals: list[Rival], unseen: list[int]) -> list[int]:
    stock, counts = len(deal.stock) + deal.spare_cards(), deal.counts[me]
    return [
        *_fit_features(deal, me),
        *_rival_features(deal, me, rivals),
        stock,
        min(stock, 20),
        min(stock, 4),
        len(PILES_IN[deal.live]),
        min(deal.kills_left(), 1),
        int(deal.knocks[me] == KNOCKED),
        deal.idle_turns,
        deal.seats,
        unseen[JOKER],
        unseen[FOUR_OF_SPADES],
        unseen[THREE_OF_DIAMONDS],
        unseen[TWO] + unseen[TWO + 13] + unseen[TWO + 26] + unseen[TWO + 39],
        unseen[FOUR_OF_SPADES] if counts[JOKER] and deal.kills_left() else 0,
        *_pace_features(deal, me, rivals),
    ]


def _pace_features(deal: PilesDeal, me: int, rivals: list[Rival]) -> list[int]:
    """A turn sheds a card a pile, so what counts is whole turns and what they leave over."""
    sizes, counts, seats = deal.sizes, deal.counts[me], deal.seats
    piles, limit = len(PILES_IN[deal.live]), deal.rules.knock_limit
    left = sizes[me] - (len(PILES_IN[deal.open]) if deal.turn == me else 0)
    plain = left
    for card in _COURT_CARDS:
        plain -= counts[card]
    plain = max(0, plain)
    follower = (me + deal.direction) % seats
    theirs, rival = sizes[follower], rivals[follower]
    swap = deal.rules.hands_pass and counts[THREE_OF_DIAMONDS] > 0
    return [
        min(-(-plain // piles), 4),
        int(plain <= piles),
        int(0 < plain < 12 and plain % piles == 0),
        int(plain < 12 and plain % piles > limit),
        int(left <= limit),
        int(limit < left < piles),
        int(left == piles),
        min(-(-theirs // piles), 4),
        int(theirs <= piles),
        int(limit < theirs < piles),
        int(not deal.stock and not deal.spare_cards()),
        int(_PERCENT * rival.lacks(_ACES)),
        int(_PERCENT * rival.absent[FOUR_OF_SPADES]) if counts[JOKER] else 0,
        min(sizes[me - 1], 20),
        min(sizes[me - 2], 20),
        max(-8, min(15, sizes[me] - sizes[me - 1])) if swap else 0,
        max(0, 8 - sizes[me - 1]) if swap else 0,
    ]


def _fit_features(deal: PilesDeal, me: int) -> list[int]:
    """How the hand suits the piles that it owes now, and the others as they stand."""
    held, owed = deal.held[me], deal.open if deal.turn == me else 0
    to_serve = none_now = one_now = now = due = unanswered = 0
    none_later = one_later = choice_later = later = 0
    for pile in PILES_IN[deal.live]:
        penalty = deal.penalties[pile]
        accepts = _MATCHES[deal.piles[pile][-1]] if penalty else deal.accepts[pile]
        cards = held & accepts & _NO_EIGHTS
        if owed >> pile & 1 and not penalty:
            to_serve += 1
            now |= cards
            if not cards:
                none_now += 1
            elif not cards & cards - 1:
                one_now += 1
            continue
        if owed >> pile & 1:
            due += penalty
            if not held & deal.accepts[pile]:
                unanswered += penalty
        later |= cards
        choice_later += min(cards.bit_count(), 4)
        if not cards:
            none_later += 1
        elif not cards & cards - 1:
            one_later += 1
    covering = deal.cover >= 0
    playable = held & deal.accepts[deal.cover] if covering else now | held & EIGHTS
    eights = (held & EIGHTS).bit_count()
    return [
        int(deal.turn == me),
        to_serve,
        none_now,
        one_now,
        max(0, max(none_now, to_serve - now.bit_count()) - eights),
        int(covering),
        int(covering and not playable & _NO_EIGHTS),
        int(to_serve > 0 and not playable),
        int(to_serve > 0 and not playable and (covering or to_serve == 1)),
        int(now & _ACES != 0),
        int(now & _ATTACKS != 0),
        int(now & _COURTS != 0),
        due,
        unanswered,
        none_later,
        one_later,
        choice_later,
        max(0, max(none_later, len(PILES_IN[deal.live & ~owed]) - later.bit_count()) - eights),
        int(later & _ACES != 0),
        int(later & _ATTACKS != 0),
        int(later & _COURTS != 0),
        min((held & _NO_EIGHTS & ~now & ~later).bit_count(), 4),
    ]


def _rival_features(deal: PilesDeal, me: int, rivals: list[Rival]) -> list[int]:
    """What awaits the next seat, and how near the others are to going out."""
    seats, sizes, step = deal.seats, deal.sizes, deal.direction
    mine = deal.turn == me
    first = (me + deal.skip + step) % seats if mine else deal.turn
    wait = (me - first) * step % seats
    victim = first if wait else (me + step) % seats
    rival = rivals[victim]

    penalty = attacked = fours = 0
    stuck, served, taken, returned, killed = 0.0, 1.0, 1.0, 0.0, 0.0
    for pile in PILES_IN[deal.live & ~deal.open if mine else deal.live]:
        lacking = rival.lacks(deal.accepts[pile])
        if deal.penalties[pile]:
            attacked += 1
            penalty += min(deal.penalties[pile], len(deal.stock) + deal.spare_cards())
            taken *= lacking
            if deal.piles[pile][-1] == FOUR_OF_SPADES:
                fours += 1
                killed = 1.0 - rival.absent[JOKER] if deal.kills_left() else 0.0
                returned += 4.0 * (1.0 - rival.absent[FOUR_OF_SPADES])
            else:
                returned += 1.0 - lacking
        else:
            stuck += lacking
            served *= 1.0 - lacking
    on_me = attacked and not wait
    if not wait:
        attacked, stuck, served, killed = 0, 0.0, 0.0, 0.0

    leader, fewest, cards, knocked, least_points = victim, 999, 0, 0, 9999.0
    for seat in range(seats):
        if seat != me:
            cards += sizes[seat]
            knocked += deal.knocks[seat] == KNOCKED
            least_points = min(least_points, rivals[seat].points)
            if sizes[seat] < fewest:
                leader, fewest = seat, sizes[seat]
    until_leader = (leader - first) * step % seats
    near = max(0, 8 - sizes[victim])
    after, before = (victim + step) % seats, (me - step) % seats
    return [
        wait,
        int(not wait),
        penalty if on_me else 0,
        min(attacked, 1),
        attacked,
        penalty if attacked else 0,
        fours,
        int(_PERCENT * taken) if attacked else 0,
        int(_PERCENT * returned) if attacked else 0,
        int(_PERCENT * killed),
        near if attacked else 0,
        0 if attacked else int(_PERCENT * stuck),
        0 if attacked else int(_PERCENT * served),
        0 if attacked else int(10.0 * served * near),
        min(sizes[victim], 25),
        near,
        int(deal.knocks[victim] == KNOCKED),
        int(_PERCENT * rival.absent[JOKER]),
        int(_PERCENT * rival.lacks(_TWOS)),
        int(_PERCENT * rival.lacks(EIGHTS)),
        0 if after == me else max(0, 8 - sizes[after]),
        max(0, 8 - sizes[before]),
        fewest,
        min(fewest, 12),
        min(fewest, 4),
        cards // (seats - 1),
        knocked,
        int(least_points),
        min(int(least_points), 60),
        int(_PERCENT * rivals[leader].absent[JOKER]),
        max(0, 8 - fewest) if until_leader < wait else 0,
        max(0, 8 - fewest) * until_leader,
        int(step > 0),
    ]
