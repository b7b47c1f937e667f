"""A ready sentence for each event. It is made after redaction, and names only face-up cards."""

from gettext import NullTranslations

from deathdeck.cards import SUIT_SIGNS, SUITS
from deathdeck.reading import Json
from deathdeck_service.language import N_, catalogue

_PLAIN = {
    "match_created": N_("The match is set up."),
    "seat_joined": N_("{name} joins the match."),
    "seat_left": N_("{name} leaves the match."),
    "bot_seated": N_("A bot takes seat {seat}."),
    "token_replaced": N_(
        "The host issues a new token for this seat, and so could see its hand: {name}."
    ),
    "timed_out": N_("{name} runs out of time, and a bot plays the turn."),
    "match_abandoned": N_("The host ends the match early."),
    "rematch_started": N_("A rematch begins."),
    "deal_started": N_("{name} deals. This is deal {deal}."),
    "turned_up": N_("{card} starts pile {pile}."),
    "discarded": N_("{name} discards {card}."),
    "turn_started": N_("{name} is on turn."),
    "skipped": N_("{name} is skipped."),
    "reversed": N_("{name} reverses the direction of play."),
    "pile_killed": N_("{name} kills pile {pile}."),
    "left_bare": N_("{name} has no cover, so pile {pile} stays bare."),
    "knocked": N_("{name} knocks."),
    "knock_missed": N_("{name} does not knock."),
    "passed": N_("{name} passes."),
    "laid_down": N_("{name} shows two Jokers and stops the deal."),
    "went_out": N_("{name} goes out."),
    "hands_passed": N_("Every hand passes to the right."),
    "judgement_day": N_("Judgement Day!"),
}
_COMBINATIONS = {
    "four_of_a_kind": N_("Four of a kind"),
    "straight_flush": N_("A run of four in one suit"),
    "three_of_a_kind": N_("Three of a kind"),
    "straight": N_("A run of four"),
    "flush": N_("Four of one suit"),
    "two_pairs": N_("Two pairs"),
    "pair": N_("A pair"),
}


def narrate(events: list[Json], names: list[str | None], language: str) -> list[Json]:
    """Copies of the events, each with its `text`. People count seats and piles from 1."""
    words = catalogue(language)
    return [{**event, "text": _sentence(event, names, words)} for event in events]


def _sentence(event: Json, names: list[str | None], words: NullTranslations) -> str:
    facts = event.copy()
    if event["seat"] is not None:
        # One who joins or leaves is named by the event: the seat may be another's by now.
        facts["name"] = _name(event["seat"], event.get("name", names[event["seat"]]), words)
        facts["seat"] += 1
    if "pile" in event:
        facts["pile"] += 1
    if "card" in event:
        facts["card"] = _card(event["card"], words)
    if "suit" in event:
        facts["suit"] = _sign(event["suit"])
    if "winners" in event:
        facts["names"] = ", ".join(_name(seat, names[seat], words) for seat in event["winners"])
    if event.get("combination"):
        facts["combination"] = words.gettext(_COMBINATIONS[event["combination"]])
    return _template(event, words).format_map(facts)


def _name(seat: int, name: str | None, words: NullTranslations) -> str:
    return name if name and name.strip() else words.gettext("Player {seat}").format(seat=seat + 1)


def _sign(suit: str) -> str:
    return SUIT_SIGNS[SUITS.index(suit)]


def _card(card: str, words: NullTranslations) -> str:
    if card == "XX":
        return words.gettext("a Joker")
    return card[0].replace("T", "10") + _sign(card[1])


def _template(event: Json, words: NullTranslations) -> str:
    gettext, ngettext, count = words.gettext, words.ngettext, event.get("count", 0)
    match event["type"]:
        case "played" if "suit" in event:
            return gettext("{name} plays {card} on pile {pile} and names {suit}.")
        case "played" if "pile" in event:
            return gettext("{name} plays {card} on pile {pile}.")
        case "played":
            return gettext("{name} plays {card}.")
        case "dealt" | "hand_received":
            return ngettext("{name} gets {count} card.", "{name} gets {count} cards.", count)
        case "drew":
            return ngettext("{name} draws {count} card.", "{name} draws {count} cards.", count)
        case "took":
            return ngettext(
                "{name} takes {count} penalty card.", "{name} takes {count} penalty cards.", count
            )
        case "penalty_raised":
            return ngettext(
                "The penalty on pile {pile} is {penalty} card.",
                "The penalty on pile {pile} is {penalty} cards.",
                event["penalty"],
            )
        case "stock_refilled":
            return ngettext(
                "Aces everywhere: {count} card is shuffled into the stock.",
                "Aces everywhere: {count} cards are shuffled into the stock.",
                count,
            )
        case "trick_won" if event["combination"]:
            return ngettext(
                "{combination}! {name} takes the trick for {points} point.",
                "{combination}! {name} takes the trick for {points} points.",
                event["points"],
            )
        case "trick_won":
            return ngettext(
                "{name} takes the trick for {points} point.",
                "{name} takes the trick for {points} points.",
                event["points"],
            )
        case "deal_ended" if event["result"]["reason"] == "blocked":
            return gettext("Nobody can go on, so the deal is scored.")
        case "deal_ended":
            return gettext("The deal is over.")
        case "match_ended" if len(event["winners"]) > 1:
            return gettext("{names} share the win.")
        case "match_ended":
            return gettext("{names} wins the match.")
        case kind:
            return gettext(_PLAIN[kind])
