"""The librarian's overview: a row for each work, with what becomes of it and why."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from oca_assets.imports.deposit.additions import Addition
from oca_assets.imports.deposit.ledger import Entry
from oca_assets.imports.deposit.metadata import authorships
from oca_assets.schema.import_records import Publication
from oca_assets.sources.imports.values import distinct, text

_ORDER = ("doubtful", "new", "no collection", "no local author", "duplicate")
_WIDTHS = {"status": 16, "reason": 50, "title": 70, "year": 7}
_COLUMNS = (
    *_WIDTHS,
    *("doi", "journal", "type", "collection", "authors", "local authors", "units", "unmatched"),
    *("access", "licence", "file", "repository item", "it lacks", "deposit", "folder in zip"),
    "records",
)
_LONGEST_TEXT = 16_000  # characters that fit in a cell even if each takes two UTF-16 units
_STAGES = {"review": "sent to review", "public": "public", "removed": "removed", "draft": "draft"}


@dataclass(frozen=True)
class Line:
    publication: Publication
    entry: Entry | None
    folder: str | None
    additions: list[Addition]


def write_review_sheet(lines: Iterable[Line], path: Path) -> None:
    book = Workbook(write_only=True)
    sheet: Any = book.create_sheet("review")
    sheet.freeze_panes = "A2"
    for position, name in enumerate(_COLUMNS, 1):
        sheet.column_dimensions[get_column_letter(position)].width = _WIDTHS.get(name, 24)

    def cell(value: object, font: Font | None = None) -> object:
        if isinstance(value, int) or not (written := text(value)):
            return value if isinstance(value, int) else None
        is_long = len(written) > _LONGEST_TEXT
        made = WriteOnlyCell(sheet, f"{written[:_LONGEST_TEXT]} […]" if is_long else written)
        made.data_type = "s"  # or text that starts with = would be a formula
        if font:
            made.font = font
        return made

    sheet.append([cell(name, Font(bold=True)) for name in _COLUMNS])
    rows = sorted(map(_row, lines), key=lambda row: (_ORDER.index(row[0]), row[2] or ""))
    for row in rows:
        sheet.append(list(map(cell, row)))
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(_COLUMNS))}{len(rows) + 1}"
    book.save(path)


def _row(line: Line) -> tuple[Any, ...]:
    publication, entry = line.publication, line.entry
    record, access, held = publication.record, publication.access, publication.held
    local = [each for each in publication.authorships if each.is_local]
    more_authors = ["[the source may have left authors out]"] if record.authors_cut else []
    deposit = entry and [_STAGES.get(entry.stage, "unfinished; deposit again"), entry.note]
    return (
        *(publication.status, publication.reason, record.title, record.year, record.doi),
        *(record.journal, publication.repository_type or record.type, publication.collection),
        "; ".join([*(each.author.name for each in authorships(publication)), *more_authors]),
        "; ".join(each.author.name for each in local),
        "; ".join(distinct(unit for each in local if each.person for unit in each.person.units)),
        "; ".join(f"{each.author.name}: {each.note}" for each in local if each.note),
        *(access.status, access.licence, access.pdf or access.note),
        (held.url or held.source_id) if held else entry and entry.item,
        "; ".join(each.value for each in line.additions if held and each.item == held.source_id),
        ": ".join(filter(None, deposit or ())),
        line.folder,
        "; ".join(publication.keys),
    )
