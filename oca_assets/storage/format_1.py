"""Homes of format 1, which have no manifest: each file under `tables/` says where it came from."""

import hashlib
import json
import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from oca_assets.core.settings import LEVELS
from oca_assets.schema.sources import REJECTED_RECORDS
from oca_assets.schema.tables import TABLES
from oca_assets.storage.checksums import checksum
from oca_assets.storage.manifest import Accounts, File, Manifest, StoredPartition, Tables
from oca_assets.storage.origins import Origin, code_fact, outdated_facts

_FILE = re.compile(rf"(all|(?:(?:{'|'.join(LEVELS)})-)?[0-9]{{4}})\.(parquet|jsonl)")
# No file has this checksum, so a reader names the partition and a run builds it again.
_DAMAGED = "damaged"


def read_format_1(home: Path, is_synthetic: bool) -> Manifest:
    files = [path for path in home.glob("tables/*/*") if _FILE.fullmatch(path.name)]
    files.sort(key=lambda path: (path.stat().st_mtime_ns, path))
    published = [_partition(home, path) for path in files]
    # A copy can have other times. Whatever follows from the home's last inputs is the latest.
    inputs = Tables(published).input_facts()
    published.sort(key=lambda stored: not outdated_facts(stored.origin, stored.origin | inputs))
    return Manifest(format_version=1, synthetic=is_synthetic, published=published)


def with_checksum(home: Path, file: File, decode: bool) -> File:
    """A file that cannot be read gets no checksum that would vouch for it.

    Without `decode`, only its footer is read, which shows whether it was cut.
    """
    if file.checksum:
        return file
    path = home / file.path
    try:
        if path.suffix == ".parquet":
            with pq.ParquetFile(path) as parquet:
                deque(parquet.iter_batches() if decode else (), maxlen=0)
        return File(path=file.path, checksum=checksum(path))
    except (FileNotFoundError, pa.ArrowInvalid):
        return File(path=file.path, checksum=_DAMAGED)
    except OSError as error:
        if error.errno:  # a fault of the machine; Arrow's complaints about the content have none
            raise
        return File(path=file.path, checksum=_DAMAGED)


def obsolete_files(home: Path) -> Iterator[Path]:
    """Those that the manifest makes needless."""
    yield from home.glob("tables/*/[0-9][0-9][0-9][0-9].origin.json")
    yield from home.glob(".catalog-stamp")


def _partition(home: Path, path: Path) -> StoredPartition:
    def file(path: Path, checksum: str | None = None) -> File:
        return File(path=path.relative_to(home).as_posix(), checksum=checksum)

    table, key = path.parent.name, path.stem.replace("-", "|")
    try:
        record, rows = _record(path)
    except PermissionError:
        raise
    except (OSError, pa.ArrowInvalid, LookupError, TypeError, ValueError):
        return StoredPartition(table=table, key=key, origin={}, file=file(path, _DAMAGED), rows=0)
    cache = [file(home / "cache" / table / name) for name in record["cache_files"]]
    works = [each for each in cache if Path(each.path).name.startswith("works-")]
    rejects = home / "tables" / REJECTED_RECORDS.name / f"{table}.parquet"
    return StoredPartition(
        table=table,
        key=key,
        origin=_origin(record["origin"]),
        file=file(path),
        rows=rows,
        accounts=Accounts(**{name: record[name] for name in Accounts.model_fields}),
        rejects=file(rejects) if rejects.exists() else None,
        cache=[each for each in cache if each not in works],
        row_files=works,
    )


def _origin(saved: Origin) -> Origin:
    # Whether the scan has the observatory's details is told by its files.
    kept = {fact: value for fact, value in saved.items() if fact not in ("has_details", "code")}
    # All tables had one version of the code, so rebuilding any of them makes this out of date.
    return kept | {code_fact(table.name): saved["code"] for table in TABLES}


def _record(path: Path) -> tuple[dict[str, Any], int]:
    if path.suffix == ".parquet":
        footer = pq.read_metadata(path)
        return json.loads(footer.metadata[b"oca"]), footer.num_rows
    saved, data = json.loads(path.with_suffix(".origin.json").read_text()), path.read_bytes()
    if saved["sha256"] != hashlib.sha256(data).hexdigest():
        raise ValueError("the file and its record do not belong together")
    return saved["record"], data.count(b"\n")
