"""Changing a home. Each change replaces the manifest once, under a lock.

The catalog and `tables/` follow from the manifest, so a kill between them loses nothing: the next
command brings them into line.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from oca_assets.core.atomic import move_into_place, scratch_folder
from oca_assets.core.errors import InputError, OcaError
from oca_assets.schema.tables import TABLES_BY_NAME
from oca_assets.storage import editions
from oca_assets.storage.cache import Cache
from oca_assets.storage.catalog import build_catalog
from oca_assets.storage.home import CATALOG, STORE, Home, find_edition
from oca_assets.storage.links import link, link_tables
from oca_assets.storage.manifest import FORMAT_VERSION, Edition, File, Manifest, StoredPartition
from oca_assets.storage.origins import Origin, outdated_facts
from oca_assets.storage.partitions import describe

_STORED = re.compile(r".+\.(rows|rejects)\.\w+\.(parquet|jsonl)")  # as `_in_store` names them


def hold(
    home: Home, partitions: Sequence[StoredPartition], scratch: Path
) -> tuple[Manifest, list[StoredPartition]]:
    """Keep checked partitions, unpublished. Returns them as they now are, in the store."""
    with _changing(home, scratch) as before:
        held = [_into_store(home, stored, scratch) for stored in partitions]
        manifest = before.holding(held)
        home.save(manifest, scratch)
    return manifest, held


def publish(
    home: Home, partitions: Sequence[StoredPartition], scratch: Path, is_refresh: bool = False
) -> Manifest:
    """All of `partitions` or none. A refresh is the whole graph, and not one of its steps."""
    with _changing(home, scratch) as before:
        partitions = [_into_store(home, stored, scratch) for stored in partitions]
        manifest = before.publishing(partitions)
        inputs = manifest.tables().input_facts()
        _refuse_overtaken(home, partitions, inputs)
        manifest = editions.keeping_previous(home, before, manifest, scratch)
        if is_refresh:
            pending = [s for s in manifest.pending if _has_inputs(s, inputs)]
            manifest = manifest.model_copy(update={"pending": pending})
        _save_manifest_and_catalog(home, manifest, scratch)
        gone = {n for s in before.published for n in s.links} - {
            name for stored in manifest.published for name in stored.links
        }
        for name in gone:
            (home.path / name).unlink(missing_ok=True)
        unused = _unused(home, manifest, {s.table for s in partitions} if is_refresh else set())
        # Delete leftover shards here, because an asset that is switched off never does so itself.
        if is_refresh and inputs != before.tables().input_facts():
            unused |= shard_files(home)
        _remove(home, manifest, unused | _of_dropped_editions(home, before, manifest))
    return manifest


def save_edition(path: Path, name: str) -> Edition:
    home = Home.open(path)
    with scratch_folder(home.path) as scratch, _changing(home, scratch) as before:
        link_tables(home, before.published, scratch)  # which can restore a file
        manifest = editions.saving(home, before, name, scratch)
        _save_manifest_and_catalog(home, manifest, scratch)
    return find_edition(path, manifest, name)


def remove_edition(path: Path, name: str) -> int:
    """Returns the bytes that it freed. After a kill, the next refresh removes what is left."""
    home = Home.open(path)
    # A run may have found one of the edition's cache files, and not have listed it yet.
    with home.alone(), scratch_folder(home.path) as scratch, _changing(home, scratch) as before:
        manifest = before.with_edition(find_edition(path, before, name).name, None)
        files = _of_dropped_editions(home, before, manifest) | _in_the_store(home)
        _save_manifest_and_catalog(home, manifest, scratch)
        return _remove(home, manifest, files)


def _of_dropped_editions(home: Home, before: Manifest, after: Manifest) -> set[Path]:
    files: set[Path] = set()
    for edition in (each for each in before.editions if each not in after.editions):
        with suppress(InputError):  # its list is damaged, which must not keep it from going
            files |= editions.files_of(home, edition)
    return files


def _remove(home: Home, manifest: Manifest, paths: set[Path]) -> int:
    freed = 0
    for path in editions.removable(home, manifest, paths):
        with suppress(FileNotFoundError):
            size = path.stat().st_size
            path.unlink()
            freed += size
    return freed


def shard_files(home: Home) -> set[Path]:
    """The cache files of computed tables, with any that a stopped run left."""
    computed = (table for table in TABLES_BY_NAME.values() if not table.inputs)
    return {path for table in computed for path in Cache(home.cache(table.name)).files()}


def repair(path: Path) -> None:
    """Give a home that was moved, copied, damaged or left by a kill its catalog and links back."""
    home = Home.open(path)
    # A home that is read-only can still be read.
    with (
        suppress(OSError),
        scratch_folder(home.path) as scratch,
        _changing(home, scratch) as manifest,
    ):
        link_tables(home, manifest.published, scratch)  # first, since it can restore a file
        _save_manifest_and_catalog(home, manifest, scratch)


@contextmanager
def _changing(home: Home, scratch: Path) -> Iterator[Manifest]:
    with home.lock("commit"):
        manifest = home.manifest()
        # Format 3 only adds to format 2. Its number keeps out versions that know no editions, and
        # would remove their files.
        current = manifest.model_copy(update={"format_version": FORMAT_VERSION})
        yield _migrate(home, scratch) if manifest.format_version == 1 else current


def _migrate(home: Home, scratch: Path) -> Manifest:
    from oca_assets.storage.format_1 import obsolete_files, with_checksum

    def cached(files: list[File]) -> list[File]:
        return [with_checksum(home.path, file, decode=False) for file in files]

    def migrated(stored: StoredPartition) -> StoredPartition:
        def kept(file: File, kind: str) -> File:
            moved = _in_store(stored, with_checksum(home.path, file, decode=True), kind)
            link(home.path / file.path, home.path / moved.path, scratch)
            return moved

        return stored.model_copy(
            update={
                "file": kept(stored.file, "rows"),
                "rejects": stored.rejects and kept(stored.rejects, "rejects"),
                "cache": cached(stored.cache),
                "row_files": cached(stored.row_files),
            }
        )

    manifest = Manifest(
        synthetic=home.is_synthetic, published=list(map(migrated, home.manifest().published))
    )
    _save_manifest_and_catalog(home, manifest, scratch)
    for path in list(obsolete_files(home.path)):
        path.unlink()
    return manifest


def _in_store(stored: StoredPartition, file: File, kind: str) -> File:
    name = f"{stored.table}.{stored.partition.stem}.{kind}.{file.checksum}{Path(file.path).suffix}"
    return File(path=f"{STORE}/{name}", checksum=file.checksum)


def _into_store(home: Home, stored: StoredPartition, scratch: Path) -> StoredPartition:
    def moved(file: File, kind: str) -> File:
        if not (home.path / file.path).is_relative_to(scratch):
            return file
        kept = _in_store(stored, file, kind)
        if not home.is_intact(kept):
            move_into_place(home.path / file.path, home.path / kept.path)
        return kept

    rejects = stored.rejects and moved(stored.rejects, "rejects")
    return stored.model_copy(update={"file": moved(stored.file, "rows"), "rejects": rejects})


def _has_inputs(stored: StoredPartition, inputs: Origin) -> bool:
    return not outdated_facts(stored.origin, stored.origin | inputs)


def _refuse_overtaken(home: Home, partitions: Sequence[StoredPartition], inputs: Origin) -> None:
    for stored in partitions:
        is_there = all((home.path / file.path).exists() for file in stored.files)
        if not (is_there and _has_inputs(stored, inputs)):
            raise OcaError(
                f"Another run replaced the inputs of {describe({stored.table: [stored.partition]})}"
                " while it was being built. Nothing was changed; run it again"
            )


def _save_manifest_and_catalog(home: Home, manifest: Manifest, scratch: Path) -> None:
    # What can fail for lack of space comes before the manifest, and only renames after it.
    catalog = build_catalog(home, manifest, scratch)
    home.save(manifest, scratch)
    if catalog:
        (home.path / f"{CATALOG}.wal").unlink(missing_ok=True)  # it belongs to the old one
        move_into_place(catalog, home.path / CATALOG)
    link_tables(home, manifest.published, scratch)


def _in_the_store(home: Home) -> set[Path]:
    ours = (_STORED, editions.MANIFEST_NAME)
    return {p for p in (home.path / STORE).iterdir() if any(n.fullmatch(p.name) for n in ours)}


def _unused(home: Home, manifest: Manifest, refreshed: set[str]) -> set[Path]:
    """The files that may go, unless the home or an edition lists them."""
    everything = (*manifest.published, *manifest.pending)
    used = {home.path / file.path for stored in everything for file in stored.files}
    unused = _in_the_store(home)
    tables = manifest.tables()
    inputs = tables.input_facts()
    # Steps that are run one by one may yet fail, and the earlier scan would then be wanted again.
    is_settled = all(_has_inputs(s, inputs) for s in tables.all if s.table in TABLES_BY_NAME)
    for stored in (stored for stored in tables.all if stored.rejects):
        cached = Cache(home.cache(stored.table)).files()
        if stored.table in refreshed:
            unused.update(cached)
        elif is_settled:
            # A newer file is from a read that is under way, or that will be resumed.
            newest = max((path.stat().st_mtime_ns for path in cached if path in used), default=0)
            unused.update(path for path in cached if path.stat().st_mtime_ns < newest)
    return unused
