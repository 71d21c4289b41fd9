"""The sheets of an xlsx workbook, as cells."""

import re
import warnings
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from oca_assets.core.errors import InputError, first_line
from oca_assets.sources.grid import (
    MAX_UNPACKED_BYTES,
    UNSAVED_FORMULA,
    Cells,
    Grid,
    MergedRange,
    cell_text,
)


def xlsx_grids(path: Path) -> list[Grid]:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(item.file_size for item in archive.infolist())
            if size <= MAX_UNPACKED_BYTES:
                return _grids(path, _was_never_calculated(archive))
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise InputError(path, f"is not a readable xlsx workbook ({first_line(error)})") from None
    raise InputError(path, f"unpacks to over the limit of {MAX_UNPACKED_BYTES >> 20} MiB")


def _was_never_calculated(archive: zipfile.ZipFile) -> bool:
    """Programs that cannot calculate ask the spreadsheet to, and some save 0 for each formula."""
    return "xl/workbook.xml" in archive.namelist() and bool(
        re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml"))
    )


def _grids(path: Path, zero_is_unsaved: bool) -> list[Grid]:
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about styles
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        return [_grid(workbook, sheet, zero_is_unsaved) for sheet in workbook.worksheets]


def _grid(workbook: Any, sheet: Any, zero_is_unsaved: bool) -> Grid:
    """From openpyxl's parser. Its public readers make an object for every empty or merged cell,
    and give a formula with no saved value as an empty cell.
    """
    shared_text = cache(cell_text)  # a workbook stores a text once, however many cells show it

    @cache
    def is_percent(style: int) -> bool:
        return "%" in re.sub(
            r'"[^"]*"|\\.', "", ReadOnlyCell(sheet, 1, 1, 0, "n", style).number_format
        )

    class Parser(WorkSheetParser):
        def parse_cell(self, element: Any) -> Any:
            cell = super().parse_cell(element)
            value, kind = cell["value"], element.get("t")
            # Only a formula whose result is text can have an empty one.
            has_no_value = value is None and kind != "str"
            is_stand_in = zero_is_unsaved and value == 0 and kind != "b"
            if (has_no_value or is_stand_in) and element.find(FORMULA_TAG) is not None:
                return cell["column"] - 1, UNSAVED_FORMULA
            if (
                kind in (None, "n")
                and isinstance(value, int | float)
                and is_percent(cell["style_id"])
            ):
                value = f"{100 * value:.12g}%"  # as it is shown, and as a CSV file has it
            return cell["column"] - 1, (shared_text if kind == "s" else cell_text)(value)

    with sheet._get_source() as source:
        parser: Any = Parser(
            source,
            sheet._shared_strings,
            data_only=True,
            epoch=workbook.epoch,
            date_formats=workbook._date_formats,
            timedelta_formats=workbook._timedelta_formats,
        )
        rows: list[tuple[int, Cells]] = []
        for number, cells in parser.parse():
            if filled := {position: text for position, text in cells if text}:
                rows.append((number, filled))
    merged = [
        MergedRange(range(area.min_row, area.max_row + 1), range(area.min_col - 1, area.max_col))
        for area in (parser.merged_cells.mergeCell if parser.merged_cells else ())
    ]
    return Grid(sheet.title, rows, merged)
