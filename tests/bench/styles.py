"""Rules of thumb to try `hard` against: `deathdeck arena hard tests.bench.styles:shedder`.

None of them took part in fitting the networks, but `racer` and `hoarder` helped to choose the
shares of styles that `hard` expects in Life after Death. They use only the public view.
"""

from collections import Counter

COSTS = {"A": 1, "2": 20, "T": 10, "J": 10, "Q": 10, "K": 10, "X": 50}
TRICK_VALUES = {"A": 1, "T": 10, "J": 0, "Q": 15}


def cost(card):
    return COSTS.get(card[0]) or int(card[0])


def value(card):
    return TRICK_VALUES[card[0]] if card[0] in TRICK_VALUES else int(card[0])


def style(pile_merit, trick_merit):
    """A bot that always knocks, never lays down, and otherwise plays its card of most merit."""

    def bot(view, events, random, budget):
        moves, hand = view["you"]["legal_moves"], view["you"]["hand"]
        if moves[0]["type"] == "discard":
            return min(moves, key=lambda move: value(move["card"]))
        plays = [move for move in moves if move["type"] == "play"]
        if not plays:
            return moves[0]
        random.shuffle(plays)
        if view["table"]["kind"] == "piles":
            return max(plays, key=lambda move: pile_merit(view, hand, move))
        trick = [value(play["card"]) for play in view["table"]["trick"]]
        return max(plays, key=lambda move: trick_merit(trick, value(move["card"])))

    return bot


def suit_length(hand, move):
    return Counter(card[1] for card in hand)[move.get("suit", move["card"][1])]


def has_cover(hand, card):
    return sum(other[0] in (card[0], "8") or other[1] == card[1] for other in hand) > 1


def shed_points(view, hand, move):
    card = move["card"]
    if card[0] == "8":
        return suit_length(hand, move) - 40
    if card[0] in "JK":
        return 25 if has_cover(hand, card) else -60
    return cost(card) + suit_length(hand, move) / 10


def keep_the_turn(view, hand, move):
    """One Ace or one penalty a turn: either costs the next seat its turn, and two add nothing."""
    card, table = move["card"], view["table"]
    struck = table["skip"] or any(pile["penalty"] for pile in table["piles"])
    if card[0] in "A2" or card == "4S":
        return -10 if struck else 40
    return shed_points(view, hand, move)


def save_the_best(view, hand, move):
    """Plays from its long suits, and keeps its attacks until a rival is near the end."""
    card, me = move["card"], view["you"]["seat"]
    danger = min(seat["hand_count"] for seat in view["seats"] if seat["seat"] != me) < 8
    if card[0] == "2" or card == "4S":
        return 50 if danger or len(hand) < 7 else -5
    if card[0] in "8JKX":
        return shed_points(view, hand, move)
    return 2 * suit_length(hand, move) + cost(card) / 3


def play_the_odds(trick, mine):
    """The lowest card that tops the trick and is high enough for its place, or else the lowest."""
    enough = mine >= (10, 9, 7, 0)[len(trick)]
    return 100 - mine if enough and mine > max(trick, default=-1) else -mine


def fight_for_the_pot(trick, mine):
    """Leads its highest card, and follows with it only when the trick so far is worth having."""
    rich = not trick or sum(trick) >= 8 or len(set(trick)) < len(trick)
    if len(trick) == 3 and mine > max(trick):
        return 100 - mine
    return 100 + mine if rich and mine > max(trick, default=-1) else -mine


def wait_for_a_bonus(trick, mine):
    """Spends high cards only late in a trick or on a pair, and makes no pair for another seat."""
    paired, tops = len(set(trick)) < len(trick), mine > max(trick, default=-1)
    if tops and len(trick) == 3:
        return 100 - mine
    if tops and mine >= 8 and (paired or len(trick) == 2):
        return 50 + mine
    return -mine - 20 * (mine in trick)


shedder = style(shed_points, play_the_odds)
racer = style(keep_the_turn, fight_for_the_pot)
hoarder = style(save_the_best, wait_for_a_bonus)
