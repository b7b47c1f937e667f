"""Finds an operator's blocked words in a name, whatever their case or look-alike letters."""

import json
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import regex
from confusable_homoglyphs.confusables import confusables_data  # type: ignore[import-untyped]

_LONG = 6
"""A shorter word is part of too many ordinary names, so it must be a whole word of the name."""
_DIGITS_AS_LETTERS = str.maketrans("013457@$!", "oieastasi")
_UNSEEN = regex.compile(r"[\p{M}\p{Default_Ignorable_Code_Point}]")
_WORD, _CAPITALISED = regex.compile(r"\p{L}+"), regex.compile(r"\p{Lu}\p{Ll}+|\p{Ll}+|\p{Lu}+")
_SPELLED_OUT = regex.compile(r"(?<!\p{L})\p{L}(?:\P{L}+\p{L})+(?!\p{L})")
_NO_SPACES = regex.compile(r"[\p{Line_Break=ID}\p{Line_Break=SA}]{2}")
"""Scripts that do not separate their words."""


def _plain(text: str) -> str:
    return _UNSEEN.sub("", unicodedata.normalize("NFKD", text))


def _skeleton(text: str) -> str:
    """Replaces each letter by the one that Unicode's confusables (UTS 39) give for it."""
    found = [(letter, confusables_data.get(letter, ())) for letter in text]
    return _plain(
        "".join(
            alike[0]["c"] if len(alike) == 1 and not letter.isascii() else letter
            for letter, alike in found
        )
    )


def _folded(word: str) -> set[str]:
    """In both orders, since a capital can look Latin when its small letter does not."""
    return {_skeleton(word.casefold()).casefold(), _skeleton(_skeleton(word).casefold())}


def _letters(text: str) -> str:
    return "".join(_WORD.findall(text))


class BlockedWords:
    def __init__(self, words: Iterable[str] = ()) -> None:
        self._short, self._long = set[str](), set[str]()
        for word in filter(None, (_letters(_plain(word)) for word in words)):
            anywhere = len(word) >= _LONG or _NO_SPACES.search(word)
            (self._long if anywhere else self._short).update(_folded(word))

    @classmethod
    def read(cls, path: str) -> "BlockedWords":
        """Reads a word a line. Raises `ValueError` if the file is not in Unicode."""
        raw = Path(path).read_bytes()
        lines = raw.decode(json.detect_encoding(raw)).splitlines()
        return cls(line for line in lines if not line.lstrip().startswith("#"))

    def are_in(self, name: str) -> bool:
        plain = _plain(name)
        for text in {plain, plain.translate(_DIGITS_AS_LETTERS), plain.replace("I", "l")}:
            words = _WORD.findall(text) + _CAPITALISED.findall(text)
            words += map(_letters, _SPELLED_OUT.findall(text))
            if any(self._short & _folded(word) for word in words):
                return True
            if any(word in whole for whole in _folded(_letters(text)) for word in self._long):
                return True
        return False
