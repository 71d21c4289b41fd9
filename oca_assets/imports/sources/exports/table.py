"""Entries in the rows of a CSV file or a workbook."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.imports.sources.exports.producers import producers
from oca_assets.sources.grid import Cells, Grid
from oca_assets.sources.sheets import snake_case

_HEADER_WITHIN_ROWS = 50
_BLANKS = {"NA", "N/A", "NULL", "NaN", "nan"}
SURPLUS = ""  # the header of the cells that have none


def entries(path: Path, grids: Iterable[Grid]) -> Iterator[dict[str, list[str]]]:
    tables: list[tuple[list[str], list[list[str]]]] = []
    unreadable: list[InputError] = []

    def is_header(row: list[str]) -> bool:
        names, (known, titles) = set(map(snake_case, row)), _headers()
        if "eid" in names and names.isdisjoint(titles):
            cause = "is a Scopus export whose headers are not known; switch Scopus to English"
            unreadable.insert(0, InputError(path, f"{cause}, and export it again with the title"))
        return len(names & known) > 1 and not names.isdisjoint(titles)

    for grid in grids:
        rows = (_row(cells) for _, cells in grid.rows)
        try:
            header = next(filter(is_header, islice(rows, _HEADER_WITHIN_ROWS)), None)
        except InputError as error:  # under the wrong delimiter, sound quotes can look unclosed
            unreadable.append(error)
            continue
        if header:  # which files that were joined repeat
            tables.append((header, [row for row in rows if row and row != header]))
            if grid.name is None:
                break
    if not tables:
        raise next(iter(unreadable), None) or InputError(
            path,
            "is not a Web of Science, Scopus, RIS, PubMed or BibTeX export, nor a table whose "
            "header has `title` and one of `author`, `year`, `journal` or `doi`",
        )
    return (_entry(header, row) for header, rows in tables for row in rows)


@cache
def _headers() -> tuple[set[str], set[str]]:
    """All that are read, and those of a title."""
    known = {tag for each in producers("table") for tag in each.read_tags}
    return known - {"id"}, {tag for each in producers("table") for tag in each.tags["title"]}


def _row(cells: Cells) -> list[str]:
    """Up to the last cell that holds something."""
    length = max((index + 1 for index, cell in cells.items() if cell), default=0)
    return [cells.get(index, "") for index in range(length)]


def _entry(header: list[str], cells: list[str]) -> dict[str, list[str]]:
    if (extra := len(cells) - len(header)) > 0:
        # Scopus's older files have a cell for each funding text, but a header for only some.
        funding = [
            at for at, name in enumerate(header) if snake_case(name).startswith("funding_text")
        ]
        if not funding:
            return {SURPLUS: cells}
        cells = cells[: funding[-1] + 1] + cells[funding[-1] + 1 + extra :]
    entry: dict[str, list[str]] = {name or "(no header)": [] for name in header}
    for name, cell in zip(header, cells, strict=False):
        if cell and cell not in _BLANKS:
            entry[name or "(no header)"].append(cell)
    return entry
