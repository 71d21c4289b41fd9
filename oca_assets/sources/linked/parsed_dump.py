"""A dump that DuckDB cannot parse. Python makes a line of JSON of each record, and SQL types it."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from oca_assets.core.database import Database, Relation
from oca_assets.core.files import Location, SourceFile, fingerprint
from oca_assets.core.progress import Progress
from oca_assets.sources.accounting import refuse_many_rejects, refuse_no_records
from oca_assets.sources.linked.archives import Contents
from oca_assets.sources.reader import Reader
from oca_assets.storage.loaded import Loaded

_RECORDS_TRIED = 100
_LINES = pa.schema([("line", pa.string())])
# A record has a `rejection` if it is faulty, and an `omission` if it is sound but left out.
_COMMON_KEYS = {"position": "BIGINT"} | dict.fromkeys(
    ("file", "updated", "rejection", "omission"), "VARCHAR"
)

# Batches of lines: of these files, on so many cores, and at most so many lines.
Lines = Callable[[Sequence[SourceFile], Progress | None, int, int | None], Iterator[list[str]]]


@dataclass(frozen=True)
class ParsedDump:
    name: str
    contents: Contents
    lines: Lines
    keys: Mapping[str, Any]  # of a line, beside the common ones
    query: str  # makes typed rows, with `record_key` and `rejection`

    def at(self, location: Location) -> Reader:
        return _Parsed(self, location, *self.contents.files(location))


@dataclass(frozen=True)
class _Parsed(Reader):
    form: ParsedDump
    location: Location
    files: Sequence[SourceFile]
    warnings: Sequence[str] = ()

    def fingerprint(self) -> str:
        return fingerprint(self.files)

    def try_first_records(self, db: Database) -> None:
        with self._typed(db, self.form.lines(self.files, None, 1, _RECORDS_TRIED)) as rows:
            refuse_no_records(db, self.location, db.store(rows))

    def load(self, db: Database, scratch: Path) -> Loaded:
        location, files = self.location, self.files
        progress = Progress(f"Reading {self.form.name}", sum(file.size for file in files))
        aside = scratch / f"{self.form.name}-records.parquet"
        with self._typed(db, self.form.lines(files, progress, db.threads, None)) as rows:
            db.write_parquet(rows, aside)
        progress.report()

        records = db.parquet(aside)
        refuse_no_records(
            db, location, records.select("position, coalesce(rejection, omission) AS rejection")
        )
        refuse_many_rejects(db, location, records)
        usable = records.filter("rejection IS NULL AND omission IS NULL")
        filtered = dict(
            records.filter("omission IS NOT NULL").aggregate("omission, count(*)").fetchall()
        )
        (older,) = db.row("SELECT count(*) - count(DISTINCT record_key) FROM {{ r }}", r=usable)
        return Loaded(
            db.query("sources/linked/newest.sql", records=usable),
            db.count(records),
            dict(sorted(filtered.items())) | ({"older copy": older} if older else {}),
            records.filter("rejection IS NOT NULL").select(
                "file_id AS file, position, rejection AS reason"
            ),
        )

    @contextmanager
    def _typed(self, db: Database, lines: Iterator[list[str]]) -> Iterator[Relation]:
        batches = (pa.record_batch([batch], schema=_LINES) for batch in lines)
        with db.streaming(batches, _LINES) as rows:
            records = db.sql(
                "SELECT from_json(line, {{ keys }}) AS record FROM {{ rows }}",
                keys=json.dumps(_COMMON_KEYS | dict(self.form.keys)),
                rows=rows,
            )
            yield db.query(self.form.query, records=records)
