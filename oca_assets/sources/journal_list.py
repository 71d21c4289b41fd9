"""A committee's own list of journals."""

from dataclasses import dataclass
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.sources import journal_names
from oca_assets.sources.grid import Cells
from oca_assets.sources.journal_names import ids_in, issns_in
from oca_assets.sources.sheets import Names, NoHeaderError, read_lines, read_table, snake_case

CATEGORY = "category"


@dataclass(frozen=True)
class ListedLine:
    number: int
    text: str
    ids: list[str]
    issns: list[str]
    cells: dict[str, str]  # of the columns that do not name the journal


@dataclass(frozen=True)
class JournalList:
    path: Path
    lines: list[ListedLine]
    headings: dict[str, str]  # of those columns, by name

    @property
    def has_categories(self) -> bool:
        return CATEGORY in self.headings


def read_journal_list(path: Path) -> JournalList:
    try:
        sheet = read_table(path, _as_header, journal_names.WANTED)
    except NoHeaderError:
        if plain := _without_header(path):
            return plain
        raise
    if not sheet.rows:
        raise InputError(path, "holds no journals")
    naming = [name for name in sheet.columns if _names_journals(name)]
    others = {name: heading for name, heading in sheet.headings.items() if name not in naming}
    lines = []
    for row in sheet.rows:
        if row.has_unnamed_cells and sheet.name is None:
            cause = "has more cells than the header; quote text with commas"
            raise InputError(path, f"row {row.number} {cause}")
        own = [row.cells[name] for name in naming]
        cells = {name: row.cells[name] for name in others}
        lines.append(_line(row.number, [*own, *cells.values()], own, cells))
    return JournalList(path, lines, others)


def _without_header(path: Path) -> JournalList | None:
    """A journal on each line. A first line of several cells that names none would be a header."""
    rows = read_lines(path)
    lines = [_line(number, cells, cells, {}) for number, cells in rows]
    named = [bool(line.ids or line.issns) for line in lines]
    has_other_header = any(named) and not named[0] and _has_columns(rows[0][1])
    return JournalList(path, lines, {}) if any(named) and not has_other_header else None


def _has_columns(cells: list[str]) -> bool:
    return len(cells) > 1 or any(delimiter in cells[0] for delimiter in ",;")


def _line(number: int, shown: list[str], naming: list[str], cells: dict[str, str]) -> ListedLine:
    ids = [id_ for cell in naming for id_ in ids_in(cell)]
    issns = [issn for cell in naming for issn in issns_in(cell)]
    return ListedLine(number, "; ".join(filter(None, shown))[:200], ids, issns, cells)


def _as_header(cells: Cells) -> Names:
    if not any(
        journal_names.is_id_heading(c) or journal_names.is_issn_heading(c) for c in cells.values()
    ):
        return {}
    names: Names = {}
    for position, cell in cells.items():
        if name := CATEGORY if snake_case(cell) == "categoria" else snake_case(cell):
            # SCImago has "Publisher" twice, and people head two columns "ISSN".
            is_repeat = name in names.values() and name != CATEGORY
            names[position] = f"{name}_{position + 1}" if is_repeat else name
    return names


def _names_journals(name: str) -> bool:
    return journal_names.is_id_heading(name) or journal_names.mentions_issn(name)
