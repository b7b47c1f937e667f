"""Rules of thumb that score one move at a time, from the view alone."""

from collections import Counter
from random import Random

from deathdeck.bots.piles.view import rules_of, scaled, table_of
from deathdeck.cards import CARDS
from deathdeck.types import Move, SeatView

_TYPICAL_COST = 8
_NEAR_THE_END = 7


def choose(view: SeatView, random: Random) -> Move:
    moves = view["you"]["legal_moves"]
    # The pile with the least choice comes first, before its cards are spent elsewhere.
    choices = Counter(move.get("pile") for move in moves if "suit" not in move)
    return max(
        moves,
        key=lambda move: _score(view, move) - 2 * choices[move.get("pile")] + random.random() / 100,
    )


def _score(view: SeatView, move: Move) -> float:
    """Score a move: shed costly cards and long suits, and keep Eights for when nothing fits."""
    if move["type"] == "lay_down":
        return 1000 if _clearly_ahead(view) else -1000
    if move["type"] != "play":
        return 0 if move["type"] == "knock" else -200
    card, rules = move["card"], rules_of(view)
    rest = view["you"]["hand"].copy()
    rest.remove(card)
    rank, suit = card[0], move.get("suit", card[1])
    same_suit = sum(other[1] == suit for other in rest)
    if rank == "8":
        return same_suit - 50
    score = rules.costs[CARDS[card]] / 2 + same_suit
    if rank in "JK":
        covered = any(other[0] in (rank, "8") or other[1] == suit for other in rest)
        score += 20 if covered else -70
    elif rank in "A2" or card == "4S":
        score += _attack_score(view, rank)
    elif card == "3D" and rules.hands_pass:
        coming = view["seats"][view["you"]["seat"] - 1]["hand_count"]
        score += 40 if coming < len(rest) else -60
    return score


def _attack_score(view: SeatView, rank: str) -> float:
    """An Ace or a penalty costs the next seat its turn. A second one that turn adds little."""
    table = table_of(view)
    if table["skip"] or any(pile["penalty"] for pile in table["piles"]):
        return -15
    if len(view["seats"]) == 2:
        return 10
    # At a larger table it helps the others too, so it waits until somebody nears the end.
    if min(seat["hand_count"] for seat in view["seats"]) >= _NEAR_THE_END:
        return -15
    return 0 if rank == "A" else 10


def _clearly_ahead(view: SeatView) -> bool:
    you = view["you"]
    fewest = min(seat["hand_count"] for seat in view["seats"] if seat["seat"] != you["seat"])
    costs = scaled(rules_of(view).costs)
    return sum(costs[CARDS[card]] for card in you["hand"]) < _TYPICAL_COST * fewest
