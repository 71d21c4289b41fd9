"""The snapshot read once: a cache file for each source file, then the choice of live works."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from oca_assets.core.database import Database, Relation
from oca_assets.core.files import Location, SourceFile, digest
from oca_assets.core.progress import Progress, log
from oca_assets.core.settings import Settings
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.accounting import refuse_no_records
from oca_assets.sources.file_cache import Part, cached_rejects, file_table, fill_cache, uncached
from oca_assets.sources.openalex.layout import SnapshotFile, find_snapshot
from oca_assets.sources.openalex.live import dropped_copies
from oca_assets.sources.openalex.missing_fields import check_fields
from oca_assets.sources.openalex.reader import convert
from oca_assets.sources.openalex.release import release_facts
from oca_assets.sources.reader import Reader, refuse_blank
from oca_assets.storage.cache import Cache
from oca_assets.storage.loaded import Loaded
from oca_assets.storage.manifest import StoredPartition

# Of `convert`. A new one costs every user a new scan.
CACHE_VERSION = "2"
# A cache file's name says what it holds beyond the fields that every run reads. No table's rows
# depend on that but those of the group that needs it.
_DETAILS, _REFERENCES = "-details", "-references"


def has_details(scan: StoredPartition) -> bool:
    """Whether it was read for the observatory."""
    return all(_DETAILS in Path(file.path).name for file in scan.row_files)


def has_references(scan: StoredPartition) -> bool:
    """Whether it was read for the citation graph."""
    return all(_REFERENCES in Path(file.path).name for file in scan.row_files)


def serves(settings: Settings, scan: StoredPartition) -> bool:
    """Whether it has what the groups that are switched on need."""
    lacks_details = settings.observatory and not has_details(scan)
    return not (lacks_details or (settings.citations and not has_references(scan)))


class Scan(Reader):
    def __init__(self, settings: Settings, source: str, cache: Path) -> None:
        self._settings, self._cache = settings, Cache(cache)
        self.snapshot = find_snapshot(Location.parse(source, settings.s3_anonymous))
        with ThreadPoolExecutor(16) as pool:  # on S3, each fingerprint is a request
            self._parts = list(pool.map(self._part, self.snapshot.files))
        self._items = dict(
            zip((part.key for part in self._parts), self.snapshot.files, strict=True)
        )

    def _part(self, item: SnapshotFile) -> Part:
        key = digest(
            item.file.fingerprint(), item.folder_date, (CACHE_VERSION, OPENALEX_SCAN.types())
        )
        name = f"{item.kind}-{key}"
        extras = self._extras(name) if item.kind == "works" else ""
        return Part(item.file, key, self._cache, name + extras)

    def _extras(self, name: str) -> str:
        """Those that are wanted, and those that the cache has: a forgotten flag loses no scan."""
        forms = (_DETAILS, _REFERENCES, _DETAILS + _REFERENCES)
        cached = "".join(form for form in forms if name + form in self._cache)
        wanted = {_DETAILS: self._settings.observatory, _REFERENCES: self._settings.citations}
        return "".join(extra for extra, is_wanted in wanted.items() if is_wanted or extra in cached)

    @property
    def warnings(self) -> list[str]:
        return self.snapshot.warnings

    def try_first_records(self, db: Database) -> None:
        works = [item.file for item in self.snapshot.files if item.kind == "works"]
        refuse_blank(self.snapshot.location, works)

    def fingerprint(self) -> str:
        keys = [part.key for part in self._parts]
        manifest = self.snapshot.release_date, self.snapshot.is_whole_release
        return f"{len(keys)} files {digest(keys, manifest)}"

    def uncached(self) -> list[int]:
        """The positions, among the snapshot's files, of those still to be read."""
        return uncached(self._parts)

    def files_left(self) -> list[SourceFile]:
        """Those that have no cache file. The others' are not verified here."""
        return [part.file for part in self._parts if part.name not in self._cache]

    def read_files(self, db: Database, scratch: Path, only: range | None = None) -> None:
        def read(db: Database, part: Part, to: Path, progress: Progress) -> None:
            extras = _DETAILS in part.name, _REFERENCES in part.name
            convert(db, self._items[part.key], part.file_id, to, progress, *extras)

        fill_cache(db, "Scanning OpenAlex", self._parts, read, scratch, only)

    def load(self, db: Database, scratch: Path) -> Loaded:
        """The works stay in the cache, and the rows are the copies to leave out."""
        self.read_files(db, scratch)
        log.info("Choosing the newest copy of each work")
        copies = self._cached(db, "works")
        assert copies is not None
        refuse_no_records(db, self.snapshot.location, copies)
        usable = copies.filter("rejection IS NULL")
        files = {part.file_id: self._items[part.key] for part in self._parts}
        gaps = check_fields(db, self.snapshot.location, files, usable, self._settings)
        deleted, merged = self._cached(db, "deleted"), self._cached(db, "merged")
        dropped = dropped_copies(db, copies, file_table(db, self._parts), deleted, merged)

        rejects = cached_rejects(db, self._parts)
        years = usable.filter("publication_year IS NOT NULL")
        return Loaded(
            rows=dropped,
            # An unusable line of a deleted list is a reject too, so it counts as a record read.
            read=db.count(usable) + db.count(rejects),
            filtered=dict(dropped.aggregate("reason, count(*)").order("reason").fetchall()),
            rejects=rejects,
            facts=release_facts(db, usable, self.snapshot.release_date)
            | {
                "is_whole_release": self.snapshot.is_whole_release,
                "fetched": self.snapshot.fetched,
            },
            warnings=gaps,
            works_by_year=dict(years.aggregate("publication_year, count(*)").order("1").fetchall()),
            cache_files=[part.path.name for part in self._parts],
            row_files=[part.path.name for part in self._parts if part.name.startswith("works-")],
        )

    def _cached(self, db: Database, kind: str) -> Relation | None:
        paths = [part.path for part in self._parts if self._items[part.key].kind == kind]
        return db.parquet(*paths) if paths else None
