"""Writing review.xlsx: each work with what becomes of it, its authors, and the open questions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from oca_assets.core.xlsx import Book, Link
from oca_assets.imports import statuses as s
from oca_assets.imports.deposit.additions import Addition
from oca_assets.imports.deposit.ledger import Entry
from oca_assets.imports.deposit.metadata import authorships, doi_link, units_of
from oca_assets.imports.dspace.config import Repository
from oca_assets.imports.enrich.authorships import decided_authors
from oca_assets.imports.identity import names_of
from oca_assets.imports.review import decisions as d
from oca_assets.imports.review.sheets import AS_WRITTEN, AUTHORS, PAIRS, WORKS, Layout
from oca_assets.imports.sources.values import text
from oca_assets.schema.import_records import Authorship, Person, Publication
from oca_assets.schema.imports import REPOSITORY_COVERAGE

_ORDER = (
    *(s.DOUBTFUL, s.NEW, s.NO_COLLECTION, s.RETRACTED, s.TOO_OLD, s.NO_LOCAL_AUTHOR),
    *(s.REFUSED, s.HANDED_OVER, s.REJECTED, s.DUPLICATE),
)
_STAGES = {"review": "sent to review", "public": "public", "removed": "removed", "draft": "draft"}
_HOW = {"name": "name and address", "decision": "your decision", "orcid": "ORCID"}
_HELP = (
    "Type in the yellow columns, save this file under its own name, and run `oca imports run`.",
    "review: write accept or reject under `decision`, or type over the title, type or collection."
    " For a work that was handed over or refused, `again` offers it once more.",
    "authors: write confirm or refuse. To name another member of staff, type the staff id.",
    "pairs: write same or different.",
    "Your decisions last. To withdraw one, empty its cell. Deleting a row decides nothing.",
    "coverage: of the works that the sources know, how many the repository has and are open.",
)

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Line:
    publication: Publication
    entry: Entry | None
    zip: str | None
    folder: str | None
    additions: list[Addition]


@dataclass(frozen=True)
class Extras:
    """What the workbook shows beside the works."""

    decisions: d.Decisions = field(default_factory=d.Decisions)
    types: Sequence[str] = ()
    pairs: Sequence[Mapping[str, str]] = ()
    item_urls: Mapping[str, str | None] = field(default_factory=dict)  # by the key of an item
    coverage: Sequence[Sequence[Any]] = ()
    missing: Sequence[str] = ()
    warnings: Sequence[str] = ()


def write_workbook(
    lines: Sequence[Line], repository: Repository, extras: Extras, path: Path
) -> None:
    names = [names_of(line.publication.keys, line.publication.record.doi) for line in lines]
    decided = list(zip(lines, extras.decisions.on(names), strict=True))
    works = [_work(line, own, repository) for line, own in decided]
    works.sort(key=lambda row: (not row["to do"], _ORDER.index(row["status"]), row["title"] or ""))
    authors = [row for line, own in decided for row in _authors(line.publication, own)]
    authors.sort(
        key=lambda row: (not row["waits"], _ORDER.index(row["status"]), row["title"] or "")
    )
    pairs = [_pair(row, repository, extras) for row in extras.pairs]
    pairs.sort(key=lambda row: bool(row.get("decision")))
    sheets = [
        (WORKS, works, {"decision": [d.ACCEPT, d.REJECT, d.AGAIN], "type": list(extras.types)}),
        (AUTHORS, authors, {"decision": [d.CONFIRM, d.REFUSE]}),
        (PAIRS, pairs, {"decision": ["same", "different"]}),
    ]
    book = Book(path)
    if extras.missing:  # first, so that a part does not pass for the whole
        book.add_table(
            "missing",
            ["This review lacks"],
            ([m] for m in extras.missing),
            {"This review lacks": 150},
        )
    for layout, rows, choices in sheets:
        inputs = {name: choices.get(name, ()) for name in layout.editable}
        book.add_table(
            layout.name, list(layout.widths), _cells(layout, rows), layout.widths, inputs=inputs
        )
    book.add_table(
        "coverage", [c.name for c in REPOSITORY_COVERAGE.columns], extras.coverage, {"unit": 40}
    )
    notes = [*_HELP, *(f"Warning: {each}" for each in extras.warnings)]
    book.add_table(
        "help", ["How to decide"], ([text(note)] for note in notes), {"How to decide": 170}
    )
    for layout, rows, _ in sheets:
        plain = (
            [str(c) if isinstance(c, Link) else c for c in row] for row in _cells(layout, rows)
        )
        book.add_table(layout.name + AS_WRITTEN, list(layout.widths), plain).hide()
    book.close()


def _cells(layout: Layout, rows: Iterable[Row]) -> Iterator[list[Any]]:
    for row in rows:
        yield [v if isinstance(v, int | Link) else text(v) for v in map(row.get, layout.widths)]


def _work(line: Line, decided: d.Decided, repository: Repository) -> Row:
    publication, entry = line.publication, line.entry
    record, access, held = publication.record, publication.access, publication.held
    more_authors = ["[the source may have left authors out]"] if record.authors_cut else []
    stage = _STAGES.get(entry.stage) if entry and entry.is_verified else None
    deposit = entry and [stage or "unfinished; deposit again", entry.note]
    item = held.source_id if held else entry and entry.item
    is_accepted = decided["decision"] == d.ACCEPT
    return {
        "to do": _to_do(publication),
        # She accepted it before it was retracted, so she is asked anew.
        "decision": None
        if is_accepted and publication.status == s.RETRACTED
        else decided["decision"],
        "title": record.title,
        "status": publication.status,
        "reason": publication.reason,
        "year": record.year,
        "type": publication.repository_type or record.type,
        "collection": publication.collection,
        "note": decided["note"],
        "local authors": "; ".join(a.author.name for a in publication.authorships if a.is_local),
        "matched to": "; ".join(
            f"{_who(each.person)} by {_how(each)}"
            for each in publication.authorships
            if each.person and each.is_local
        ),
        "units": "; ".join(units_of(publication)),
        "unmatched": "; ".join(
            f"{a.author.name}: {a.note}" for a in publication.authorships if a.note
        ),
        "repository item": item and _item(item, held.url if held else None, repository),
        "doi": record.doi and Link(record.doi, doi_link(record.doi)),
        "journal": record.journal,
        "authors": "; ".join([*(a.author.name for a in authorships(publication)), *more_authors]),
        "access": access.status or record.open_access,
        "licence": access.licence,
        "file": access.pdf or access.note,
        "it lacks": "; ".join(each.value for each in line.additions if each.item == item),
        "deposit": ": ".join(filter(None, deposit or ())),
        "zip": line.zip,
        "folder in zip": line.folder,
        "records": "; ".join(publication.keys),
        "item's record": held and held.key,
    }


def _to_do(publication: Publication) -> str | None:
    if publication.status == s.DOUBTFUL:
        return "answer the pair" if publication.is_ours else "confirm the author"
    if publication.status == s.NEW:
        if not publication.record.title:
            return "give the title"
        return (
            "name the author" if any(each.candidates for each in publication.authorships) else None
        )
    if publication.held and publication.record.is_retracted:
        return "mark it as retracted"
    return "choose the type" if publication.status == s.NO_COLLECTION else None


def _authors(publication: Publication, decided: d.Decided) -> Iterator[Row]:
    record = publication.record
    changes = decided_authors([each.author for each in publication.authorships], decided.authors)
    is_open = publication.status in (s.DOUBTFUL, s.NEW)
    # Where nobody is known to be ours, she may have to say who is.
    is_nameless = is_open and not any(a.is_local or a.candidates for a in publication.authorships)
    for at, each in enumerate(publication.authorships):
        if not (each.is_local or each.person or each.candidates or at in changes or is_nameless):
            continue
        people = [each.person] if each.person else each.candidates
        yield {
            "waits": is_open and bool(each.candidates),
            "decision": changes[at].value if at in changes else None,
            "staff id": people[0].person_id if len(people) == 1 else None,
            "author": each.author.name,
            "is or may be": " or ".join(map(_who, people)),
            "matched by": _how(each) if each.matched_by else None,
            "why not": each.note,
            "address": "; ".join(place.name for place in each.author.affiliations if place.name),
            "title": record.title,
            "year": record.year,
            "status": publication.status,
            "position": at + 1,
            "doi": record.doi,
            "records": "; ".join(publication.keys),
        }


def _pair(row: Mapping[str, str], repository: Repository, extras: Extras) -> Row:
    key = next((key for key in (row["key"], row["other_key"]) if key in extras.item_urls), None)
    item = key and _item(key.partition(":")[2], extras.item_urls[key], repository)
    return {**row, "repository item": item}


def _who(person: Person) -> str:
    return f"{person.name} ({'; '.join([f'id {person.person_id}', *person.units])})"


def _how(authorship: Authorship) -> str:
    return _HOW.get(authorship.matched_by or "", f"{authorship.matched_by} id")


def _item(item: str, url: str | None, repository: Repository) -> str:
    """An item that is not public yet has no handle, but it has a page."""
    if not url and (server := repository.url or repository.oai_url) and "/server/" in server:
        site, kind = server.rpartition("/server/")[0], "handle" if "/" in item else "items"
        url = f"{site}/{kind}/{quote(item)}"
    return Link(url or item, url) if url else item
