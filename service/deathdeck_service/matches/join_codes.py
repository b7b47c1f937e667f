"""Join codes: making them, reading any code as people paste it, and finding their match."""

import re
from urllib.parse import unquote

from deathdeck.spelling import visible_letters
from deathdeck_service.language import N_
from deathdeck_service.matches.tokens import random_letters
from deathdeck_service.problems import Problem
from deathdeck_service.store.keyspace import BUCKETS

# Codes are shown in capitals, so these are the Cyrillic and Greek capitals that look like ours.
_LOOK_ALIKES = str.maketrans("АВСЕНЈКМРЅТХУЗΑΒΕΖΗΚΜΝΡΤΥΧ".lower(), "abcehjkmpstxy3abezhkmnptyx")


def new_join_code(match_id: str) -> str:
    return (match_id[0] + random_letters(7)).upper()


def read_code(pasted: str, kind: str, length: int, advice: str) -> str:
    """Returns the code in lower case. In a link, it is a parameter or the path's last part."""
    text = unquote(pasted)
    in_a_link = rf"[#?&](?:{kind}|{kind}_code|code)=([^&\s]*)|://\S*/([^/?#\s]+)"
    if found := re.findall(in_a_link, text, re.IGNORECASE):
        text = "".join(found[-1])
    code = "".join(filter(str.isalnum, visible_letters(text))).translate(_LOOK_ALIKES)
    if not re.fullmatch(f"[{BUCKETS}]{{{length}}}", code):
        raise Problem("not_found", advice)
    return code


def read_join_code(pasted: str) -> str:
    advice = N_(
        "A join code has eight letters and digits, such as K7MQ2XB9. It never has 0, 1, I, L or O."
    )
    return read_code(pasted, "join", 8, advice)
