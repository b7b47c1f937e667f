"""A ready sentence for each event. It is made after redaction, and names only face-up cards."""

from collections.abc import Iterable, Mapping, Sequence
from gettext import NullTranslations
from typing import Any, cast

from deathdeck.cards import SUIT_SIGNS, SUITS
from deathdeck.events import AnyEvent, EventType
from deathdeck.phrases import Phrase
from deathdeck_service.language import catalogue, translate


def narrate(
    events: Iterable[AnyEvent],
    types: Mapping[str, EventType],
    names: Sequence[str | None],
    language: str,
) -> list[AnyEvent]:
    """Copy the events, and give each its `text`."""
    words = catalogue(language)
    names = [translate(name, language) if isinstance(name, Phrase) else name for name in names]
    narrated = [{**e, "text": _sentence(e, types[e["type"]], names, words)} for e in events]
    return cast(list[AnyEvent], narrated)


def _sentence(
    event: Mapping[str, Any], kind: EventType, names: Sequence[str | None], words: NullTranslations
) -> str:
    facts = _facts(event, names, words)
    for field, english in kind.words.items():
        if facts.get(field) in english:
            facts[field] = words.gettext(english[str(facts[field])])
    sentence = next(one for one in kind.sentences if one.when(event))
    if sentence.plural:
        count = facts[sentence.counts]
        assert isinstance(count, int)
        return words.ngettext(sentence.text, sentence.plural, count).format_map(facts)
    return words.gettext(sentence.text).format_map(facts)


def _facts(
    event: Mapping[str, Any], names: Sequence[str | None], words: NullTranslations
) -> dict[str, object]:
    """People count seats and piles from 1."""
    facts = dict(event)
    if (seat := event["seat"]) is not None:
        # One who joins or leaves is named by the event: the seat may be another's by now.
        now = names[seat] if seat < len(names) else None  # it may have been dropped
        facts["name"] = _name(seat, event.get("name", now), words)
        facts["seat"] = seat + 1
    if "pile" in event:
        facts["pile"] = event["pile"] + 1
    if "card" in event:
        facts["card"] = _card(event["card"], words)
    if "suit" in event:
        facts["suit"] = _sign(event["suit"])
    if "winners" in event:
        facts["names"] = ", ".join(_name(seat, names[seat], words) for seat in event["winners"])
    return facts


def _name(seat: int, name: str | None, words: NullTranslations) -> str:
    return name if name and name.strip() else words.gettext("Player {seat}").format(seat=seat + 1)


def _sign(suit: str) -> str:
    return SUIT_SIGNS[SUITS.index(suit)]


def _card(card: str, words: NullTranslations) -> str:
    if card == "XX":
        return words.gettext("a Joker")
    return card[0].replace("T", "10") + _sign(card[1])
