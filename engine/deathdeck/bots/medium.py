"""Rules of thumb that judge one move at a time, from the view alone."""

from random import Random

from deathdeck.bots.interface import Budget
from deathdeck.cards import CARDS
from deathdeck.piles.score import COSTS
from deathdeck.reading import Json
from deathdeck.tricks.score import SEATS, VALUES, combination

_TYPICAL_COST = 8


def medium(view: Json, events: list[Json], random: Random, budget: Budget) -> Json:
    moves: list[Json] = view["you"]["legal_moves"]
    if len(moves) == 1:
        return moves[0]
    merit = _pile_merit if view["table"]["kind"] == "piles" else _trick_merit
    return max(moves, key=lambda move: merit(view, move) + random.random() / 100)


def _pile_merit(view: Json, move: Json) -> float:
    """Shed dear cards and as many as possible, attack, and keep Eights for when nothing fits."""
    if move["type"] == "lay_down":
        return 1000 if _clearly_ahead(view) else -1000
    if move["type"] != "play":
        return 0 if move["type"] == "knock" else -100
    card = move["card"]
    rest = view["you"]["hand"].copy()
    rest.remove(card)
    rank, suit = card[0], move.get("suit", card[1])
    same_suit = sum(other[1] == suit for other in rest)
    if rank == "8":
        return same_suit / 2 - 30
    merit = COSTS[CARDS[card]] + same_suit / 2
    if rank in "JK":
        covered = any(other[0] in (rank, "8") or other[1] == suit for other in rest)
        merit += 20 if covered else -50
    elif card == "4S" or (rank == "A" and len(view["seats"]) == 2):
        merit += 12
    return merit


def _clearly_ahead(view: Json) -> bool:
    you = view["you"]
    fewest = min(seat["hand_count"] for seat in view["seats"] if seat["seat"] != you["seat"])
    return bool(sum(COSTS[CARDS[card]] for card in you["hand"]) < _TYPICAL_COST * fewest)


def _trick_merit(view: Json, move: Json) -> float:
    """Take rich tricks with the cheapest card that is likely to, and give nothing to the rest."""
    card = CARDS[move["card"]]
    value = VALUES[card]
    if move["type"] == "discard":
        return -value
    played = [CARDS[play["card"]] for play in view["table"]["trick"]]
    trick = [*played, card]
    to_come = SEATS - len(trick)
    points = sum(VALUES[each] for each in trick) + 5 * to_come
    if to_come:
        points += 20 * (len(trick) - len({VALUES[each] for each in trick}))
    else:
        points += combination(trick)[1]
    beaten = any(VALUES[each] >= value for each in played)
    chance = 0.0 if beaten else min(1.0, value / 11) ** (2 * to_come)
    return points * (chance - (1 - chance) / 3) - value * value / 8
