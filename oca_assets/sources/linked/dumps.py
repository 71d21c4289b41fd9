"""Crossref, Unpaywall, OpenCitations, Crossref events and ROR, each read into its table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from oca_assets.core.code_version import code_version
from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError
from oca_assets.core.files import Location, digest
from oca_assets.core.progress import Progress
from oca_assets.schema import linked
from oca_assets.schema.columns import Table
from oca_assets.sources.accounting import Loaded, refuse_no_records
from oca_assets.sources.file_cache import Part, cached_rejects, fill_cache
from oca_assets.sources.lines import LINES, csv_header, numbered, parse_json
from oca_assets.sources.linked.lines import csv_blocks, json_blocks
from oca_assets.storage.cache import Cache

_TEXT = "VARCHAR"
_OA_LOCATION = {"host_type": _TEXT, "license": _TEXT}


@dataclass(frozen=True)
class _Form:
    """`<table>.sql` makes typed rows, with `record_key`, `updated` and `is_deleted`."""

    keys: Mapping[str, Any] | None  # those to read from JSON; None for CSV
    # Where a row of the table stands for several records, the columns to count them by.
    counted_by: tuple[str, ...] = ()
    deleted_as: str = "withdrawn"  # what the accounts call a record with `is_deleted`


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
    linked.OPENCITATIONS: _Form(None, counted_by=("doi",), deleted_as="cites itself"),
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


class LinkedDump:
    def __init__(self, table: Table, location: Location, cache: Path) -> None:
        self._table, self._form, self._location = table, _FORMS[table], location
        kinds = "jsonl|ndjson|json" if self._form.keys else "csv"
        files = location.files()
        if len(files) > 1:
            files = [f for f in files if re.search(rf"(?i)\.(({kinds})(\.gz)?|zip)$", f.name)]
        if not files:
            raise InputError(location, "holds no records")
        version, cached = code_version("sources/linked/dumps.py", "LinkedDump"), Cache(cache)
        keys = [digest(file.fingerprint(), version) for file in files]
        self._parts = [Part(f, key, cached, key) for f, key in zip(files, keys, strict=True)]

    def fingerprint(self) -> str:
        return f"{len(self._parts)} files {digest([part.key for part in self._parts])}"

    def load(self, db: Database, scratch: Path) -> Loaded:
        fill_cache(db, f"Reading {self._table.name}", self._parts, self._convert, scratch)
        records = db.parquet(*(part.path for part in self._parts))
        refuse_no_records(db, self._location, records)
        newest = db.store(db.query("sources/linked/newest.sql", records=records))
        read, usable = db.row(
            "SELECT count(*), count(*) - count(rejection) FROM {{ records }}", records=records
        )
        kept = newest.filter("NOT is_deleted")
        filtered = {
            "older copy": usable - db.count(newest),
            self._form.deleted_as: db.count(newest.filter("is_deleted")),
        }
        if columns := ", ".join(self._form.counted_by):
            kept = kept.aggregate(f"{columns}, count(*) AS records_count", columns)
        return Loaded(
            kept,
            read=read,
            filtered={reason: count for reason, count in filtered.items() if count},
            rejects=cached_rejects(db, self._parts),
            cache_files=[part.path.name for part in self._parts],
        )

    def _convert(self, db: Database, part: Part, to: Path, progress: Progress) -> None:
        keys = self._form.keys
        header: list[str] = []
        blocks = (json_blocks if keys else csv_blocks)(part.file, progress)
        if not keys:
            header, blocks = csv_header(blocks)
            if not {"citing", "cited"} <= set(header):
                raise InputError(part.file, "has no comma-separated header with citing and cited")
        with db.streaming(numbered(blocks), LINES) as lines:
            records: Relation = parse_json(db, lines, keys) if keys else lines
            rows = db.query(
                f"sources/linked/{self._table.name}.sql", records=records, header=header
            )
            db.write_parquet(rows.select(f"{part.file_id}::BIGINT AS file_id, *"), to)
