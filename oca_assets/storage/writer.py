"""Rows to files. Nobody sees such a file until it is published."""

import uuid
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from oca_assets.core.arrow_rows import ArrowRows, Part, arrow_schema, write_arrow
from oca_assets.core.database import Database, Relation
from oca_assets.core.sql import literal
from oca_assets.schema.columns import Table
from oca_assets.schema.sources import REJECTED_RECORDS
from oca_assets.storage.cache import checksum_in
from oca_assets.storage.checksums import checksum
from oca_assets.storage.home import Home
from oca_assets.storage.loaded import Loaded
from oca_assets.storage.manifest import Accounts, File, StoredPartition
from oca_assets.storage.origins import Origin
from oca_assets.storage.partitions import WHOLE, Partition
from oca_assets.storage.queries import select


@dataclass(frozen=True)
class Writer:
    home: Home
    db: Database
    scratch: Path

    def write(
        self, table: Table, partition: Partition, rows: Relation, origin: Origin
    ) -> StoredPartition:
        file, count = self._write(table, rows)
        return StoredPartition(
            table=table.name, key=partition.key, origin=origin, file=file, rows=count
        )

    def write_share(self, rows: Relation) -> tuple[Path, int]:
        path = self.scratch / f"{uuid.uuid4().hex}.parquet"
        # DuckDB declares a column as required where it can tell that it has no nulls. All shares
        # need one schema, so each gets a row of nulls that it cannot tell is never there.
        rows = self.db.sql(
            "FROM {{ rows }} UNION ALL BY NAME SELECT NULL AS {{ one | name }} WHERE random() < 0",
            rows=rows,
            one=rows.columns[0],
        )
        # Ids and names are too many for a dictionary. Giving up on it early saves a quarter.
        return path, self.db.write_parquet(rows, path, largest_dictionary=1000)

    def write_parts(self, rows: ArrowRows, types: Mapping[str, str]) -> list[tuple[Path, int]]:
        """As `write_share` does, on all cores."""
        from threadpoolctl import threadpool_limits

        schema = arrow_schema(self.db, types)

        def write(make: Part) -> list[tuple[Path, int]]:
            paths = ((self.scratch / f"{uuid.uuid4().hex}.parquet", some) for some in make())
            return [(path, write_arrow(some, schema, path)) for path, some in paths]

        # The linear algebra library's own threads would only spin.
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(self.db.threads) as pool:
            shares = [share for of_part in pool.map(write, rows.parts) for share in of_part]
        return shares or write(lambda: [schema.empty_table()])

    def join_shares(
        self, table: Table, partition: Partition, shares: Sequence[tuple[Path, int]], origin: Origin
    ) -> StoredPartition:
        """One file from those of `write_share`, whose bytes are copied as they are."""
        path, paths = shares[0][0], [path for path, _ in shares]
        if len(paths) > 1:
            import pq_glue

            path = path.with_suffix(".all.parquet")
            pq_glue.concat(paths, path)
            for share in paths:
                share.unlink()
        return StoredPartition(
            table=table.name,
            key=partition.key,
            origin=origin,
            file=self._file(path),
            rows=sum(count for _, count in shares),
        )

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
