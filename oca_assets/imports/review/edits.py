"""What the librarian has changed in review.xlsx.

Only a cell that differs from the workbook's own hidden copy counts. So a workbook that was open
through a later run, and is then saved, undoes nothing.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from openpyxl.utils import get_column_letter

from oca_assets.core.errors import InputError
from oca_assets.imports.review.sheets import AS_WRITTEN, AUTHORS, PAIRS, WORKS, Layout
from oca_assets.sources.grid import UNSAVED_FORMULA, Grid
from oca_assets.sources.sheets import NamedCells
from oca_assets.sources.xlsx_grid import xlsx_grids

_HEADER_WITHIN_ROWS = 20


@dataclass(frozen=True)
class Edit:
    path: Path
    sheet: str
    number: int
    columns: Mapping[str, int]
    before: NamedCells
    now: NamedCells
    changed: tuple[str, ...] = ()

    def where(self, column: str) -> str:
        cell = f"{get_column_letter(self.columns.get(column, 0) + 1)}{self.number}"
        return f"sheet {self.sheet!r}, {cell} ({column})"

    def error(self, column: str, cause: str) -> InputError:
        return InputError(self.path, f"{self.where(column)}: {cause}")


@dataclass
class Edits:
    by_sheet: dict[str, list[Edit]] = field(default_factory=dict)
    not_followed: list[str] = field(default_factory=list)


def read_edits(path: Path) -> Edits:
    grids, edits = xlsx_grids(path), Edits()
    for layout in (WORKS, AUTHORS, PAIRS):
        copies = (grid for grid in grids if grid.name == layout.name + AS_WRITTEN)
        written = next(
            (rows for grid in copies if (rows := _rows(path, grid, layout)) is not None), None
        )
        # By its columns, since it may have been renamed.
        shown = [g for g in grids if not (g.name or "").endswith(AS_WRITTEN)]
        found = [rows for grid in shown if (rows := _rows(path, grid, layout)) is not None]
        if written is None and layout is WORKS:
            edits.not_followed.append("it has lost its hidden sheets, so only `decision` is read")
        rows = [row for own in found for row in own]
        edits.by_sheet[layout.name] = list(_compared(layout, written, rows, edits.not_followed))
    return edits


def _rows(path: Path, grid: Grid, layout: Layout) -> list[Edit] | None:
    """None if it is another sheet."""
    rows = list(grid.rows)
    for at, (_, header) in enumerate(rows[:_HEADER_WITHIN_ROWS]):
        columns = {name.lower(): position for position, name in header.items()}
        is_authors = "position" in columns
        if set(layout.key) <= columns.keys() and is_authors == (layout is AUTHORS):
            names = {position: name for name, position in columns.items()}
            named = (
                (number, NamedCells((names.get(p, "no header"), text) for p, text in cells.items()))
                for number, cells in rows[at + 1 :]
            )
            return [Edit(path, grid.name or "", n, columns, NamedCells(), now) for n, now in named]
    return None


def _compared(
    layout: Layout, written: list[Edit] | None, rows: list[Edit], not_followed: list[str]
) -> Iterator[Edit]:
    def key(row: Edit) -> tuple[str, ...]:
        return tuple(row.now[name] for name in layout.key)

    before = {key(row): row.now for row in written or ()}
    titles = {cells["title"] for cells in before.values()}
    others, moved = [], []
    for row in rows:
        unedited = NamedCells({name: text for name, text in row.now.items() if name != "decision"})
        old = before.get(key(row), unedited)
        changed = [name for name in {**row.columns, **row.now} if row.now[name] != old[name]]
        followed = tuple(name for name in changed if name in layout.editable)
        others += [row.where(name) for name in changed if name not in followed]
        if unsaved := [name for name in followed if row.now[name] == UNSAVED_FORMULA]:
            raise row.error(unsaved[0], "the formula has no saved value; type the value")
        is_known = key(row) in before or written is None or layout is PAIRS
        if followed and not (is_known and all(key(row))):
            raise row.error(layout.key[0], "it no longer says which row this is; undo that change")
        moved += [row] if "title" in followed and row.now["title"] in titles - {""} else []
        if followed:
            yield Edit(row.path, row.sheet, row.number, row.columns, old, row.now, followed)
    if len(moved) > 1:
        raise moved[0].error("title", "it has another row's title; undo the sorting of one column")
    if others:
        more = f" and {len(others) - 1:,} more cells" if len(others) > 1 else ""
        not_followed.append(f"{others[0]}{more}: only the yellow columns take decisions")
    if gone := len(before.keys() - set(map(key, rows))):
        not_followed.append(f"{gone:,} rows of {layout.name!r} are gone, which decides nothing")
