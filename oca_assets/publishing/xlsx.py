"""A table as a workbook, with its dictionary."""

from collections.abc import Sequence
from pathlib import Path

from oca_assets.core.database import Relation
from oca_assets.core.xlsx import ROWS_ON_A_SHEET, Book
from oca_assets.schema.columns import Column


def write_xlsx(
    rows: Relation,
    columns: Sequence[Column],
    path: Path,
    rows_on_a_sheet: int = ROWS_ON_A_SHEET,
    about: Sequence[tuple[str, str]] = (),
) -> None:
    book = Book(path)
    book.add_table(path.stem[:26], rows.columns, rows.iter_rows(), rows_on_a_sheet=rows_on_a_sheet)
    entries = ((column.name, column.type, column.meaning) for column in columns)
    widths = {"column": 50, "meaning": 110}
    book.add_table("dictionary", ("column", "type", "meaning"), entries, widths)
    if about:
        book.add_table("release", ("item", "value"), about, {"item": 40, "value": 110})
    book.close()
