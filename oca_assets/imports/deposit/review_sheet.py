"""The librarian's overview: a row for each work, with what becomes of it and why."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from oca_assets.core.xlsx import Book
from oca_assets.imports.deposit.additions import Addition
from oca_assets.imports.deposit.ledger import Entry
from oca_assets.imports.deposit.metadata import authorships
from oca_assets.imports.sources.values import distinct, text
from oca_assets.schema.import_records import Publication

_ORDER = ("doubtful", "new", "no collection", "no local author", "duplicate")
_WIDTHS = {"status": 16, "reason": 50, "title": 70, "year": 7}
_COLUMNS = (
    *_WIDTHS,
    *("doi", "journal", "type", "collection", "authors", "local authors", "units", "unmatched"),
    *("access", "licence", "file", "repository item", "it lacks", "deposit", "folder in zip"),
    "records",
)
_STAGES = {"review": "sent to review", "public": "public", "removed": "removed", "draft": "draft"}


@dataclass(frozen=True)
class Line:
    publication: Publication
    entry: Entry | None
    folder: str | None
    additions: list[Addition]


def write_review_sheet(lines: Iterable[Line], path: Path) -> None:
    rows = sorted(map(_row, lines), key=lambda row: (_ORDER.index(row[0]), row[2] or ""))
    cells = ([value if isinstance(value, int) else text(value) for value in row] for row in rows)
    book = Book(path)
    book.add_table("review", _COLUMNS, cells, dict.fromkeys(_COLUMNS, 24) | _WIDTHS)
    book.close()


def _row(line: Line) -> tuple[Any, ...]:
    publication, entry = line.publication, line.entry
    record, access, held = publication.record, publication.access, publication.held
    local = [each for each in publication.authorships if each.is_local]
    more_authors = ["[the source may have left authors out]"] if record.authors_cut else []
    stage = _STAGES.get(entry.stage) if entry and entry.is_verified else None
    deposit = entry and [stage or "unfinished; deposit again", entry.note]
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
