"""The sheets of an old Excel workbook, which Web of Science still writes, as cells."""

import io
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.sources.grid import Grid, cell_text


def is_xls(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\xd0\xcf\x11\xe0"


def xls_grids(path: Path) -> list[Grid]:
    import xlrd

    def text(cell: xlrd.sheet.Cell) -> str:
        is_date = cell.ctype == xlrd.XL_CELL_DATE
        return cell_text(
            xlrd.xldate_as_datetime(cell.value, book.datemode) if is_date else cell.value
        )

    try:
        book = xlrd.open_workbook(file_contents=path.read_bytes(), logfile=io.StringIO())
        return [
            Grid(
                s.name, [(n, dict(enumerate(map(text, r)))) for n, r in enumerate(s.get_rows(), 1)]
            )
            for s in book.sheets()
        ]
    except Exception:  # xlrd has no one error type for a damaged file
        raise InputError(path, "is a damaged or protected workbook, or no workbook") from None
