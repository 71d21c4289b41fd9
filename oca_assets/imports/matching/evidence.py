"""What one field of two records says about them."""

import re
from enum import Enum

from oca_assets.sources.accents import unaccented

_WORD = re.compile(r"[^\W\d_]+|\d+")
_LONGEST_FIELD = 1000


class Evidence(Enum):
    AGREES = "agrees"
    DIFFERS = "differs"
    UNKNOWN = "unknown"


AGREES, DIFFERS, UNKNOWN = Evidence


def equality(a: object, b: object) -> Evidence:
    if not a or not b:
        return UNKNOWN
    return AGREES if a == b else DIFFERS


def words(text: str) -> list[str]:
    """In lower case and without accents. A number is a word of its own."""
    return _WORD.findall(unaccented(text[:_LONGEST_FIELD]).casefold())
