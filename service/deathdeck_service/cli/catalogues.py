"""Every sentence that has a translation, and the catalogues that hold them.

`python -m deathdeck_service.cli.catalogues` adds the new sentences to each catalogue, for you to
translate, and drops those that are no longer used.
"""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

import deathdeck
from deathdeck.games import GAMES, REFUSALS
from deathdeck_service.language import LANGUAGES
from deathdeck_service.models.events import EVENT_TYPES

FOLDER = Path(__file__).parents[1] / "language"
TRANSLATED = [code for code in LANGUAGES if code != "en"]


def english() -> Catalog:
    """Collect every English sentence, from the games, the event types and marks in the code."""
    template = Catalog()
    for game in GAMES.values():
        template.add(game.name, auto_comments=["A game's name"])
        for option in game.options:
            titles = [*option.choices.values(), *(part.title for part in option.parts)]
            for label in (option.title, option.about, *titles):
                template.add(label, auto_comments=[f"The option {option.name}"])
    chapters = dict.fromkeys(chapter for game in GAMES.values() for chapter in game.rulebook)
    for rule in (rule for chapter in chapters for rule in chapter.rules):
        for part in ("title", "text", "ruling"):
            if sentence := getattr(rule, part):
                template.add(sentence, auto_comments=[f"{rule.id} {part}"])
    for reason, (_, sentence) in REFUSALS.items():
        template.add(sentence, auto_comments=[reason])
    for kind in EVENT_TYPES.values():
        for message in kind.sentences:
            template.add(
                (message.text, message.plural) if message.plural else message.text,
                auto_comments=[kind.name],
            )
        for words in kind.words.values():
            for word in words.values():
                template.add(word, auto_comments=[kind.name])
    marks = {"N_": None, "phrase": None, "gettext": None, "ngettext": (1, 2)}
    for package in (Path(deathdeck.__file__).parent, FOLDER.parent):
        for _, _, marked, _, _ in extract_from_dir(package, keywords=marks):
            template.add(marked)
    return template


def read(language: str) -> Catalog:
    with (FOLDER / f"{language}.po").open("rb") as source:
        return read_po(source, abort_invalid=True)


def write(language: str, catalogue: Catalog) -> None:
    """Save a catalogue under its old header, which Babel would fill with placeholders."""
    path = FOLDER / f"{language}.po"
    header = path.read_bytes().partition(b"\n\n")[0]
    with path.open("wb") as target:
        target.write(header + b"\n\n")
        write_po(target, catalogue, width=100, omit_header=True, ignore_obsolete=True)


if __name__ == "__main__":
    for language in TRANSLATED:
        catalogue = read(language)
        catalogue.update(english(), no_fuzzy_matching=True)
        write(language, catalogue)
