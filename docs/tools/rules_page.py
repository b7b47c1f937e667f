"""Writes docs/rules.md from the rule book that the API serves."""

import textwrap
from pathlib import Path

from deathdeck.games import GAMES
from deathdeck.rulebook import ALL_GAMES

PAGE = Path(__file__).parents[1] / "rules.md"
OPENING = """\
<!-- Made from the engine's rulebook.py files by `make contract`. -->
# The rules

| Game | Original name | Seats | Rules |
|---|---|---|---|
{games}

Death Joker comes from Jokers of Death by José Luis Adrião, and Life after Death from Angel, both
among the invented games at pagat.com. We play the Serbian and Russian rules, which differ.

A **Ruling** is our own decision, where those rules are silent or contradict themselves. The
options, the limits and the house rules are ours too. A house rule is off unless it is set. Every
refused move names one of these rule ids.
"""


def options_of(rule) -> set[str]:
    return {one.name for game in GAMES.values() for one in game.options if one.rule == rule.id}


def page() -> str:
    rows = []
    for game in GAMES.values():
        seats = " to ".join(map(str, sorted({game.min_seats, game.max_seats})))
        letters = ", ".join(chapter.rules[0].id[0] for chapter in game.rulebook)
        rows.append(f"| {game.name} | {game.original_name} | {seats} | {letters} |")
    blocks = [OPENING.format(games="\n".join(rows)).rstrip()]
    chapters = dict.fromkeys(chapter for game in GAMES.values() for chapter in game.rulebook)
    in_order = sorted(chapters, key=lambda one: (one is not ALL_GAMES, one.rules[0].id[0] == "H"))
    for chapter in in_order:
        blocks.append(f"## {chapter.title}")
        for rule in chapter.rules:
            blocks += [f"### {rule.id} {rule.title}", textwrap.fill(rule.text, 100)]
            if rule.ruling:
                blocks.append(textwrap.fill(f"**Ruling:** {rule.ruling}", 100))
            blocks += [f"The API's option for this is `{name}`." for name in options_of(rule)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
