"""Normalizes text that people type or paste."""

import unicodedata

_FULL_WIDTH = {0xFEE0 + code: code for code in range(0x21, 0x7F)}
_EMOJI_STYLES = "\ufe0e\ufe0f"


def visible_letters(text: str) -> str:
    """Lower the case, drop spaces and invisible characters, and replace full-width forms."""
    plain = unicodedata.normalize("NFC", text).translate(_FULL_WIDTH).lower()
    return "".join(letter for letter in plain if not _is_blank(letter))


def _is_blank(letter: str) -> bool:
    return letter.isspace() or letter in _EMOJI_STYLES or unicodedata.category(letter) == "Cf"
