"""Rows to files. Nobody sees such a file until it is published."""

import uuid
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from oca_assets.core.arrow_rows import ArrowRows, Part, write_arrow
from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import tasks_at_once
from oca_assets.core.sql import literal
from oca_assets.core.threads import on_threads
from oca_assets.schema.columns import Table
from oca_assets.schema.sources import REJECTED_RECORDS
from oca_assets.storage.cache import checksum_in
from oca_assets.storage.checksums import checksum
from oca_assets.storage.home import Home
from oca_assets.storage.loaded import Loaded
from oca_assets.storage.manifest import Accounts, File, StoredPartition
from oca_assets.storage.method import chosen_settings
from oca_assets.storage.origins import Origin
from oca_assets.storage.partitions import WHOLE, Partition
from oca_assets.storage.queries import select

if TYPE_CHECKING:
    import pyarrow as pa

_BYTES_A_PART = 350_000_000


@dataclass(frozen=True)
class Writer:
    home: Home
    db: Database
    scratch: Path

    def write(
        self, table: Table, partition: Partition, rows: Relation, origin: Origin
    ) -> StoredPartition:
        file, count = self._write(table, rows)
        return _stored(table, partition, origin, file, count)

    def write_parts(
        self, rows: ArrowRows, types: Mapping[str, str], chosen_by: Collection[str] = ()
    ) -> dict[Path, int]:
        """Temporary files, at least one, each with its number of rows."""
        schema = self.db.empty(types).to_arrow_table().schema
        written: dict[Path, int] = {}

        def write(part: Part) -> None:
            for some in filter(len, part):
                save(some)

        def save(some: "pa.Table") -> None:
            path = self.scratch / f"{uuid.uuid4().hex}.parquet"
            written[path] = write_arrow(some, schema, path, chosen_by)

        on_threads(write, rows.parts, tasks_at_once(self.db, _BYTES_A_PART))
        if not written:
            save(schema.empty_table())
        return written

    def join_parts(
        self, table: Table, partition: Partition, parts: Mapping[Path, int], origin: Origin
    ) -> StoredPartition:
        """One file from those of `write_parts`, whose bytes are copied as they are."""
        paths = list(parts)
        path = paths[0]
        if len(paths) > 1:
            import pq_glue

            path = path.with_suffix(".all.parquet")
            pq_glue.concat(paths, path)
            for part in paths:
                part.unlink()
        return _stored(table, partition, origin, self._file(path), sum(parts.values()))

    def write_input(
        self, table: Table, loaded: Loaded, origin: Origin, partition: Partition = WHOLE
    ) -> StoredPartition:
        rows = loaded.rows if loaded.row_files else table.cast(loaded.rows)
        stored = self.write(table, partition, rows, origin | loaded.facts)
        rejects = self.db.empty(REJECTED_RECORDS.types())
        if loaded.rejects is not None:
            rejects = loaded.rejects.select(f"{literal(table.source)} AS source, *")
        rejects_file, rejected = self._write(REJECTED_RECORDS, REJECTED_RECORDS.cast(rejects))
        folder = self.home.cache(table.name).relative_to(self.home.path).as_posix()
        cache = {n: File(path=f"{folder}/{n}", checksum=checksum_in(n)) for n in loaded.cache_files}
        row_files = [cache.pop(name) for name in loaded.row_files]
        accounts = Accounts(
            read=loaded.read, filtered=loaded.filtered, rejected=rejected, warnings=loaded.warnings
        )
        stored = stored.model_copy(
            update={
                "accounts": accounts,
                "rejects": rejects_file,
                "cache": list(cache.values()),
                "row_files": row_files,
            }
        )
        if row_files:
            count = self.db.count(self.db.connection.sql(select(self.home, [stored])))
            return stored.model_copy(update={"rows": count})
        return stored

    def _write(self, table: Table, rows: Relation) -> tuple[File, int]:
        path = self.scratch / f"{uuid.uuid4().hex}.{table.format}"
        if table.format == "jsonl":
            count = self.db.write_jsonl(rows.order(", ".join(table.key)), path)
        else:
            count = self.db.write_parquet(rows, path)
        return self._file(path), count

    def _file(self, path: Path) -> File:
        return File(path=path.relative_to(self.home.path).as_posix(), checksum=checksum(path))


def _stored(
    table: Table, partition: Partition, origin: Origin, file: File, rows: int
) -> StoredPartition:
    return StoredPartition(
        table=table.name,
        key=partition.key,
        origin=origin,
        file=file,
        rows=rows,
        chosen=chosen_settings(table, origin),
    )
