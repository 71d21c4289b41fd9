"""The folder `imports/` in a home, and its tables as Python objects.

It is a home of its own, so nothing that rebuilds, compares or exports the indicators sees it. A
home removes only files of its store, and so never the replies, the decisions or the ledger.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
from pydantic import TypeAdapter

from oca_assets.core.atomic import scratch_folder
from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.imports.config import Config, load_config
from oca_assets.imports.matching.review import Pairs
from oca_assets.schema.columns import Table
from oca_assets.schema.import_records import Record
from oca_assets.storage import commits
from oca_assets.storage.home import Home
from oca_assets.storage.manifest import StoredPartition
from oca_assets.storage.queries import read
from oca_assets.storage.writer import Writer

T = TypeVar("T")

FOLDER = "imports"
_BATCH_ROWS = 1000
_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass(frozen=True)
class Workspace:
    settings: Settings
    config: Config
    writer: Writer

    @property
    def home(self) -> Home:
        return self.writer.home

    @property
    def db(self) -> Database:
        return self.writer.db

    @property
    def replies(self) -> Path:
        return self.home.path / "replies"

    @property
    def pdfs(self) -> Path:
        return self.home.path / "pdfs"

    @property
    def review(self) -> Path:
        return self.home.path / "review"

    @property
    def ledger(self) -> Path:
        return self.home.path / "ledger"

    @property
    def export_copies(self) -> Path:
        return self.home.path / "exports"

    @property
    def decisions(self) -> Path:
        return self.home.path / "decisions"

    @property
    def pairs(self) -> Pairs:
        """Answers that are kept beside the questions, as `oca dedupe` keeps them, stay there."""
        beside = Pairs.inside(self.review)
        return (
            beside if beside.answers.exists() else Pairs(self.review, self.decisions / "pairs.csv")
        )

    def stored(self, table: Table) -> list[StoredPartition]:
        return sorted(self.home.manifest().tables().of(table.name), key=lambda each: each.key)

    def rows(self, table: Table) -> Relation:
        if not (stored := self.home.manifest().tables().of(table.name)):
            raise OcaError(f"{table.name} is not built yet in {self.home.path}; materialize it")
        return read(self.db, self.home, stored)

    def objects(self, table: Table, shape: type[T], only: str | None = None) -> list[T]:
        """The rows of a table, from the partition that was written first to the latest.

        `only` names one month.
        """
        if table.partitioned_by == "month":
            months = self.home.manifest().tables().of(table.name)
            parts = [
                read(self.db, self.home, [month]) for month in months if only in (None, month.key)
            ]
        else:
            parts = [self.rows(table)]
        return [
            _adapter(shape).validate_python(row | {"record": row})
            for rows in parts
            for batch in rows.order(", ".join(table.key)).to_arrow_table().to_batches(_BATCH_ROWS)
            for row in batch.to_pylist()
        ]

    def relation(self, table: Table, rows: Iterable[Mapping[str, Any]]) -> Relation:
        schema = self.db.empty(table.types()).to_arrow_table().schema

        def batches(left: Iterator[Mapping[str, Any]]) -> Iterator[pa.RecordBatch]:
            while batch := list(islice(left, _BATCH_ROWS)):
                # A source's JSON can hold half a surrogate pair, which UTF-8 cannot.
                text = json.dumps(batch, ensure_ascii=False).encode(errors="replace")
                yield pa.RecordBatch.from_pylist(json.loads(text), schema)

        with self.db.streaming(batches(iter(rows)), schema) as streamed:
            return self.db.store(streamed)


def row_of(item: Any, **more: object) -> dict[str, Any]:
    """A dataclass as a row. The fields of its `record` are columns too."""
    row: dict[str, Any] = _adapter(type(item)).dump_python(item)
    record = getattr(item, "record", item)
    key = {"record_key": record.key} if isinstance(record, Record) else {}
    row |= row.pop("record", {})
    return row | key | more


@contextmanager
def open_workspace(settings: Settings, is_demo: bool = False) -> Iterator[Workspace]:
    """One process at a time works in it, and the others wait."""
    assert settings.imports
    config = load_config(settings.imports)
    home = Home.open_or_create(settings.home / FOLDER, is_synthetic=is_demo)
    with home.alone(), scratch_folder(home.path) as scratch:
        commits.repair(home.path)
        db = Database.connect(settings, scratch / "spill")
        with db.connection:
            yield Workspace(settings, config, Writer(home, db, scratch))
