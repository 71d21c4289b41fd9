"""The snapshot read once: a cache file for each source file, then the choice of live works."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from oca_assets.code_version import code_digest
from oca_assets.engine import Database, Relation, parquet_scan
from oca_assets.progress import Progress, log
from oca_assets.schema.columns import FIRST_CITING_YEAR
from oca_assets.settings import Settings
from oca_assets.sources.accounting import Loaded, refuse_no_records
from oca_assets.sources.files import Location, digest
from oca_assets.sources.openalex.layout import SnapshotFile, find_snapshot
from oca_assets.sources.openalex.live import dropped_copies
from oca_assets.sources.openalex.reader import convert
from oca_assets.storage.atomic import move_into_place

# The code that decides what a cache file holds. A change elsewhere costs no new scan.
_READER = (
    *("macros.sql", "sources/lines.py", "sources/parquet.py"),
    *("sources/openalex/fields.py", "sources/openalex/reader.py", "sources/openalex/works.sql"),
)


@dataclass(frozen=True)
class _Part:
    item: SnapshotFile
    key: str
    path: Path

    @property
    def file_id(self) -> int:
        return int(self.key[:15], 16)


class Scan:
    def __init__(self, settings: Settings, source: str, cache: Path) -> None:
        self._settings, self._cache = settings, cache
        self.snapshot = find_snapshot(Location.parse(source, settings.s3_anonymous))
        with ThreadPoolExecutor(16) as pool:  # on S3, each fingerprint is a request
            self._parts = list(pool.map(self._part, self.snapshot.files))

    def _part(self, item: SnapshotFile) -> _Part:
        key = digest(item.file.fingerprint(), item.folder_date, code_digest(*_READER))
        return _Part(item, key, self._cache / f"{item.kind}-{key}.parquet")

    def fingerprint(self) -> str:
        keys = [part.key for part in self._parts]
        return f"{len(keys)} files {digest(keys, self.snapshot.release_date)}"

    def cache_files(self) -> list[str]:
        return [part.path.name for part in self._parts]

    def uncached(self) -> list[int]:
        """The positions, among the snapshot's files, of those still to be read."""
        return [number for number, part in enumerate(self._parts) if not part.path.exists()]

    def read_files(self, db: Database, scratch: Path, only: range | None = None) -> None:
        """Each file is kept as soon as it is done, so an interrupted scan resumes."""
        uncached = self.uncached()
        parts = [self._parts[n] for n in uncached if only is None or n in only]
        if not parts:
            return
        progress = Progress(
            "Scanning OpenAlex",
            bytes_left=sum(self._parts[n].item.file.size for n in uncached),
            files=len(self._parts),
            files_done=len(self._parts) - len(uncached),
        )

        def read(part: _Part) -> None:
            aside = scratch / part.path.name
            convert(db.for_thread(), part.item, part.file_id, aside, progress)
            move_into_place(aside, part.path)

        # Inflating is serial within a file, so files go side by side, the largest first.
        parts.sort(key=lambda part: -part.item.file.size)
        with ThreadPoolExecutor(self._settings.threads) as pool:
            list(pool.map(read, parts))
        progress.report()

    def load(self, db: Database, scratch: Path) -> Loaded:
        """The rows are the copies to leave out; `live_works` applies them to the cache."""
        self.read_files(db, scratch)
        log.info("Choosing the newest copy of each work")
        copies = self._cached(db, "works")
        assert copies is not None
        refuse_no_records(db, self.snapshot.location, copies)
        files = db.from_records(
            (
                {"file_id": part.file_id, "file": part.item.file.name, "file_order": order}
                for order, part in enumerate(self._parts)
            ),
            {"file_id": "BIGINT", "file": "VARCHAR", "file_order": "INTEGER"},
        )
        dropped = dropped_copies(
            db, copies, files, self._cached(db, "deleted"), self._cached(db, "merged")
        )
        read, newest, last_cited = db.row(
            """
            SELECT count(*), max(updated_at) FILTER (rejection IS NULL)::DATE,
                   {% if dated %} NULL {% else %}
                   max(list_max([entry.year FOR entry IN citations_by_year])) {% endif %}
            FROM {{ copies }}
            """,
            copies=copies,
            dated=self.snapshot.release_date is not None,
        )
        release_date = self.snapshot.release_date or newest
        last_citing_year = release_date.year if release_date else last_cited or 0
        rejects = db.store(
            db.sql(
                """
                SELECT file, position, rejection AS reason
                FROM {{ records }} JOIN {{ files }} USING (file_id) WHERE rejection IS NOT NULL
                """,
                records=db.sql(
                    "FROM {{ files }}",
                    files=parquet_scan((part.path for part in self._parts), same_columns=False),
                ),
                files=files,
            )
        )
        # An unusable line of a deleted list is a reject too, so it counts as a record read.
        read += db.count(rejects) - db.count(copies.filter("rejection IS NOT NULL"))
        return Loaded(
            rows=dropped,
            read=read,
            filtered=dict(dropped.aggregate("reason, count(*)").order("reason").fetchall()),
            rejects=rejects,
            facts={
                "release_date": release_date and release_date.isoformat(),
                "last_citing_year": max(last_citing_year, FIRST_CITING_YEAR),
            },
            cache_files=self.cache_files(),
        )

    def _cached(self, db: Database, kind: str) -> Relation | None:
        paths = [part.path for part in self._parts if part.item.kind == kind]
        return db.parquet(*paths) if paths else None
