"""Rows to files. Nobody sees such a file until it is published."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from oca_assets.core.arrow_rows import Parts, in_parts, write_parts
from oca_assets.core.database import Database, Relation
from oca_assets.core.files import digest
from oca_assets.core.sql import identifier, literal
from oca_assets.schema.columns import Table
from oca_assets.schema.sources import REJECTED_RECORDS
from oca_assets.storage.cache import checksum_in
from oca_assets.storage.checksums import checksum
from oca_assets.storage.home import Home
from oca_assets.storage.loaded import Loaded
from oca_assets.storage.manifest import Accounts, File, StoredPartition
from oca_assets.storage.method import chosen_settings
from oca_assets.storage.origins import Origin, periods_of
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
        return _stored(table, partition, origin, *self._write(table, rows))

    def write_years(
        self, table: Table, partitions: Sequence[Partition], rows: Relation | Parts, origin: Origin
    ) -> list[StoredPartition]:
        """The partitions are years, and the rows may be of any of them."""
        if isinstance(rows, Relation):
            types = dict(zip(rows.columns, map(str, rows.types), strict=True))
            parts = in_parts(rows)
        else:
            types, parts = table.types(periods_of(origin)), rows
        schema = self.db.empty(types).to_arrow_table().schema
        of_year = {partition.year: partition for partition in partitions if partition.year}
        paths = {year: self.scratch / f"{uuid.uuid4().hex}.parquet" for year in of_year}
        counts = write_parts(parts, schema, paths)
        return [
            _stored(table, of_year[year], origin, self._file(path), counts[year])
            for year, path in paths.items()
        ]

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
            read=loaded.read,
            filtered=loaded.filtered,
            rejected=rejected,
            warnings=loaded.warnings,
        )
        stored = stored.model_copy(
            update={
                "accounts": accounts,
                "works_by_year": loaded.works_by_year,
                "rejects": rejects_file,
                "cache": list(cache.values()),
                "row_files": row_files,
            }
        )
        as_stored = self.db.connection.sql(select(self.home, [stored]))
        if row_files:
            stored = stored.model_copy(update={"rows": self.db.count(as_stored)})
        if table.inputs and origin.get(table.inputs[0]):
            records = as_stored if loaded.records is None else loaded.records
            stored = stored.model_copy(update={"content": self._content(table, records)})
        return stored

    def _content(self, table: Table, records: Relation) -> dict[str, str]:
        """A sum of hashes, which neither the order of the records nor their files' form changes."""
        groups = {"": [name for name in records.columns if name not in table.columns_for]}
        groups |= {reader: [*table.key, name] for name, reader in table.columns_for.items()}
        sums = (f"sum(hash({', '.join(map(identifier, names))}))" for names in groups.values())
        (totals,) = records.aggregate(", ".join(sums)).fetchall()
        return {r: digest(names, n) for (r, names), n in zip(groups.items(), totals, strict=True)}

    def _write(self, table: Table, rows: Relation) -> tuple[File, int]:
        path = self.scratch / f"{uuid.uuid4().hex}.{table.format}"
        if table.format == "jsonl":
            count = self.db.write_jsonl(rows.order(", ".join(table.key)), path)
        else:
            count = self.db.write_parquet(rows, path)
        return self._file(path), count

    def _file(self, path: Path) -> File:
        return File(path=path.relative_to(self.home.path).as_posix(), checksum=checksum(path))


def _stored(table: Table, of: Partition, origin: Origin, file: File, rows: int) -> StoredPartition:
    known = {"origin": origin, "chosen": chosen_settings(table, origin)}
    return StoredPartition(table=table.name, key=of.key, file=file, rows=rows, **known)
