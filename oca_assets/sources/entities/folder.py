"""An entity's folder read once: a cache file for each of its files, then the live records."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from threading import Semaphore

from oca_assets.core.database import Database, Relation
from oca_assets.core.files import Location, SourceFile, digest
from oca_assets.core.progress import Progress
from oca_assets.core.settings import Settings
from oca_assets.schema.columns import Table
from oca_assets.schema.entities import NO_SUCH_FOLDER, OPENALEX_AUTHORS, folder_of
from oca_assets.sources.entities.kinds import KINDS
from oca_assets.sources.entities.reader import convert
from oca_assets.sources.file_cache import Part, cached_rejects, file_table, fill_cache
from oca_assets.sources.openalex.layout import SnapshotFile, find_entities, find_snapshot
from oca_assets.sources.openalex.live import copies_to_drop
from oca_assets.sources.reader import Reader
from oca_assets.storage.cache import Cache
from oca_assets.storage.loaded import Loaded

CACHE_VERSION = "feb702000686"  # of `convert`
# Records are wide, so on a machine of many cores it is memory that limits the files read at once.
_MEMORY_FOR_A_FILE = 500_000_000


class EntityFolder(Reader):
    def __init__(self, table: Table, settings: Settings, cache: Path) -> None:
        self._table, self._name, self._cache = table, folder_of(table), Cache(cache)
        self._version = CACHE_VERSION, table.types()
        self._room = Semaphore(max(1, settings.memory // _MEMORY_FOR_A_FILE))
        works = find_snapshot(Location.parse(str(settings.openalex), settings.s3_anonymous))
        found = find_entities(works, self._name)
        self._warnings = found.warnings if found else [NO_SUCH_FOLDER]
        items = found.files if found else []
        with ThreadPoolExecutor(16) as pool:  # on S3, each fingerprint is a request
            self._parts = list(pool.map(self._part, items))
        self._items = {part.key: item for part, item in zip(self._parts, items, strict=True)}

    def _part(self, item: SnapshotFile) -> Part:
        key = digest(item.file.fingerprint(), item.folder_date, self._version)
        # The rejects of all folders are listed together, so their files' names must differ.
        is_inside = not item.file.name.startswith("merged_ids/")
        file = replace(item.file, name=f"{self._name}/{item.file.name}") if is_inside else item.file
        return Part(file, key, self._cache, f"{item.kind}-{key}")

    def files(self) -> list[SourceFile]:
        return [part.file for part in self._parts]

    def fingerprint(self) -> str:
        keys = [part.key for part in self._parts]
        return f"{len(keys)} files {digest(keys, self._warnings)}"

    def load(self, db: Database, scratch: Path) -> Loaded:
        if not any(item.kind == "entities" for item in self._items.values()):
            return Loaded(db.empty(self._table.types()), warnings=self._warnings)

        def read(db: Database, part: Part, to: Path, progress: Progress) -> None:
            with self._room:
                convert(db, self._table, self._items[part.key], part.file_id, to, progress)

        fill_cache(db, f"Reading OpenAlex's {self._name}", self._parts, read, scratch)
        files = self._of_kind("entities")
        copies = db.parquet(*files)
        usable, dropped = copies.filter("rejection IS NULL"), self._dropped(db, copies)
        rejects = cached_rejects(db, self._parts)
        records = db.count(usable) + db.count(rejects)
        loaded = Loaded(
            rows=dropped,
            read=records,
            filtered=dict(dropped.aggregate("reason, count(*)").order("reason").fetchall()),
            rejects=rejects,
            warnings=self._warnings + ([] if records else ["its files hold no records"]),
            cache_files=[part.path.name for part in self._parts],
        )
        # The authors are too many to write twice, so they stay in the cache as the works do.
        if self._table is OPENALEX_AUTHORS:
            return replace(loaded, row_files=[path.name for path in files])
        return replace(loaded, rows=usable.join(dropped, "file_id, position", "anti"))

    def _dropped(self, db: Database, copies: Relation) -> Relation:
        kind, columns = KINDS[self._name], list(self._table.types())
        removed = {
            "placeholder": db.sql(
                "SELECT openalex_url({{ kind.prefix }}, unnest({{ kind.placeholders }}::BIGINT[]))"
                " AS id",
                kind=kind,
            )
        }
        for listed, reason in (("deleted", "deleted"), ("merged", "merged away")):
            if paths := self._of_kind(listed):
                removed[reason] = db.parquet(*paths)
        citations = "cited_by_count" if "cited_by_count" in columns else "0"
        ranked = copies.select(f"*, updated_date AS updated_at, {citations} AS citations_total")
        return copies_to_drop(db, ranked, file_table(db, self._parts), "id", columns, removed)

    def _of_kind(self, kind: str) -> list[Path]:
        return [part.path for part in self._parts if self._items[part.key].kind == kind]
