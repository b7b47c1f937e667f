"""How to play a game of this family."""

from deathdeck.games.tricks.score import ANGEL, COMBINATIONS, DEVIL, STARTING_MARKS, VALUES
from deathdeck.guide import Tip
from deathdeck.phrases import phrase


def tips(target: int) -> list[Tip]:
    goal = phrase(
        "Take the most points in tricks. Everyone plays one card of any suit, and draws another. "
        "The highest card takes the trick, or the first of equal ones."
    )
    values = phrase("A trick is worth its cards: an Ace is 1, and the rest are their number.")
    angel = phrase(
        "The Angel is worth {value} and beats every card. In a combination it is wild.",
        value=VALUES[ANGEL],
    )
    devil = phrase("The Devil is worth {value}, and never takes a trick.", value=VALUES[DEVIL])
    bonuses = phrase(
        "One or two pairs in a trick add {pair}. Three of a kind, a run of four or four of one "
        "suit add {flush}. Four of a kind or a run in one suit add {four_of_a_kind}.",
        **{name: bonus for name, _, bonus in COMBINATIONS},
    )
    score = phrase(
        "Everyone starts with {marks} marks. The most points in a deal win a mark, and the fewest "
        "lose one. The first to reach {target} wins.",
        marks=STARTING_MARKS,
        target=target,
    )
    return [
        Tip("goal", "L4", goal),
        Tip("values", "L1", values),
        Tip("angel", "L5", angel, ("QH",)),
        Tip("devil", "L1", devil, ("JS",)),
        Tip("bonuses", "L7", bonuses),
        Tip("score", "L8", score),
    ]
