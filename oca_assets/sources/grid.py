"""The cells of one sheet, before anything is known of its table."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

MAX_UNPACKED_BYTES = 1 << 30
UNSAVED_FORMULA = "\0"  # no cell's text has this character

# By position, from 0. Those that the file does not hold are left out, so a far-off cell is cheap.
Cells = dict[int, str]


@dataclass(frozen=True)
class MergedRange:
    rows: range
    positions: range


@dataclass(frozen=True)
class Grid:
    name: str | None  # None in a CSV file
    rows: Iterable[tuple[int, Cells]]  # each with its number
    merged: Sequence[MergedRange] = ()


def cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    # What looks the same in a cell is the same: a no-break space, a line break, a combining accent.
    text = "" if value is None else unicodedata.normalize("NFC", str(value))
    return re.sub(r"[\s\0\u200b\ufeff]+", " ", text).strip()
