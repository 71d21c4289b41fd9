"""A table as a workbook, with its dictionary."""

from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from oca_assets.core.database import Relation
from oca_assets.core.progress import log
from oca_assets.schema.columns import Column

ROWS_ON_A_SHEET = 1_048_575  # Excel's limit, less the header
_CELL_LIMIT = 32_767  # Excel's, in UTF-16 units
_PIECE = 16_000  # characters that fit in a cell even if each takes two units
_LONG_TEXT = "long text"
_CREATED = datetime(2000, 1, 1)  # fixed, so that equal rows give an equal file


def write_xlsx(
    rows: Relation, columns: Sequence[Column], path: Path, rows_on_a_sheet: int = ROWS_ON_A_SHEET
) -> None:
    book = _Book(path)
    sheet = book.add_sheet(path.stem[:26], rows.columns)
    for number, values in enumerate(rows.iter_rows()):
        page, line = divmod(number, rows_on_a_sheet)
        if page and not line:
            sheet = book.add_sheet(f"{path.stem[:26]} {page + 1}", rows.columns)
        book.write_row(sheet, line + 1, values)

    sheet = book.add_sheet("dictionary", ("column", "type", "meaning"))
    sheet.set_column(0, 0, 50)
    sheet.set_column(2, 2, 110)
    for line, column in enumerate(columns, 1):
        book.write_row(sheet, line, (column.name, column.type, column.meaning))
    book.close()


class _Book:
    def __init__(self, path: Path) -> None:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": str(path.parent)}
        self._name = path.name
        self._workbook = xlsxwriter.Workbook(path, options)
        self._workbook.set_properties({"created": _CREATED})
        self._bold = self._workbook.add_format({"bold": True})
        self._day = self._workbook.add_format({"num_format": "yyyy-mm-dd"})
        self._pieces: list[tuple[str, str, int, str]] = []

    def add_sheet(self, name: str, header: Sequence[str]) -> Worksheet:
        sheet = self._workbook.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for position, title in enumerate(header):
            sheet.set_column(position, position, max(12, len(title) + 2))
            self._write_text(sheet, 0, position, title, self._bold)
        return sheet

    def write_row(self, sheet: Worksheet, line: int, values: Sequence[Any]) -> None:
        for position, value in enumerate(values):
            # Each by its type: the generic `write` would make formulas and links of text.
            if isinstance(value, str | list):
                text = value if isinstance(value, str) else ";".join(map(str, value))
                self._write_text(sheet, line, position, text)
            elif isinstance(value, date):
                sheet.write_datetime(line, position, value, self._day)
            elif value is not None:
                sheet.write_number(line, position, value)

    def _write_text(
        self, sheet: Worksheet, line: int, position: int, text: str, *style: object
    ) -> None:
        if len(text) > _PIECE and len(text.encode("utf-16-le")) > 2 * _CELL_LIMIT:
            cell = xl_rowcol_to_cell(line, position)
            self._pieces += [
                (sheet.name, cell, part, text[start : start + _PIECE])
                for part, start in enumerate(range(0, len(text), _PIECE), 1)
            ]
            text = f"[Cut. The whole text is on the sheet '{_LONG_TEXT}'.] {text[:_PIECE]}"
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own markup. In pieces, it is escaped.
            sheet.write_rich_string(line, position, text[0], text[1], text[2:], *style)
        else:
            sheet.write_string(line, position, text, *style)

    def close(self) -> None:
        if self._pieces:
            log.warning(f"{self._name}: text too long for a cell is on the sheet '{_LONG_TEXT}'")
            sheet = self.add_sheet(_LONG_TEXT, ("sheet", "cell", "part", "text"))
            for line, piece in enumerate(self._pieces, 1):
                self.write_row(sheet, line, piece)
        try:
            self._workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
