"""Encodes actions and observations as numbers, in the fixed order of docs/training.md."""

from deathdeck.bits import has_bit
from deathdeck.cards import RANK_OF, SUIT_OF
from deathdeck.games.piles.layout import KNOCKED, MISSED
from deathdeck.games.piles.lookups import PLAYS, TAKES
from deathdeck.games.piles.state import PilesDeal
from deathdeck.moves import DRAW, KNOCK, LAY_DOWN, PASS


def actions(piles: int) -> list[int]:
    moves: list[int] = []
    for pile in range(piles):
        moves += [TAKES[pile], *(play for plays in PLAYS[pile] for play in plays)]
    return [*moves, DRAW, KNOCK, PASS, LAY_DOWN]


def observe(deal: PilesDeal, me: int) -> list[int]:
    played = [0] * 53
    for cards in deal.piles:
        for card in cards:
            played[card] += 1
    seen = deal.counts[me] + played
    for pile, cards in enumerate(deal.piles):
        top, live = [0] * 17, int(has_bit(deal.live, pile))
        if live:
            top[RANK_OF[cards[-1]]] = 1
            top[13 + (deal.suits[pile] if deal.suits[pile] >= 0 else SUIT_OF[cards[-1]])] = 1
        seen += top
        seen += [live, int(has_bit(deal.open, pile)), int(deal.cover == pile), deal.penalties[pile]]
        seen.append(int(deal.penalty_from[pile] == me))
    for step in range(deal.seats):
        seat = (me + step) % deal.seats
        knock = deal.knocks[seat]
        seen += [
            deal.sizes[seat],
            int(deal.turn == seat),
            int(knock == KNOCKED),
            int(knock == MISSED),
        ]
    seen += [len(deal.stock), int(deal.direction < 0), deal.skip % deal.seats, deal.idle_turns]
    return seen
