"""Text without its accents, for comparing titles, names and headers."""

import unicodedata

_ACCENTS = [chr(code) for code in range(0x10000) if unicodedata.combining(chr(code))]
# Letters that have no accent to drop, as the databases that keep to ASCII spell them.
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_CAPITALS = {old.upper(): new.upper() for old, new in _PLAIN.items()}
_TABLE = str.maketrans(dict.fromkeys(_ACCENTS, "") | _PLAIN | _CAPITALS)
_PIECE = 500


def unaccented(text: str) -> str:
    # In pieces, because the time of decomposing grows with the square of a run of accents.
    pieces = (text[start : start + _PIECE] for start in range(0, len(text), _PIECE))
    return "".join(unicodedata.normalize("NFKD", piece) for piece in pieces).translate(_TABLE)
