"""One run's access to a home: read current partitions, stage new ones, commit them."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from oca_assets.core.atomic import move_into_place, scratch_folder
from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.core.sql import literal
from oca_assets.schema.columns import Table
from oca_assets.schema.sources import REJECTED_RECORDS
from oca_assets.sources.accounting import Loaded
from oca_assets.storage.catalog import refresh_catalog
from oca_assets.storage.home import Home, describe
from oca_assets.storage.origins import current_origin, stale_partitions
from oca_assets.storage.partitions import (
    METADATA_KEY,
    Origin,
    Partition,
    Record,
    Versions,
    any_replaced,
    file_version,
    read_record,
    sidecar,
    write_sidecar,
)


@dataclass
class Staged:
    """Finished files of one table, waiting for their checks. Nobody sees them before the commit."""

    table: Table
    inputs: Versions = field(default_factory=dict)  # the files that they were built from
    moves: dict[Path, Path] = field(default_factory=dict)  # by target, in the order to move them
    cache_files: list[str] = field(default_factory=list)


class Warehouse:
    def __init__(self, home: Home, settings: Settings, db: Database, scratch: Path) -> None:
        self.home, self.settings, self.db, self.scratch = home, settings, db, scratch
        # Of what was read since the last `take_inputs`.
        self._origin: Origin = {}
        self._versions: Versions = {}

    def for_thread(self) -> "Warehouse":
        return Warehouse(self.home, self.settings, self.db.for_thread(), self.scratch)

    def read(self, table: Table, partitions: Sequence[Partition]) -> Relation:
        """A lazy relation. Nothing is ever built on a partition that is out of date."""
        files = [self.home.file(table, partition) for partition in partitions]
        versions = {path: file_version(path) for path in files if path.exists()}
        current = current_origin(self.home, self.settings)
        stale, facts = stale_partitions(self.home, {table: partitions}, current)
        if stale:
            raise OcaError(f"Materialize {describe(stale)} first (out of date: {', '.join(facts)})")
        self._versions |= versions
        record = read_record(files[0])
        self._origin |= record.origin if record else {}
        return self.rows(table, files)

    def rows(self, table: Table, files: Sequence[Path]) -> Relation:
        return self.db.connection.sql(self.home.select(table, files))

    def take_inputs(self) -> tuple[Origin, Versions]:
        """The origin and the versions of what was read for the step that now begins."""
        taken = self._origin, self._versions
        self._origin, self._versions = {}, {}
        return taken

    def is_current(self, table: Table, partition: Partition, origin: Origin) -> bool:
        record = self.home.record(table, partition)
        if record is None or any(record.origin.get(f, ...) != value for f, value in origin.items()):
            return False
        if table.source is None:
            return True
        rejects = read_record(self.home.rejects_file(table))
        return (
            rejects is not None
            and rejects.origin == record.origin
            and all((self.home.cache(table) / name).exists() for name in record.cache_files)
        )

    def stage(
        self, staged: Staged, partition: Partition, rows: Relation | Loaded, origin: Origin
    ) -> None:
        table, record = staged.table, Record(origin)
        if isinstance(rows, Loaded):
            record = self._stage_accounts(staged, rows, origin | rows.facts)
            rows = rows.rows
        target, aside = self.home.file(table, partition), self._aside(table.format)
        staged.moves[target] = aside
        if table.format == "jsonl":
            self.db.write_jsonl(rows.order(", ".join(table.key)), aside)
            write_sidecar(aside, record)
            staged.moves[sidecar(target)] = sidecar(aside)
        else:
            self.db.write_parquet(rows, aside, {METADATA_KEY: record.to_json()})

    def _stage_accounts(self, staged: Staged, loaded: Loaded, origin: Origin) -> Record:
        rejects = self.db.empty(REJECTED_RECORDS.types())
        if loaded.rejects is not None:
            rejects = loaded.rejects.select(f"{literal(staged.table.source)} AS source, *")
        aside = self._aside("parquet")
        metadata = {METADATA_KEY: Record(origin).to_json()}
        self.db.write_parquet(REJECTED_RECORDS.cast(rejects), aside, metadata)
        staged.moves[self.home.rejects_file(staged.table)] = aside
        staged.cache_files = loaded.cache_files
        rejected = self.db.count(self.db.parquet(aside))
        return Record(
            origin, loaded.read, loaded.filtered, rejected, loaded.warnings, loaded.cache_files
        )

    def _aside(self, suffix: str) -> Path:
        return self.scratch / f"{uuid.uuid4().hex}.{suffix}"

    def commit(self, staged: Staged) -> None:
        cache = self.home.cache(staged.table)
        with self.home.lock("commit"):
            if any_replaced(staged.inputs) or not all(
                (cache / name).exists() for name in staged.cache_files
            ):
                raise OcaError(
                    f"Another run replaced the inputs of {staged.table.name} while it was being "
                    "built. Nothing was changed; run it again"
                )
            for target, aside in staged.moves.items():
                move_into_place(aside, target)
            refresh_catalog(self.db, self.home, self.scratch)
            if cache.exists() and (record := self.home.record(staged.table)):
                for path in set(cache.iterdir()) - {cache / name for name in record.cache_files}:
                    path.unlink()


@contextmanager
def open_warehouse(home: Home, settings: Settings) -> Iterator[Warehouse]:
    with scratch_folder(home.path) as scratch:
        db = Database.connect(settings, scratch / "spill")
        with db.connection:
            yield Warehouse(home, settings, db, scratch)
