"""Every sentence that has a translation, and the catalogues that hold them.

`python -m tests.language.catalogues` adds the new sentences to each catalogue, for you to
translate, and drops those that are no longer used.
"""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

import deathdeck_service.language
from deathdeck.games import GAMES
from deathdeck.refusals import REFUSALS
from deathdeck.rulebook import RULES

FOLDER = Path(deathdeck_service.language.__file__).parent
TRANSLATED = [code for code in deathdeck_service.language.LANGUAGES if code != "en"]


def english():
    """The engine's sentences come from its tables; the service marks its own."""
    template = Catalog()
    for game in GAMES.values():
        template.add(game.name, auto_comments=["A game's name"])
    for rule in RULES:
        for part in ("title", "text", "ruling"):
            if sentence := getattr(rule, part):
                template.add(sentence, auto_comments=[f"{rule.id} {part}"])
    for reason, (_, sentence) in REFUSALS.items():
        template.add(sentence, auto_comments=[reason])
    marks = {"N_": None, "gettext": None, "ngettext": (1, 2)}
    for _, _, sentence, _, _ in extract_from_dir(FOLDER.parent, keywords=marks):
        template.add(sentence)
    return template


def read(language):
    with (FOLDER / f"{language}.po").open("rb") as source:
        return read_po(source, abort_invalid=True)


def write(language, catalogue):
    """The header is kept as it is, since Babel would fill it with dates and placeholders."""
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
