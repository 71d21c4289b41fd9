"""Sheets for people to read and print: a table under its title, or terms and what they mean."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from oca_assets.core.xlsx import Book

Look = Mapping[str, Any]  # properties of an XlsxWriter format
Passages = Iterable[tuple[str, str]]

COUNT, SCORE, SHARE, WHOLE_SHARE = "#,##0", "0.00", '0.0"%"', '0"%"'
GREY: Look = {"font_color": "#666666"}
BOLD: Look = {"bold": True}
INDENTED: Look = {"indent": 1}
_DARK = "#1F3864"
_LINE = 14.5  # points
_TERM_WIDTH, _TEXT_WIDTH = 38, 100


@dataclass(frozen=True)
class Shown:
    """A column. It is made wider if a word of its heading needs that."""

    key: str
    heading: str
    width: float
    number_format: str | None = None  # None for text
    look: Look = field(default_factory=dict)
    is_printed: bool = True


@dataclass(frozen=True)
class Line:
    cells: Mapping[str, Any]
    starts_group: bool = False
    looks: Mapping[str, Look] = field(default_factory=dict)  # by key, over the column's own


@dataclass(frozen=True)
class Page:
    name: str
    title: str
    introduction: Sequence[str] = ()
    cautions: Sequence[str] = ()
    footer: str = ""  # on the right, in Excel's codes
    above: tuple[str, str] | None = None  # a column's key, and what stands over it on every page


def add_page(book: Book, page: Page, columns: Sequence[Shown], lines: Iterable[Line]) -> None:
    sheet = book.add_sheet(page.name)
    widths = [max(c.width, *(len(word) + 1 for word in c.heading.split() or [""])) for c in columns]
    for position, width in enumerate(widths):
        sheet.set_column(position, position, width)
    printed = sum(column.is_printed for column in columns)
    room = sum(widths[:printed])

    book.write(sheet, 0, 0, page.title, book.style(bold=True, font_size=15))
    warning = book.style(bold=True, font_color="#B45309")
    texts = [*((text, None) for text in page.introduction), *((t, warning) for t in page.cautions)]
    # Text runs on over the empty cells beside it, but not past the page's edge.
    above = [(part, style) for text, style in texts for part in textwrap.wrap(text, int(room))]
    for number, (text, style) in enumerate(above, 1):
        book.write(sheet, number, 0, text, style)
    header = number = len(above) + 2
    if page.above:
        position = [column.key for column in columns].index(page.above[0])
        book.write(sheet, header - 1, position, page.above[1], book.style(bold=True))

    # A line more than the words need, for the filter's buttons.
    tallest = max(map(_lines_needed, (column.heading for column in columns), widths))
    sheet.set_row(header, _LINE * (tallest + 1))
    dark = {"bold": True, "font_color": "white", "bg_color": _DARK, "text_wrap": True, "top": 0}
    for position, column in enumerate(columns):
        book.write(sheet, header, position, column.heading, book.style(**_look(column) | dark))

    for number, line in enumerate(lines, header + 1):
        values = [line.cells.get(column.key) for column in columns]
        wrapped = zip(values[:printed], widths, strict=False)
        height = max((_lines_needed(v, w) for v, w in wrapped if isinstance(v, str)), default=1)
        sheet.set_row(number, _LINE * height + 2)
        rule = {"top_color": _DARK if line.starts_group else "#DDDDDD"}
        for position, (column, value) in enumerate(zip(columns, values, strict=True)):
            look = {**_look(column), **rule, **line.looks.get(column.key, {})}
            book.write(sheet, number, position, value, book.style(**look))

    sheet.autofilter(header, 0, number, len(columns) - 1)
    sheet.freeze_panes(header + 1, 1)
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.set_margins(0.4, 0.4, 0.5, 0.6)
    sheet.print_area(0, 0, number, printed - 1)
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(header - 1, header)
    # In a footer, "&" starts a code, and Excel takes 255 characters.
    sheet.set_footer(f"&L{page.title[:110].replace('&', '&&')}&R{page.footer}")


def add_prose(book: Book, name: str, sections: Mapping[str, Passages]) -> None:
    sheet = book.add_sheet(name)
    sheet.set_column(0, 0, _TERM_WIDTH)
    sheet.set_column(1, 1, _TEXT_WIDTH)
    sheet.hide_gridlines(2)
    sheet.fit_to_pages(1, 0)
    line = 0
    for title, passages in sections.items():
        book.write(sheet, line, 0, title, book.style(bold=True, font_size=15))
        for term, text in passages:
            line += 1
            sheet.set_row(line, _LINE * _lines_needed(text, _TEXT_WIDTH) + 5)
            book.write(sheet, line, 0, term, book.style(bold=True, valign="top"))
            book.write(sheet, line, 1, text, book.style(text_wrap=True, valign="top"))
        line += 2


def _look(column: Shown) -> dict[str, Any]:
    numeric: Look = {"align": "right", "num_format": column.number_format}
    own = numeric if column.number_format else {"align": "left", "text_wrap": column.is_printed}
    return {"valign": "top", "top": 1, **own, **column.look}


def _lines_needed(text: str, width: float) -> int:
    """Excel does not fit a row's height to its text until the row is edited."""
    if len(text) <= width and "\n" not in text:
        return 1
    return sum(max(1, len(textwrap.wrap(line, int(width)))) for line in text.splitlines())
