"""A CSV file that a person saved or typed, as cells."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.core.text import decode_saved
from oca_assets.sources.grid import MAX_UNPACKED_BYTES, Cells, Grid, cell_text

_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")


def csv_grids(path: Path) -> Iterator[Grid]:
    """The file under each delimiter. Only the right one gives a header with the columns."""
    if path.stat().st_size > MAX_UNPACKED_BYTES:
        raise InputError(path, f"is over the limit of {MAX_UNPACKED_BYTES >> 20} MiB")
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError(path, "is a damaged, protected or old (.xls) workbook; save it as .xlsx")
    text = decode_saved(data)
    if text is None:
        raise InputError(path, "is not text; save it as xlsx or as CSV UTF-8")
    for delimiter in ",;\t":
        yield Grid(None, _rows(path, text, delimiter))


def _rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, Cells]]:
    lines: list[str] = []  # of the row being read

    def noting_lines() -> Iterator[str]:
        # With one more line, a quote that is open in the last row spans lines like any other.
        for line in chain((match[0] for match in _LINE.finditer(text)), ["\n"]):
            lines.append(line)
            yield line

    number, shared_text = 1, lru_cache(4096)(cell_text)  # years and flags repeat
    try:
        for cells in csv.reader(noting_lines(), delimiter=delimiter, skipinitialspace=True):
            if len(lines) > 1:
                _refuse_swallowed_rows(lines, delimiter)
            yield number, dict(enumerate(map(shared_text, cells)))
            lines.clear()
            number += 1
    except csv.Error:
        raise InputError(path, f"row {number}: a quote is not closed") from None


def _refuse_swallowed_rows(lines: list[str], delimiter: str) -> None:
    """A cell may hold a line break, but an unclosed quote takes in rows that would then vanish."""
    # Strictly read, it runs to the end of the file or into a quote that opens another cell.
    (cells,) = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    # Or a stray quote closes it, and the cell holds a row's delimiters. Prose has a space after
    # each of its commas, and so do the rows of some typed files.
    is_typed_with_spaces = f'{delimiter} "' in lines[0] or f"{delimiter} " in lines[0].split('"')[0]
    between_cells = re.compile(delimiter if is_typed_with_spaces else f"{delimiter}(?! )")
    for cell in cells:
        if re.search("[\r\n]", cell) and len(between_cells.findall(cell)) >= len(cells) - 1 > 0:
            raise csv.Error
