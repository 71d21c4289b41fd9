"""What one field of two records says about them."""

import re
import unicodedata
from enum import Enum

_WORD = re.compile(r"[^\W\d_]+|\d+")
_ACCENT = re.compile("[\u0300-\u036f]")
# Letters that have no accent to drop, as the databases that keep to ASCII spell them.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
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
    text = text[:_LONGEST_FIELD]
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_PLAIN)
    return _WORD.findall(text.lower())
