"""Writing a workbook in which text stays text, none is lost, and equal cells give an equal file."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any, Self

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.format import Format
from xlsxwriter.utility import xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from oca_assets.core.progress import log

ROWS_ON_A_SHEET = 1_048_575  # Excel's limit, less the header
_CELL_LIMIT = 32_767  # Excel's, in UTF-16 units
_PIECE = 16_000  # characters that fit in a cell even if each takes two units
_LONG_TEXT = "long text"
_LINKS_ON_A_SHEET, _LONGEST_LINK, _LONGEST_CHOICES = 65_530, 2_000, 255  # Excel's limits
_CREATED = datetime(2000, 1, 1)


class Link(str):
    """A text that opens a web page."""

    url: str

    def __new__(cls, text: str, url: str) -> Self:
        link = super().__new__(cls, text)
        link.url = url
        return link


class Book:
    """A sheet's rows must be written from the top down, since only one is kept in memory."""

    def __init__(self, path: Path) -> None:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": str(path.parent)}
        self._name = path.name
        self._workbook = xlsxwriter.Workbook(path, options)
        self._workbook.set_properties({"created": _CREATED})
        self._styles: dict[object, Format] = {}
        self._bold = self.style(bold=True)
        self._day = self.style(num_format="yyyy-mm-dd")
        self._pieces: list[tuple[str, str, int, str]] = []

    def style(self, **properties: object) -> Format:
        key = frozenset(properties.items())
        if key not in self._styles:
            self._styles[key] = self._workbook.add_format(properties)
        return self._styles[key]

    def add_sheet(self, name: str) -> Worksheet:
        return self._workbook.add_worksheet(name)

    def add_table(
        self,
        name: str,
        header: Sequence[str],
        rows: Iterable[Sequence[Any]],
        widths: Mapping[str, int] | None = None,
        fixed_columns: int = 0,
        rows_on_a_sheet: int = ROWS_ON_A_SHEET,
        inputs: Mapping[str, Sequence[str]] | None = None,
    ) -> Worksheet:
        """On a sheet of that name, and on more if the rows need them.

        `inputs` are the columns to type in, each with any values to choose from.
        """
        inputs = inputs or {}
        # As text, or a spreadsheet would make a date of 12345/2.
        styles = [
            self.style(bg_color="#FFF8D6", num_format="@") if c in inputs else None for c in header
        ]

        def start(title: str) -> Worksheet:
            sheet = self.add_sheet(title)
            sheet.freeze_panes(1, fixed_columns)
            sheet.set_landscape()
            sheet.repeat_rows(0)
            for position, column in enumerate(header):
                # The 4 leave room for the filter's button.
                width = (widths or {}).get(column, max(12, len(column) + 4))
                sheet.set_column(position, position, width)
                self.write(sheet, 0, position, column, self._bold)
                choices = list(inputs.get(column, ()))
                if 0 < len(",".join(choices)) <= _LONGEST_CHOICES and '"' not in "".join(choices):
                    offered = {"validate": "list", "source": choices, "show_error": False}
                    sheet.data_validation(1, position, rows_on_a_sheet, position, offered)
            return sheet

        sheet, line = start(name), 0
        for number, values in enumerate(rows):
            if line == rows_on_a_sheet:
                sheet.autofilter(0, 0, line, len(header) - 1)
                sheet, line = start(f"{name} {number // rows_on_a_sheet + 1}"), 0
            line += 1
            for position, value in enumerate(values):
                self.write(sheet, line, position, value, styles[position])
        sheet.autofilter(0, 0, line, len(header) - 1)
        return sheet

    def write(
        self, sheet: Worksheet, line: int, position: int, value: Any, style: Format | None = None
    ) -> None:
        # Each by its type: the generic `write` would make formulas and links of text.
        if isinstance(value, Link) and _can_link(sheet, value.url):
            sheet.write_url(line, position, value.url, style, str(value))
        elif isinstance(value, str | list):
            text = value if isinstance(value, str) else ";".join(map(str, value))
            self._write_text(sheet, line, position, text, style)
        elif isinstance(value, date):
            sheet.write_datetime(line, position, value, style or self._day)
        elif value is not None:
            sheet.write_number(line, position, value, style)
        elif style:
            sheet.write_blank(line, position, None, style)

    def _write_text(
        self, sheet: Worksheet, line: int, position: int, text: str, style: Format | None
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
            pieces = (text[0], text[1], text[2:])
            sheet.write_rich_string(line, position, *pieces, *([style] if style else []))
        else:
            sheet.write_string(line, position, text, style)

    def close(self) -> None:
        if self._pieces:
            log.warning(f"{self._name}: text too long for a cell is on the sheet '{_LONG_TEXT}'")
            self.add_table(_LONG_TEXT, ("sheet", "cell", "part", "text"), self._pieces)
        try:
            self._workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps


def _can_link(sheet: Worksheet, url: str) -> bool:
    is_web = url.startswith(("https://", "http://")) and len(url) <= _LONGEST_LINK
    return is_web and sheet.hlink_count < _LINKS_ON_A_SHEET
