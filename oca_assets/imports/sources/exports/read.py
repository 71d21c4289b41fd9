"""An export file of any kind, told by its content."""

import csv
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.core.text import decode_saved, in_words
from oca_assets.imports.sources.collect import UnusableError, collect, refuse_many_rejects
from oca_assets.imports.sources.exports import bibtex, pubmed, ris, table, wos
from oca_assets.imports.sources.exports.producers import Entry, Reading, reading_of
from oca_assets.imports.sources.exports.record import record_of
from oca_assets.schema.import_records import Harvest, Record
from oca_assets.sources.csv_grid import csv_grids
from oca_assets.sources.grid import MAX_UNPACKED_BYTES
from oca_assets.sources.sheets import snake_case
from oca_assets.sources.xls_grid import is_xls, xls_grids


def read_export(path: Path, named: set[str] | None = None) -> Harvest:
    """Every record in the file's order, repeats included. Each is either kept or rejected.

    `named` gathers the tags that a warning has named as not read, so that it names each once.
    """
    try:
        with long_cells():
            harvest = _read(path, set() if named is None else named)
    except OSError as error:
        raise InputError(path, error.strerror) from None
    refuse_many_rejects(harvest)
    if harvest.rejects and not harvest.records:
        raise InputError(path, f"holds no usable records ({harvest.rejects[0].reason})")
    return harvest


def is_tagged(path: Path) -> bool:
    """Whether it can be nothing but an export."""
    text = "" if zipfile.is_zipfile(path) else _text(path)
    return is_xls(path) or _tagged_entries(path, text) is not None


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_UNPACKED_BYTES:
        raise InputError(path, f"is over the limit of {MAX_UNPACKED_BYTES >> 20} MiB")
    # Files that were joined have a byte order mark inside, and one file can mix line endings.
    return re.sub(r"\r\n?", "\n", decode_saved(path.read_bytes()) or "").replace("\ufeff", "")


def _tagged_entries(path: Path, text: str) -> tuple[str, Iterable[Entry]] | None:
    """With the name of their form."""
    if wos.is_tab_delimited(text):
        return "wos", wos.tab_entries(text)
    if wos.is_plain_text(text):
        return "wos", wos.plain_entries(path, text)
    if pubmed.is_pubmed(text):
        return "pubmed", pubmed.entries(text)
    if ris.is_ris(text):
        return "ris", ris.entries(path, text)
    return ("bibtex", bibtex.entries(path, text)) if bibtex.is_bibtex(text) else None


def _entries(path: Path) -> tuple[str, Iterable[Entry]]:
    if zipfile.is_zipfile(path):
        from oca_assets.sources.xlsx_grid import xlsx_grids  # openpyxl is slow to import

        return "table", table.entries(path, xlsx_grids(path))
    if is_xls(path):
        return "table", table.entries(path, xls_grids(path))
    with path.open("rb") as file:
        if file.read(5) == b"%PDF-":
            raise InputError(path, "is a PDF, and no export")
    return _tagged_entries(path, _text(path)) or ("table", table.entries(path, csv_grids(path)))


def _read(path: Path, named: set[str]) -> Harvest:
    form, entries = _entries(path)
    plain = cache(snake_case)
    printed: dict[str, str] = {}  # each tag as the file has it

    def reading(entry: Entry) -> Reading:
        by_tag: dict[str, list[str]] = {}
        for tag, values in entry.items():
            printed.setdefault(plain(tag), tag)
            by_tag.setdefault(plain(tag) or tag, []).extend(values)
        return reading_of(form, by_tag)

    readings = list(map(reading, entries))
    # Web of Science and Scopus leave the column empty for a work that is not open.
    marks_open = any(
        each.producer.source in ("wos", "scopus") and each.first("open_access") for each in readings
    )

    def record(each: Reading) -> Record:
        if table.SURPLUS in each.entry:
            raise UnusableError(
                "it has more cells than the header; a delimiter may lack its quotes"
            )
        return record_of(each, marks_open)

    harvest = collect(path, readings, record)
    read = {tag for each in readings for tag in each.producer.read_tags}
    filled = {tag for each in readings for tag, values in each.entry.items() if any(values)}
    new = filled - read - named - {table.SURPLUS}
    named |= new
    unread = [name for tag, name in printed.items() if tag in new]
    harvest.warnings += [f"{path}: {each}" for each in _warnings(harvest.records, unread)]
    return harvest


def _warnings(records: Sequence[Record], unread: Sequence[str]) -> Iterator[str]:
    if not records:
        yield "holds no records"
        return
    values = ("title", "year", "authors", "journal")
    if lacking := [name for name in values if not any(getattr(each, name) for each in records)]:
        yield f"gives no {in_words(lacking, 'or')}"
    if loose := sum(len(each.orcids) for each in records):
        yield f"ORCIDs that fit no single author: {loose:,}"
    # OpenAlex has a hundred columns, such as concepts.id and concepts.score.
    groups = Counter(name.partition(".")[0] for name in unread)
    stems = ((name, name.partition(".")[0]) for name in unread)
    names = (f"{stem}.*" if groups[stem] > 3 else name for name, stem in stems)
    if unread:
        yield f"not read: {', '.join(dict.fromkeys(names))}"


@contextmanager
def long_cells() -> Iterator[None]:
    """The authors of one physics paper can pass the csv module's limit of 128 KiB."""
    usual = csv.field_size_limit(MAX_UNPACKED_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(usual)
