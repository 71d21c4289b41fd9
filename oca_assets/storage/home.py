"""The home: the folder that holds every result, and what may be read from it together."""

import glob
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock

from oca_assets.core.atomic import move_into_place, scratch_folder
from oca_assets.core.errors import InputError
from oca_assets.core.files import HOME_MARKER
from oca_assets.core.sql import Sql, literal, parquet_scan
from oca_assets.schema.columns import Table
from oca_assets.schema.sources import OPENALEX_SCAN, REJECTED_RECORDS
from oca_assets.sources.openalex.live import live_works_sql
from oca_assets.storage.partitions import WHOLE, Partition, Record, read_record

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Home:
    path: Path
    is_synthetic: bool

    @classmethod
    def open(cls, path: Path) -> Self:
        marker = path / HOME_MARKER
        if not marker.is_file():
            raise InputError(path, "is not a home; `oca run --home` or `oca demo` makes one")
        try:
            saved = json.loads(marker.read_text())
            version = int(saved["format_version"])
        except (ValueError, KeyError, TypeError):
            raise InputError(marker, "is damaged: it holds no format version") from None
        if version > FORMAT_VERSION:
            raise InputError(
                path,
                f"has format {version}, from a newer oca-assets; this one reads up to "
                f"{FORMAT_VERSION}. Upgrade oca-assets",
            )
        return cls(path.resolve(), bool(saved.get("synthetic")))

    @classmethod
    def open_or_create(cls, path: Path, is_synthetic: bool = False) -> Self:
        if not (path / HOME_MARKER).exists():
            with scratch_folder(path) as scratch:
                marker = scratch / HOME_MARKER
                marker.write_text(
                    json.dumps({"format_version": FORMAT_VERSION, "synthetic": is_synthetic})
                )
                move_into_place(marker, path / HOME_MARKER)
        home = cls.open(path)
        if home.is_synthetic != is_synthetic:
            holds = "the synthetic sample" if home.is_synthetic else "real results"
            raise InputError(path, f"holds {holds}, and the two never mix; choose another home")
        return home

    def lock(self, name: str) -> FileLock:
        return FileLock(self.path / f".{name}.lock")

    def cache(self, table: Table) -> Path:
        return self.path / "cache" / table.name

    def folder(self, table: Table) -> Path:
        return self.path / "tables" / table.name

    def file(self, table: Table, partition: Partition = WHOLE) -> Path:
        return self.folder(table) / f"{partition.stem}.{table.format}"

    def rejects_file(self, table: Table) -> Path:
        return self.folder(REJECTED_RECORDS) / f"{table.name}.parquet"

    def files(self, table: Table) -> list[Path]:
        return sorted(self.folder(table).glob(f"[!.]*.{table.format}"))

    def partitions(self, table: Table) -> list[Partition]:
        return sorted(Partition.parse(path.stem) for path in self.files(table))

    def record(self, table: Table, partition: Partition = WHOLE) -> Record | None:
        return read_record(self.file(table, partition))

    def select(self, table: Table, files: Sequence[Path], same_origin: bool = True) -> Sql:
        """The query that reads these files of `table`."""
        if table is OPENALEX_SCAN:
            record = read_record(files[0])
            if record is None:
                raise InputError(files[0], "is damaged; materialize openalex_scan again")
            return live_works_sql(files[0], [self.cache(table) / n for n in record.cache_files])
        if table.format == "jsonl":
            paths = literal([glob.escape(str(path)) for path in files])
            return Sql(
                f"FROM read_ndjson({paths}, columns = {literal(table.types())},"
                " hive_partitioning = false)"
            )
        return Sql(f"FROM {parquet_scan(files, same_columns=same_origin)}")


def describe(stale: Mapping[str, Iterable[Partition]]) -> str:
    """Such as "merged_data 2018, 2019; journals"."""
    names = []
    for table, partitions in stale.items():
        keys = [partition.key for partition in partitions if partition != WHOLE]
        more = f" and {len(keys) - 8} more" if len(keys) > 8 else ""
        names.append(f"{table} {', '.join(keys[:8])}{more}".strip())
    return "; ".join(names)
