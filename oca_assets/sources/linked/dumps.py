"""Crossref, Unpaywall, OpenCitations, Crossref events and ROR, each read into its table."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from oca_assets.core.database import Database, Relation
from oca_assets.core.files import Location, SourceFile, digest
from oca_assets.core.progress import Progress
from oca_assets.schema import linked
from oca_assets.schema.columns import Table
from oca_assets.sources.accounting import MAX_REJECTS, refuse_no_records
from oca_assets.sources.file_cache import Part, cached_rejects, fill_cache
from oca_assets.sources.file_forms import JSON_SUFFIXES, starts_as_json, suffix
from oca_assets.sources.json_records import json_records
from oca_assets.sources.lines import LINES, line_batches, parse_json
from oca_assets.sources.linked import opencitations
from oca_assets.sources.linked.archives import Contents
from oca_assets.sources.reader import Reader
from oca_assets.storage.cache import Cache
from oca_assets.storage.loaded import Loaded

CACHE_VERSION = "23740c8f2e60"  # of `_lines` and `_typed`
_TEXT = "VARCHAR"
_OA_LOCATION = {"host_type": _TEXT, "license": _TEXT}
_JSON_FILES = Contents(JSON_SUFFIXES, starts_as_json)
_PAGE_KEYS = ("message", "items", "events")  # of Crossref's files, and of the APIs' replies
_RECORDS_TRIED = 100


@dataclass(frozen=True)
class _Form:
    """`<table>.sql` makes typed rows, with `record_key`, `updated` and `is_deleted`."""

    keys: Mapping[str, Any]  # those to read from JSON
    # Where a row of the table stands for several records, the columns to count them by.
    counted_by: tuple[str, ...] = ()


_FORMS = {
    linked.CROSSREF: _Form(
        {
            **dict.fromkeys(("DOI", "type", "publisher", "member"), _TEXT),
            "title": [_TEXT],
            "container-title": [_TEXT],
            "ISBN": [_TEXT],
            "is-referenced-by-count": _TEXT,
            "funder": [{"DOI": _TEXT, "name": _TEXT, "id": [{"id": _TEXT}]}],
            "indexed": {"date-time": _TEXT},
        }
    ),
    linked.UNPAYWALL: _Form(
        {
            **dict.fromkeys(("doi", "oa_status", "updated"), _TEXT),
            **dict.fromkeys(("is_oa", "journal_is_oa"), "BOOLEAN"),
            "best_oa_location": _OA_LOCATION,
            "oa_locations": [_OA_LOCATION],
        }
    ),
    linked.CROSSREF_EVENTS: _Form(
        dict.fromkeys(("id", "obj_id", "source_id", "updated", "updated_date", "action"), _TEXT),
        counted_by=("doi", "mention_source"),
    ),
    linked.ROR: _Form(
        {
            "id": _TEXT,
            "status": _TEXT,
            "names": [{"value": _TEXT, "types": [_TEXT]}],
            "locations": [{"geonames_details": {"country_code": _TEXT}}],
            "relationships": [{"type": _TEXT, "id": _TEXT}],
            "external_ids": [{"type": _TEXT, "all": [_TEXT]}],
            "admin": {"last_modified": {"date": _TEXT}},
        }
    ),
}


class LinkedDump(Reader):
    def __init__(self, table: Table, location: Location, cache: Path) -> None:
        self._table, self._location = table, location
        files, self._warnings = _files(table, location)
        cached = Cache(cache)
        keys = [digest(file.fingerprint(), CACHE_VERSION) for file in files]
        self._parts = [Part(f, key, cached, key) for f, key in zip(files, keys, strict=True)]

    @property
    def warnings(self) -> list[str]:
        return self._warnings

    def try_first_records(self, db: Database) -> None:
        table, files = self._table, [part.file for part in self._parts]
        first_of_each_suffix = {suffix(file.name): file for file in reversed(files)}
        for file in first_of_each_suffix.values():
            with _typed(db, table, _first_lines(_lines(table, file, None))) as rows:
                tried = db.store(rows)
            # Among other files, an empty one or a few stray records are for the full read to judge.
            if len(files) == 1 or db.count(tried) > MAX_REJECTS:
                refuse_no_records(db, file, tried)
        if table is linked.OPENCITATIONS:
            opencitations.refuse_index_without_meta(self._location, files)

    def fingerprint(self) -> str:
        return f"{len(self._parts)} files {digest([part.key for part in self._parts])}"

    def load(self, db: Database, scratch: Path) -> Loaded:
        fill_cache(db, f"Reading {self._table.name}", self._parts, self._convert, scratch)
        records = db.parquet(*(part.path for part in self._parts))
        refuse_no_records(db, self._location, records)
        if self._table is linked.OPENCITATIONS:
            loaded = opencitations.count_citations(db, self._location, records)
        else:
            loaded = _newest(db, _FORMS[self._table], records)
        return replace(
            loaded,
            rejects=cached_rejects(db, self._parts),
            cache_files=[part.path.name for part in self._parts],
        )

    def _convert(self, db: Database, part: Part, to: Path, progress: Progress) -> None:
        with _typed(db, self._table, _lines(self._table, part.file, progress)) as rows:
            db.write_parquet(rows.select(f"{part.file_id}::BIGINT AS file_id, *"), to)


def _first_lines(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    wanted = _RECORDS_TRIED
    while wanted > 0 and (batch := next(batches, None)) is not None:
        yield batch[:wanted]
        wanted -= len(batch)


def _files(table: Table, location: Location) -> tuple[Sequence[SourceFile], list[str]]:
    contents = opencitations.CSV_FILES if table is linked.OPENCITATIONS else _JSON_FILES
    return contents.files(location)


def _lines(table: Table, file: SourceFile, progress: Progress | None) -> Iterator[pa.RecordBatch]:
    if table is linked.OPENCITATIONS:
        return opencitations.csv_lines(file, progress)
    read = partial(json_records, page_keys=_PAGE_KEYS)
    return line_batches(_JSON_FILES.unpacked(file, progress, read))


@contextmanager
def _typed(db: Database, table: Table, batches: Iterator[pa.RecordBatch]) -> Iterator[Relation]:
    is_csv = table is linked.OPENCITATIONS
    with db.streaming(batches, opencitations.CSV_LINES if is_csv else LINES) as lines:
        records = lines if is_csv else parse_json(db, lines, _FORMS[table].keys)
        yield db.query(f"sources/linked/{table.name}.sql", records=records)


def _newest(db: Database, form: _Form, records: Relation) -> Loaded:
    newest = db.store(db.query("sources/linked/newest.sql", records=records))
    read, usable = db.row(
        "SELECT count(*), count(*) - count(rejection) FROM {{ records }}", records=records
    )
    kept = newest.filter("NOT is_deleted")
    filtered = {
        "older copy": usable - db.count(newest),
        "withdrawn": db.count(newest.filter("is_deleted")),
    }
    if columns := ", ".join(form.counted_by):
        kept = kept.aggregate(f"{columns}, count(*) AS records_count", columns)
    return Loaded(kept, read, {reason: count for reason, count in filtered.items() if count})
