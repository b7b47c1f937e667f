"""Makes names safe to show, by Unicode's properties, and leaves real names as they were typed."""

from functools import lru_cache

import regex

_BREAKS = r"[\t\n\v\f\r\x85\p{Zl}\p{Zp}]+"
_AT_THE_ENDS, _WITHIN = regex.compile(rf"^{_BREAKS}|{_BREAKS}\Z"), regex.compile(_BREAKS)
_HIDDEN = regex.compile(
    r"""(?x)
    (   # Invisible characters that spell real names and emoji
        [\p{Join_Control}\p{Variation_Selector}\N{COMBINING GRAPHEME JOINER}]
      | \N{WAVING BLACK FLAG} [\U000E0020-\U000E007E]{1,7} \N{CANCEL TAG}
      | (?<=\p{Script=Mongolian}) \N{MONGOLIAN VOWEL SEPARATOR}
      | (?<=\p{Line_Break=SA}) \N{ZERO WIDTH SPACE} (?=\p{Line_Break=SA})
    )
    | [\p{Cc}\p{Cs}\p{Default_Ignorable_Code_Point}\p{Noncharacter_Code_Point}\uFFF9-\uFFFB]
    """
)
_PILED_MARKS = regex.compile(r"(\p{M}{8})\p{M}+")
"""No script stacks more, and a taller pile covers the lines around it."""
_VISIBLE = regex.compile(
    r"[^\p{White_Space}\p{Default_Ignorable_Code_Point}\p{Cf}\p{M}"
    r"\N{BRAILLE PATTERN BLANK}\N{MUSICAL SYMBOL NULL NOTEHEAD}\N{OBJECT REPLACEMENT CHARACTER}]"
)
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}\p{Bidi_Class=AN}]")


def safe_name(name: str | None) -> str | None:
    """The name on one line, with no control or direction mark. `None` if it shows nothing."""
    if name is None or (name.isascii() and name.isprintable()):
        return name if name and name.strip() else None
    return _cleaned(name) if len(name) <= 256 else _cleaned.__wrapped__(name)


@lru_cache(maxsize=4096)  # every read of a match asks
def _cleaned(name: str) -> str | None:
    name = _WITHIN.sub(" ", _AT_THE_ENDS.sub("", name))
    name = _PILED_MARKS.sub(r"\1", _HIDDEN.sub(r"\1", name))
    return name if _VISIBLE.search(name) else None


def isolated(name: str) -> str:
    """The name as a sentence can hold it, without its direction turning the other words round."""
    if name.isascii() or not _RIGHT_TO_LEFT.search(name):
        return name
    return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}"
