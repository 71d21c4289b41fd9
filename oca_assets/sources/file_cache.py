"""Source files converted once, each to a Parquet file that is kept until the source changes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from oca_assets.core.database import Database, Relation
from oca_assets.core.files import SourceFile
from oca_assets.core.progress import Progress
from oca_assets.core.sql import parquet_scan
from oca_assets.sources.accounting import refuse_many_rejects
from oca_assets.storage.cache import Cache


@dataclass(frozen=True)
class Part:
    file: SourceFile
    key: str  # a digest of the file and of the code that reads it
    cache: Cache
    name: str  # in the cache

    @property
    def path(self) -> Path:
        return self.cache[self.name]

    @property
    def file_id(self) -> int:
        return int(self.key[:15], 16)


# Writes a part's rows to a path. Each has `file_id`, `position` and any `rejection`.
Convert = Callable[[Database, Part, Path, Progress], None]


def uncached(parts: Sequence[Part]) -> list[int]:
    return [number for number, part in enumerate(parts) if not part.cache.is_intact(part.name)]


def fill_cache(
    db: Database,
    task: str,
    parts: Sequence[Part],
    convert: Convert,
    scratch: Path,
    only: range | None = None,
) -> None:
    """Each file is kept as soon as it is done, so an interrupted read resumes."""
    wanted = parts if only is None else parts[only.start : only.stop]
    mine = [wanted[number] for number in uncached(wanted)]
    if not mine:
        return
    missing = [part for part in parts if part.name not in part.cache]
    size = sum(part.file.size for part in missing)
    progress = Progress(task, size, files=len(parts), files_done=len(parts) - len(missing))

    def read(part: Part) -> None:
        own, aside = db.for_thread(), scratch / f"{part.name}.parquet"
        convert(own, part, aside, progress)
        refuse_many_rejects(own, part.file, own.parquet(aside))
        part.cache.add(part.name, aside)
        progress.advance(0, files=1)

    # Inflating is serial within a file, so files go side by side, the largest first.
    db.side_by_side(read, sorted(mine, key=lambda part: -part.file.size))
    progress.report()


def file_table(db: Database, parts: Sequence[Part]) -> Relation:
    return db.from_records(
        ({"file_id": p.file_id, "file": p.file.name, "file_order": n} for n, p in enumerate(parts)),
        {"file_id": "BIGINT", "file": "VARCHAR", "file_order": "INTEGER"},
    )


def cached_rejects(db: Database, parts: Sequence[Part]) -> Relation:
    return db.store(
        db.sql(
            """
            SELECT file, position, rejection AS reason
            FROM {{ records }} JOIN {{ files }} USING (file_id) WHERE rejection IS NOT NULL
            """,
            records=parquet_scan((part.path for part in parts), same_columns=False),
            files=file_table(db, parts),
        )
    )
