"""English for players that keeps its template, so that the service can translate it."""

from collections.abc import Mapping


class Phrase(str):
    template: str
    facts: Mapping[str, object]


def phrase(template: str, **facts: object) -> Phrase:
    made = Phrase(template.format_map(facts))
    made.template, made.facts = template, facts
    return made
