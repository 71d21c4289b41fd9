"""A table as a workbook, with its dictionary."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

import xlsxwriter

from oca_assets.core.database import Relation
from oca_assets.schema.columns import Column

ROWS_ON_A_SHEET = 1_048_575  # Excel's limit, less the header


def write_xlsx(
    rows: Relation, columns: Sequence[Column], path: Path, rows_on_a_sheet: int = ROWS_ON_A_SHEET
) -> None:
    options = {"constant_memory": True, "use_zip64": True, "tmpdir": str(path.parent)}
    with xlsxwriter.Workbook(path, options) as workbook:
        bold = workbook.add_format({"bold": True})
        day = workbook.add_format({"num_format": "yyyy-mm-dd"})

        def add_sheet(name: str, header: Sequence[str]) -> xlsxwriter.worksheet.Worksheet:
            sheet = workbook.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for position, title in enumerate(header):
                sheet.set_column(position, position, max(12, len(title) + 2))
                sheet.write_string(0, position, title, bold)
            return sheet

        sheet = add_sheet(path.stem[:26], rows.columns)
        for number, values in enumerate(rows.iter_rows()):
            page, line = divmod(number, rows_on_a_sheet)
            if page and not line:
                sheet = add_sheet(f"{path.stem[:26]} {page + 1}", rows.columns)
            for position, value in enumerate(values):
                # Each by its type: the generic `write` would make formulas and links of text.
                if isinstance(value, str | list):
                    text = value if isinstance(value, str) else ";".join(value)
                    sheet.write_string(line + 1, position, text)
                elif isinstance(value, date):
                    sheet.write_datetime(line + 1, position, value, day)
                elif value is not None:
                    sheet.write_number(line + 1, position, value)

        sheet = add_sheet("dictionary", ("column", "type", "meaning"))
        sheet.set_column(0, 0, 50)
        sheet.set_column(2, 2, 110)
        for line, column in enumerate(columns, 1):
            for position, text in enumerate((column.name, column.type, column.meaning)):
                sheet.write_string(line, position, text)
