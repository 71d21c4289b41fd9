"""A table in a spreadsheet or a CSV file, as people save them."""

import re
import zipfile
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.sources.accents import unaccented
from oca_assets.sources.csv_grid import csv_grids
from oca_assets.sources.grid import MAX_UNPACKED_BYTES, UNSAVED_FORMULA, Cells, Grid, MergedRange

MAX_COLUMNS = 500
MAX_MERGED_CELLS = 2_000_000
_HEADER_WITHIN_ROWS = 50
Names = dict[int, str]  # of columns, by position


class NamedCells(dict[str, str]):
    """A row's cells by column name. An empty one reads as "", and is not kept."""

    __slots__ = ()

    def __missing__(self, column: str) -> str:
        return ""


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: NamedCells
    has_unnamed_cells: bool


@dataclass(frozen=True)
class Sheet:
    path: Path
    name: str | None  # None in a CSV file
    columns: dict[str, int]  # each name's position, from 0
    rows: list[Row]
    headings: dict[str, str]  # each name as the file has it

    def address(self, row: Row, column: str) -> str:
        return _address(self.name, row.number, self.columns[column]) + f" ({column})"


@dataclass(frozen=True)
class _Header:
    number: int
    cells: Cells
    names: Names


def snake_case(text: str) -> str:
    return re.sub(r"[\W_]+", "_", unaccented(text).casefold()).strip("_")


class NoHeaderError(InputError):
    pass


def read_sheet(
    path: Path, required: Collection[str], column_name: Callable[[str], str] = snake_case
) -> Sheet:
    """The one sheet that has a header row with the `required` columns."""

    def as_header(cells: Cells) -> Names:
        names = {at: name for at, cell in cells.items() if cell and (name := column_name(cell))}
        return names if set(required) <= set(names.values()) else {}

    wanted = "the columns" if len(required) > 1 else "a column named"
    return read_table(path, as_header, f"{wanted} {' and '.join(required)}")


def read_table(path: Path, as_header: Callable[[Cells], Names], wanted: str) -> Sheet:
    """`as_header` names the columns of a row that can be the header, and no others."""
    headed, unreadable = [], []
    for grid in _grids(path):
        rows = iter(grid.rows)
        try:
            if header := _find_header(rows, as_header):
                headed.append((grid, header, rows))
        except InputError as error:  # under the wrong delimiter, sound quotes can look unclosed
            unreadable.append(error)
    if not headed and unreadable:
        raise unreadable[0]
    if not headed:
        where = f"in the first {_HEADER_WITHIN_ROWS} rows of any sheet"
        raise NoHeaderError(path, f"no header row with {wanted} {where}")
    if headed[0][0].name is None:  # a header of one column is found under every delimiter
        headed = [max(reversed(headed), key=lambda each: len(each[1].names))]
    found = [_table(path, *each) for each in headed]
    filled = [sheet for sheet in found if sheet.rows]
    if len(filled) > 1:
        names = " and ".join(repr(sheet.name) for sheet in filled)
        raise InputError(path, f"the sheets {names} each hold such a table; keep one, or join them")
    return (filled or found)[0]


def read_lines(path: Path) -> list[tuple[int, list[str]]]:
    """A file without a header: the number and the filled cells of each row that has any."""
    grids = list(_grids(path))
    # A text file's last grid is split at tabs only, so that a typed line stays whole.
    sheets = [
        [(n, texts) for n, cells in grid.rows if (texts := list(filter(None, cells.values())))]
        for grid in (grids[-1:] if grids[0].name is None else grids)
    ]
    if len(filled := list(filter(None, sheets))) > 1:
        raise InputError(path, "has several sheets, and no header that tells which holds the list")
    return filled[0] if filled else []


def _grids(path: Path) -> Iterator[Grid]:
    try:
        if zipfile.is_zipfile(path):
            from oca_assets.sources.xlsx_grid import xlsx_grids  # openpyxl is slow to import

            yield from xlsx_grids(path)
        else:
            yield from csv_grids(path)
    except OSError as error:
        raise InputError(path, error.strerror) from None


def _address(sheet: str | None, row: int, position: int) -> str:
    from openpyxl.utils import get_column_letter

    where = f"row {row}, column {get_column_letter(position + 1)}"
    return f"sheet {sheet!r}, {where}" if sheet else where


def _find_header(
    rows: Iterator[tuple[int, Cells]], as_header: Callable[[Cells], Names]
) -> _Header | None:
    for number, cells in rows:
        if number > _HEADER_WITHIN_ROWS:
            break
        if names := as_header(cells):
            return _Header(number, cells, names)
    return None


def _table(path: Path, grid: Grid, header: _Header, below: Iterable[tuple[int, Cells]]) -> Sheet:
    if len(header.names) > MAX_COLUMNS:
        raise InputError(path, f"has {len(header.names):,} columns; the limit is {MAX_COLUMNS}")
    columns: dict[str, int] = {}
    for position, column in header.names.items():
        if columns.setdefault(column, position) != position:
            both = f"{header.cells[position]!r} and {header.cells[columns[column]]!r}"
            address = _address(grid.name, header.number, position)
            raise InputError(path, f"{address}: {both} are the same column; keep one")

    names, last = header.names, max(header.cells)
    rows = [
        Row(
            number,
            NamedCells((names[at], text) for at, text in cells.items() if text and at in names),
            has_unnamed_cells=any(text for at, text in cells.items() if at > last),
        )
        for number, cells in below
        if any(cells.values()) and cells != header.cells  # joined files repeat their header
    ]
    sheet = Sheet(path, grid.name, columns, rows, {n: header.cells[at] for at, n in names.items()})
    _spread_merged_cells(sheet, names, grid.merged)
    _refuse_unsaved_formulas(sheet, header)
    # A workbook stores a text once, so its cells can hold far more than its size.
    if sum(len(text) for row in rows for text in row.cells.values()) > MAX_UNPACKED_BYTES:
        raise InputError(path, f"its cells hold over {MAX_UNPACKED_BYTES >> 20} MiB of text")
    return sheet


def _spread_merged_cells(sheet: Sheet, names: Names, merged: Iterable[MergedRange]) -> None:
    """A merged cell is stored in its first row and column, and holds for all that it covers."""
    numbers, positions = [row.number for row in sheet.rows], sorted(names)
    spread = 0
    for area in merged:
        rows = sheet.rows[_within(numbers, area.rows)]
        columns = [names[at] for at in positions[_within(positions, area.positions)]]
        spread += len(rows) * max(1, len(columns))
        if spread > MAX_MERGED_CELLS:
            raise InputError(sheet.path, f"has over {MAX_MERGED_CELLS:,} merged cells")
        if rows and rows[0].number == area.rows.start and area.positions.start in names:
            text = rows[0].cells[columns[0]]
            for row in rows:
                row.cells.update(dict.fromkeys(columns, text))


def _within(ordered: list[int], span: range) -> slice:
    return slice(bisect_left(ordered, span.start), bisect_left(ordered, span.stop))


def _refuse_unsaved_formulas(sheet: Sheet, header: _Header) -> None:
    in_header = (
        _address(sheet.name, header.number, at)
        for at, text in header.cells.items()
        if text == UNSAVED_FORMULA
    )
    in_rows = (
        sheet.address(row, column)
        for row in sheet.rows
        for column, text in row.cells.items()
        if text == UNSAVED_FORMULA
    )
    if address := next(chain(in_header, in_rows), None):
        raise InputError(
            sheet.path,
            f"{address}: the formula has no saved value; recalculate the workbook in a spreadsheet "
            "and save it, or type the value",
        )
