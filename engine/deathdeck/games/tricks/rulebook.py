"""The rules of Life after Death, as players read them."""

from deathdeck.rulebook import Chapter, Rule

LIFE_AFTER_DEATH_RULES = Chapter(
    "Life after Death",
    Rule(
        "L1",
        "Pack",
        "The pack has 42 cards: Ace to Ten in four suits, the J♠, called the Devil, and the Q♥, "
        "called the Angel. The Devil is worth 0, an Ace 1, Two to Ten their number, and the Angel "
        "15.",
    ),
    Rule(
        "L2",
        "Deal",
        "Everyone gets five cards, and the other 22 are the stock.",
    ),
    Rule(
        "L3",
        "First lead",
        "Everyone discards one card face up, and those cards leave the deal. The lowest leads, "
        "but the Devil and the Angel do not count. You look at your hand only afterwards, so the "
        "discard is blind.",
        "The deal makes the discards, with each seat's fifth card, starting after the dealer. Of "
        "equal cards, the first discarded leads. A table may agree instead that you see "
        "your five cards and choose, in turn.",
    ),
    Rule(
        "L4",
        "Trick",
        "Each seat in turn plays any card; you need not follow suit. Draw a card straight after "
        "playing, while the stock lasts. The highest value takes the trick and leads the next.",
        "Of equal values, the first played wins.",
    ),
    Rule(
        "L5",
        "Angel",
        "Playing the Angel announces Judgement Day, which has no other effect. In a combination "
        "the Angel stands for whichever card from Ace to Ten pays best, and it is still worth 15.",
    ),
    Rule(
        "L6",
        "Last cards",
        "All the cards are played.",
        "The 38 cards make nine tricks and leave two. The two seats that hold them play a last "
        "trick of two cards, which has no bonus. The winner of the ninth trick leads it, or else "
        "the next seat that has a card.",
    ),
    Rule(
        "L7",
        "Points",
        "A trick is worth the values of its cards, plus a bonus. Four of a kind, or a run of four "
        "in one suit, pays 100. Three of a kind, a run of four, or four of one suit pays 50. Two "
        "pairs, or one pair, pays 20. So 3♣ 4♥ 4♦ J♠ is 31, 4♠ 5♦ 6♠ 7♥ is 72, 2♠ 4♠ 6♠ Q♥ is 77, "
        "and 7♥ 7♦ 7♠ 7♣ is 128.",
        "Only the best bonus counts, whatever the order of play; of equal bonuses, the one listed "
        "first is named. The Russian rules pay 20 for two pairs in their table and 20 for one "
        "pair in an example, so both pay 20. They call the third example a run, but only four of "
        "one suit gives 77. The Ace is low. The Devil counts as a spade, and is in no run.",
    ),
    Rule(
        "L8",
        "Marks",
        "Everyone starts the match with 5 marks. After each deal, the seat with the most points "
        "gains a mark and the seat with the fewest loses one.",
        "Every tied seat gains or loses, but if all four tie, nothing changes. Marks may fall "
        "below zero, and nobody drops out.",
    ),
    Rule(
        "L9",
        "End",
        "The first seat to reach 10 marks, or the table's own target, wins.",
    ),
)

HOUSE_RULES = Chapter(
    "House rules of Life after Death",
    Rule(
        "H5",
        "Bonuses",
        "A table may set its own bonus, from 0 to 1,000, for any combination. The "
        "best-paying one that a trick holds counts, and the Angel stands for whatever pays best.",
        "A combination holds every smaller one, so four of a kind is also two pairs. One that "
        "pays nothing is not named.",
    ),
)
