"""Writes docs/rules.md from the rule book that the API serves."""

import textwrap

from deathdeck.games import GAMES
from deathdeck.rulebook import RULES
from tests.support.servers import ROOT

PAGE = ROOT / "docs/rules.md"
OPENING = """\
<!-- Made from engine/deathdeck/rulebook.py by `make contract`. -->
# The rules

| Game | Original name | Seats | Rules |
|---|---|---|---|
{games}

Death Joker comes from Jokers of Death by José Luis Adrião, and Life after Death from Angel, both
among the invented games at pagat.com. We play the Serbian and Russian rules, which differ.

A **Ruling** is our own decision, where those rules are silent or contradict themselves. The options
and limits are ours too. Every refused move names one of these rule ids.
"""
PARTS = {"G": "All games", "D": "Death Joker", "T": "Triple Death", "L": "Life after Death"}


def page():
    rows = []
    for game in GAMES.values():
        seats = " to ".join(map(str, sorted({game.min_seats, game.max_seats})))
        letters = ", ".join(game.rule_letters)
        rows.append(f"| {game.name} | {game.original_name} | {seats} | {letters} |")
    blocks = [OPENING.format(games="\n".join(rows)).rstrip()]
    for letter, title in PARTS.items():
        blocks.append(f"## {title}")
        for rule in (rule for rule in RULES if rule.id[0] == letter):
            blocks += [f"### {rule.id} {rule.title}", textwrap.fill(rule.text, 100)]
            if rule.ruling:
                blocks.append(textwrap.fill(f"**Ruling:** {rule.ruling}", 100))
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
