"""A table in a spreadsheet or a CSV file, as people save them."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import charset_normalizer

from oca_assets.core.errors import InputError, first_line

MAX_UNPACKED_BYTES = 1 << 30
_HEADER_WITHIN_ROWS = 50

Cells = list[str]


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[str, str]  # by column name; an empty cell is ""
    has_unnamed_cells: bool


@dataclass(frozen=True)
class Sheet:
    path: Path
    name: str | None  # None in a CSV file
    columns: dict[str, int]  # each name's position, from 0
    rows: list[Row]

    def place(self, row: Row, column: str) -> str:
        return _place(self.name, row.number, self.columns[column]) + f" ({column})"


def snake_case(text: str) -> str:
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)
    )
    return re.sub(r"[\W_]+", "_", letters.casefold()).strip("_")


def read_sheet(
    path: Path, required: Collection[str], column_name: Callable[[str], str] = snake_case
) -> Sheet:
    """The one sheet that has a header row with the `required` columns."""
    try:
        grids = _xlsx_grids(path) if zipfile.is_zipfile(path) else _csv_grids(path)
        found = [
            sheet
            for name, grid in grids
            if (sheet := _find_table(path, name, grid, required, column_name))
        ]
    except OSError as error:
        raise InputError(path, error.strerror) from None
    if not found:
        raise InputError(
            path,
            f"no header row with the columns {' and '.join(required)} in the first "
            f"{_HEADER_WITHIN_ROWS} rows of any sheet",
        )
    filled = [sheet for sheet in found if sheet.rows]
    if len(filled) > 1:
        names = " and ".join(repr(sheet.name) for sheet in filled)
        raise InputError(path, f"the sheets {names} each hold such a table; keep one, or join them")
    return (filled or found)[0]


def _place(sheet: str | None, row: int, column: int) -> str:
    from openpyxl.utils import get_column_letter

    where = f"row {row}, column {get_column_letter(column + 1)}"
    return f"sheet {sheet!r}, {where}" if sheet else where


def _find_table(
    path: Path,
    name: str | None,
    grid: Iterator[Cells],
    required: Collection[str],
    column_name: Callable[[str], str],
) -> Sheet | None:
    numbered = enumerate(grid, 1)
    for number, header in numbered:
        names = [column_name(cell) for cell in header]
        if set(required) <= set(names):
            break
        if number == _HEADER_WITHIN_ROWS:
            return None
    else:
        return None
    columns: dict[str, int] = {}
    for position, column in enumerate(names):
        if column in columns:
            other = header[columns[column]]
            cause = f"{header[position]!r} and {other!r} are the same column; keep one"
            raise InputError(path, f"{_place(name, number, position)}: {cause}")
        if column:
            columns[column] = position
    rows = [
        Row(
            number,
            {column: cells[at] if at < len(cells) else "" for column, at in columns.items()},
            has_unnamed_cells=any(cells[len(header) :]),
        )
        for number, cells in numbered
        if any(cells) and cells != header  # joined files repeat their header
    ]
    return Sheet(path, name, columns, rows)


def _csv_grids(path: Path) -> Iterator[tuple[None, Iterator[Cells]]]:
    """The file under each delimiter. Only the right one gives a header with the columns."""
    if path.stat().st_size > MAX_UNPACKED_BYTES:
        raise InputError(path, f"is over the limit of {MAX_UNPACKED_BYTES >> 20} MiB")
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError(path, "is a damaged, protected or old (.xls) workbook; save it as .xlsx")
    # The encodings that spreadsheets save in.
    text = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0, preemptive_behaviour=False
    ).best()
    if text is None:
        raise InputError(path, "is not text; save it as xlsx or as CSV UTF-8")
    for delimiter in ",;\t":
        yield None, _csv_rows(path, str(text), delimiter)


def _csv_rows(path: Path, text: str, delimiter: str) -> Iterator[Cells]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            # An unclosed quote takes the following rows into its cell, and they would vanish.
            if any(cell.count(delimiter) >= len(cells) > 1 and "\n" in cell for cell in cells):
                raise csv.Error("a quote is not closed")
            yield [_cell_text(cell) for cell in cells]
    except csv.Error as error:
        raise InputError(path, f"at or before line {reader.line_num}: {error}") from None


def _xlsx_grids(path: Path) -> Iterator[tuple[str, Iterator[Cells]]]:
    import openpyxl

    with zipfile.ZipFile(path) as archive:
        if sum(item.file_size for item in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(path, f"unpacks to over the limit of {MAX_UNPACKED_BYTES >> 20} MiB")
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about styles
            grids = []
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs misstate them
                rows = [[_cell_text(value) for value in row] for row in sheet.values]
                grids.append((sheet.title, iter(rows)))
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise InputError(path, f"is not a readable xlsx workbook ({first_line(error)})") from None
    return iter(grids)


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    # What looks the same in a cell is the same: a no-break space, a line break, a combining accent.
    text = "" if value is None else unicodedata.normalize("NFC", str(value))
    return re.sub(r"[\s\0\u200b\ufeff]+", " ", text).strip()
