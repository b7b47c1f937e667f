"""The rules of Death Joker and Triple Death, as players read them."""

from deathdeck.rulebook import Chapter, Rule

DEATH_JOKER_RULES = Chapter(
    "Death Joker",
    Rule(
        "D1",
        "Pack",
        "The pack is two or more decks of 52 cards, and always exactly two Jokers.",
        "Two or three seats use 2 decks, four or five use 3, and six to eight use 4. A table "
        "may choose 2 to 8, as long as that is enough to deal.",
    ),
    Rule(
        "D2",
        "Deal",
        "Everyone gets twenty cards, and the rest are the stock. Three cards are turned up to "
        "start three piles.",
        "A starting card has no effect, so an Eight counts as its printed suit. A Joker that is "
        "turned up goes back into the stock at a random place, and another card is turned.",
    ),
    Rule(
        "D3",
        "Turn",
        "On your turn, play one card on every live pile, in any order. It must match the top card "
        "in suit or in rank. The piles that you have not served yet are open.",
    ),
    Rule(
        "D4",
        "Drawing",
        "If you can play on an open pile, you must. If you cannot, draw until you get a card that "
        "you can play, which counts as one move, and go on.",
    ),
    Rule(
        "D5",
        "Empty stock",
        "The stock is never refilled. If you can neither play nor draw, you pass.",
        "Play wherever you can first, and pass only the rest of your turn. When every seat in a "
        "row has passed without playing a card, the deal is blocked, and is scored.",
    ),
    Rule(
        "D6",
        "Penalties",
        "A Two or the 4♠ puts a penalty on its pile. While any pile has one, the next seat spends "
        "its whole turn answering each such pile once, in any order, and plays nowhere else. "
        "Answer with a card (D7, D8, D9), or take the penalty from the stock, which clears it. "
        "You may take even if you hold an answer. Each pile has its own penalty, and Twos and "
        "Fours never mix. Once the penalty is cleared, the top card is an ordinary one.",
        "If the stock is short, you take what it has and the rest is forgiven.",
    ),
    Rule(
        "D7",
        "Two",
        "A Two carries a penalty of 2. Any Two answers it and adds 2 more for the next seat: 2, "
        "4, 6 and so on.",
    ),
    Rule(
        "D8",
        "Four of spades",
        "The 4♠ carries a penalty of 4. Another 4♠ answers it and raises it to 16. The other "
        "Fours are ordinary cards.",
        "A penalty of 16 must be taken or met with a Joker. A third 4♠ does not answer it.",
    ),
    Rule(
        "D9",
        "Joker",
        "A Joker goes only on a 4♠ whose penalty stands, and never on one that you played "
        "yourself. It kills the pile: nobody plays there again in this deal. If the penalty was "
        "16, you still take 4 cards. Only one pile can be killed in a deal, so the other Joker "
        "stays in its hand.",
    ),
    Rule(
        "D10",
        "Eight",
        "An Eight goes on any pile that has no penalty, and you name a suit. That pile then takes "
        "only the named suit or another Eight.",
    ),
    Rule(
        "D11",
        "Ten",
        "When you play a Ten, you may reverse the direction of play or leave it as it is.",
    ),
    Rule(
        "D12",
        "Jack and King",
        "You must cover your Jack or King at once, before you play anywhere else, and draw (D4) "
        "if you cannot. A card of the same suit or an Eight covers it. A Jack or King used as a "
        "cover needs a cover too.",
        "The same rank covers as well, and a cover has its usual effect. If you hold no cover and "
        "the stock is empty, the card stays bare and the pile counts as served, with no further "
        "move.",
    ),
    Rule(
        "D13",
        "Ace",
        "Each Ace skips one seat. A penalty falls on the first seat that is not skipped, even if "
        "that is the seat that made it.",
        "Aces and Tens act in the order played. Imagine a marker on your seat. Each Ace moves it "
        "one seat in the direction of that moment, and when your turn ends it moves once more, to "
        "whoever plays next. So an Ace followed by a reversing Ten gives you another turn, and "
        "with two seats two Aces skip each seat once.",
    ),
    Rule(
        "D14",
        "Knocking",
        "When you are left with one or two cards, you must knock. If you then have to draw, you "
        "owe every open pile again.",
        "Once you have served every pile, or are stuck under D5, with so few cards and no knock, "
        "you choose once between knocking and passing. Either ends your turn, so nobody has to "
        "race a bot. Passing is a missed knock, which lasts until the end of your next turn. A "
        "knock lasts until you receive a card from the stock, and then you may knock again. A "
        "table may choose how few cards are needed, from 1 to 4.",
    ),
    Rule(
        "D15",
        "Going out",
        "If you have knocked, you go out as you play your last card, whatever piles are open, and "
        "the deal ends at once. Without a knock you must serve every open pile, drawing if your "
        "hand is empty.",
        "If you end any turn with no cards and no knock, you go out, having knocked in passing. "
        "But after a missed knock you stay in, with an empty hand. Nobody takes a penalty for a "
        "last card. A last Jack or King still needs its cover.",
    ),
    Rule(
        "D16",
        "Both Jokers",
        "If you hold two Jokers, you may lay your cards down at any moment, on your turn or not. "
        "The deal ends, and every hand is scored, yours too.",
    ),
    Rule(
        "D17",
        "Score",
        "Everyone adds up the cards left in their hand. A Joker is 50, a Two is 20, a Jack, Queen "
        "or King is 10, and any other card is its number.",
        "An Ace is 1.",
    ),
    Rule(
        "D18",
        "End",
        "The match ends after the deal in which someone's total reaches 105, or the table's own "
        "target. The lowest total wins.",
    ),
)

TRIPLE_DEATH_RULES = Chapter(
    "Triple Death",
    Rule(
        "T1",
        "Pack",
        "Triple Death is Death Joker for four seats, with four decks, four Jokers and five piles. "
        "These numbers and those of T2 take the place of Death Joker's.",
    ),
    Rule(
        "T2",
        "Kills",
        "Up to three piles can be killed in a deal.",
        "Any two Jokers let you lay down under D16.",
    ),
    Rule(
        "T3",
        "Three of diamonds",
        "When a 3♦ is played, everyone hands all their cards to the seat on their right.",
        "That is the next seat by number, whatever the direction of play. It happens at once, and "
        "your turn goes on with the new hand. Every knock, made or missed, is forgotten.",
    ),
    Rule(
        "T4",
        "All Aces",
        "When every live pile shows an Ace, all the other cards on the table are shuffled into "
        "the stock, and the Aces start the piles again.",
        "This is checked after every card played, a Joker too. Hands are not touched. The cards "
        "of dead piles also go into the stock, and those piles stay dead.",
    ),
)

HOUSE_RULES = Chapter(
    "House rules of the Joker games",
    Rule(
        "H1",
        "Hand size",
        "A table may deal from 3 to 30 cards each, in place of twenty. Death "
        "Joker may then be played with one deck.",
        "The decks must be enough for the hands and the piles, without counting the Jokers.",
    ),
    Rule(
        "H2",
        "Piles",
        "A table may play Death Joker with from 2 to 5 piles, in place of three. "
        "One pile can still be killed.",
    ),
    Rule(
        "H3",
        "Refill",
        "A table may refill the stock. When you are to get a card and the stock "
        "is empty, the cards under the top of each live pile are shuffled to make a new one, and "
        "you go on drawing or taking. The stock then counts as empty only if that gives no card.",
    ),
    Rule(
        "H4",
        "Card points",
        "A table may set its own points, from 0 to 1,000, for an Ace, for a Two, for a Jack, Queen "
        "or King, and for a Joker.",
    ),
)
