"""A partition, and the record that says where its rows came from."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any, Self, cast

import pyarrow as pa
import pyarrow.parquet as pq

from oca_assets.core.settings import Level
from oca_assets.schema.columns import FIRST_CITING_YEAR, Periods

METADATA_KEY = "oca"

# The facts that decide a partition's rows: its inputs' fingerprints, the release, the settings
# and the code. Two partitions belong together when they agree on every fact that they share.
Origin = dict[str, Any]
# Files, each with its `file_version` when it was read.
Versions = dict[Path, tuple[int, ...]]


@dataclass(frozen=True, order=True)
class Partition:
    year: int | None = None
    level: Level | None = None

    @classmethod
    def parse(cls, key: str) -> Self:
        """From Dagster's key or a file's stem."""
        level, _, year = key.replace("-", "|").rpartition("|")
        return cls(int(year), cast(Level, level) or None) if year != "all" else cls()

    @property
    def key(self) -> str:
        return f"{self.level}|{self.year}" if self.level else str(self.year or "all")

    @property
    def stem(self) -> str:
        return self.key.replace("|", "-")


WHOLE = Partition()  # the one partition of a table that has no others


@dataclass(frozen=True)
class Record:
    origin: Origin
    # The rest is for tables that are read from an input.
    read: int = 0
    filtered: dict[str, int] = field(default_factory=dict)
    rejected: int = 0
    warnings: list[str] = field(default_factory=list)
    cache_files: list[str] = field(default_factory=list)

    def to_json(self) -> str:
        return json.dumps(asdict(self), sort_keys=True)


def differences(origin: Origin, other: Origin) -> list[str]:
    return sorted(fact for fact in origin.keys() & other.keys() if origin[fact] != other[fact])


def periods_of(origin: Origin) -> Periods:
    release = origin.get("release_date")
    return Periods(
        tuple(origin.get("windows", ())),
        origin.get("last_citing_year", FIRST_CITING_YEAR),
        date.fromisoformat(release) if release else None,
    )


def sidecar(path: Path) -> Path:
    """Where the record of a JSON Lines file is. Parquet holds its own, in the footer."""
    return path.with_suffix(".origin.json")


def write_sidecar(path: Path, record: Record) -> None:
    sidecar(path).write_text(json.dumps({"sha256": sha256(path), "record": asdict(record)}))


def read_record(path: Path) -> Record | None:
    """None for a file that is missing or damaged, or whose origin is unknown."""
    try:
        if path.suffix == ".parquet":
            return _footer_record(path, file_version(path))
        saved = json.loads(sidecar(path).read_text())
        # The two files are replaced one after the other; the digest tells if a crash came between.
        return Record(**saved["record"]) if saved["sha256"] == sha256(path) else None
    except (FileNotFoundError, pa.ArrowInvalid, KeyError, TypeError, ValueError):
        return None


def file_version(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


def any_replaced(versions: Versions) -> bool:
    return any(file_version(path) != version for path, version in versions.items())


@lru_cache(4096)  # every commit asks for every partition's
def _footer_record(path: Path, version: tuple[int, ...]) -> Record:
    return Record(**json.loads(pq.read_metadata(path).metadata[METADATA_KEY.encode()]))


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
