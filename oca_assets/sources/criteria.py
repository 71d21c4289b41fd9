"""A committee's own criteria: a minimum or a maximum for some of an evaluation's columns."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.core.text import suggestion
from oca_assets.sources.sheets import Row, Sheet, read_sheet, snake_case

_SPELLINGS = {
    "column": ("coluna", "columna", "indicator", "indicador"),
    "minimum": ("min", "minimo"),
    "maximum": ("max", "maximo"),
    "subject_area": ("area", "subject_areas", "area_tematica"),
    "name": ("nome", "nombre", "criterion", "criterio"),
}
# Columns for the reader. Any other heading could be a misspelt bound or area.
_NOTE = re.compile("not[ae]|comment|coment|remark|observa|descri|source|fonte|fuente")
_NAMES = {other: name for name, others in _SPELLINGS.items() for other in (name, *others)}


@dataclass(frozen=True)
class Criterion:
    row: int  # in its file
    column: str
    minimum: float | None
    maximum: float | None
    subject_area: str | None
    name: str | None  # the committee's own

    def is_met_by(self, value: float) -> bool:
        """A value at a bound meets it."""
        is_below = self.minimum is not None and value < self.minimum
        return not is_below and (self.maximum is None or value <= self.maximum)


def read_criteria(path: Path, columns: Collection[str]) -> list[Criterion]:
    """`columns` are those that have numbers. Any slip stops it, lest a criterion go unmarked."""
    sheet = read_sheet(
        path, ["column"], lambda text: _NAMES.get(snake_case(text), snake_case(text))
    )
    for name in (
        name for name in sheet.columns if name not in _SPELLINGS and not _NOTE.match(name)
    ):
        advice = suggestion(name, [*_SPELLINGS, "note"])
        raise InputError(path, f"{sheet.headings[name]!r} is not a column of criteria; {advice}")
    rows = [row for row in sheet.rows if not next(iter(row.cells.values()), "").startswith("#")]
    if not rows:
        raise InputError(path, "holds no criteria")
    return [_criterion(sheet, row, columns) for row in rows]


def _criterion(sheet: Sheet, row: Row, columns: Collection[str]) -> Criterion:
    def refuse(column: str, cause: str) -> InputError:
        return InputError(sheet.path, f"{sheet.address(row, column)}: {cause}")

    def bound(name: str) -> float | None:
        try:
            return _number(row.cells[name], column) if row.cells[name] else None
        except ValueError as error:
            raise refuse(name, f"{row.cells[name]!r} {error}") from None

    if row.has_unnamed_cells and sheet.name is None:
        cause = "has more cells than the header; quote a number or a name that has a comma"
        raise InputError(sheet.path, f"row {row.number} {cause}")
    if (column := snake_case(row.cells["column"])) not in columns:
        advice = suggestion(column, columns, "docs/evaluate.md lists them")
        raise refuse("column", f"{row.cells['column']!r} is no column with numbers; {advice}")
    minimum, maximum = bound("minimum"), bound("maximum")
    if minimum is None and maximum is None:
        raise InputError(sheet.path, f"row {row.number} needs a minimum or a maximum")
    if minimum is not None and maximum is not None and minimum > maximum:
        raise refuse(
            "minimum", "it is above the maximum; is a decimal comma taken for a delimiter?"
        )
    area, name = row.cells["subject_area"], row.cells["name"]
    return Criterion(row.number, column, minimum, maximum, area or None, name or None)


def _number(text: str, column: str) -> float:
    """The column tells whether 1.500 is a thousand and a half."""
    is_share = "pct" in column
    is_whole = column.endswith("_count") or column.startswith(("median_days", "rank"))
    if column.startswith("quartile"):
        text = text.lstrip("Qq")
    if is_whole and re.fullmatch(r"[1-9][0-9]{0,2}(?:[., ][0-9]{3})+", text):
        text = re.sub("[., ]", "", text)
    match = re.fullmatch(
        r"([-+]?[0-9]*[.,]?[0-9]+(?:[Ee][-+]?[0-9]{1,2})?) ?(%?)", text.replace("−", "-")
    )
    if not match:
        raise ValueError("is not a number")
    value = float(match[1].replace(",", "."))
    if match[2] and not is_share:
        raise ValueError(f"is a percentage, and {column} is no share")
    if is_share and not match[2] and 0 < abs(value) < 1:
        raise ValueError(f"could be {value:g}% or {100 * value:g}%; write it with the sign %")
    if is_share and abs(value) > 100:
        raise ValueError("is over 100%")
    return value
