"""Which files make up a release, in every layout that OpenAlex has used."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from oca_assets.core.compression import COMPRESSED
from oca_assets.core.errors import InputError
from oca_assets.core.files import Location, SourceFile
from oca_assets.schema.entities import OPENALEX_ENTITY_TABLES, folder_of
from oca_assets.sources.fetch.folder import WORKS as FETCHED_WORKS
from oca_assets.sources.fetch.folder import finished_fetch
from oca_assets.sources.file_forms import (
    ARCHIVE_SUFFIXES,
    JSON_SUFFIXES,
    head_of,
    is_note,
    not_read,
    refuse_unreadable,
    starts_as_json,
    suffix,
)
from oca_assets.sources.openalex.forms import holds_other_entities, names_a_work, refuse_flattened
from oca_assets.sources.openalex.manifest import Manifest, read_manifest

Kind = Literal["works", "entities", "deleted", "merged", "merged_sources"]

# Where works stand, from the bucket's root or a folder below it. Of equals, the first is read.
_TREES = (
    *("data/parquet/works", "data/jsonl/works", "parquet/works", "jsonl/works"),
    *("data/works", "works", "legacy-data/works"),
)
_ENTITY_FOLDERS = frozenset(map(folder_of, OPENALEX_ENTITY_TABLES))
_RECORD_SUFFIXES = (*JSON_SUFFIXES, ".parquet")
_UNLISTED = "the manifest does not list it"
_CSV = rf"\.csv({COMPRESSED})?"
_REMOVALS = re.compile(rf"(deleted|merged)_ids{_CSV}")
_MERGED_SOURCES = re.compile(rf"(sources/merged_ids|merged_ids/sources/[^/]+){_CSV}")


@dataclass(frozen=True)
class SnapshotFile:
    file: SourceFile
    kind: Kind

    @property
    def folder_date(self) -> str | None:
        match = re.search(r"updated_date=(\d{4}-\d\d-\d\d)/[^/]*$", self.file.location.path)
        return match[1] if match else None


@dataclass(frozen=True)
class Snapshot:
    location: Location
    files: list[SnapshotFile]  # records first, from the earliest file to the latest
    release_date: date | None  # the manifest's
    warnings: list[str]  # of the files that are not read, or that the manifest has lost
    is_whole_release: bool = False  # whether it has a release's manifest, and so matches it
    fetched: str | None = None  # what `oca fetch` was asked for, if it wrote the folder


def find_snapshot(location: Location) -> Snapshot:
    if fetched := finished_fetch(str(location)):
        (file,) = (location / FETCHED_WORKS).files()
        only = [SnapshotFile(file, "works")]
        subject = fetched.query.subject
        return Snapshot(location, only, fetched.began, fetched.warnings, fetched=subject)
    trees = [(location / name, (location / name).files(must_exist=False)) for name in _TREES]
    trees = [(tree, files) for tree, files in trees if _is_a_tree(tree, files)]
    if not trees:
        trees = [(location, location.files())]
    tree, files = max(trees, key=lambda candidate: _preference(*candidate))

    manifest = read_manifest(files)
    lists = _removal_lists(tree, files, "works") + _merged_sources(tree, files)
    candidates = _without(files, lists)
    if manifest:
        listed = manifest.listed(tree, files)
        works, warnings = _chosen(candidates, lambda file: file.name in listed, _UNLISTED)
    elif len(files) == 1 and files[0].location == location:
        works, warnings = files, []
    else:
        candidates = [file for file in candidates if not _is_of_an_entity(file)]
        works, warnings = _chosen(candidates, _holds_works, "it does not hold works")
        if tree != location:
            warnings += not_read(_works_outside(location), f"it is outside {tree}")
    if not works:
        cause = "holds no OpenAlex works (JSON or Parquet files)"
        raise InputError(location, "; ".join([cause, *warnings]))
    found = [SnapshotFile(file, "works") for file in works] + lists
    return _snapshot(tree, found, manifest, warnings)


def find_entities(works: Snapshot, name: str) -> Snapshot | None:
    """The folder of that name which goes with these works, if the snapshot has it."""
    taken = {item.file.location.path for item in works.files if item.kind == "works"}
    folders = []
    for folder in (root / name for root in _roots(works)):
        files = [file for file in folder.files(must_exist=False) if file.location.path not in taken]
        if _is_a_tree(folder, files):
            folders.append((folder, files))
    if not folders:
        return None
    folder, files = max(folders, key=lambda found: _release_date(found[1]) == works.release_date)

    manifest = read_manifest(files)
    lists = _removal_lists(folder, files, name)
    if manifest:
        listed = manifest.listed(folder, files)
        parts, warnings = _chosen(_without(files, lists), lambda f: f.name in listed, _UNLISTED)
    else:
        parts, warnings = _chosen(_without(files, lists), _holds_records, "it holds no records")
    release_date = manifest.release_date if manifest else None
    if release_date and works.release_date and release_date != works.release_date:
        warnings.append(f"its release is of {release_date}, but the works' of {works.release_date}")
    found = [SnapshotFile(file, "entities") for file in parts] + lists
    return _snapshot(folder, found, manifest, warnings)


def _snapshot(
    folder: Location, files: list[SnapshotFile], manifest: Manifest | None, warnings: list[str]
) -> Snapshot:
    if manifest is None:
        return Snapshot(folder, files, None, warnings)
    if manifest.disagreement:
        return Snapshot(folder, files, manifest.release_date, [manifest.disagreement, *warnings])
    return Snapshot(folder, files, manifest.release_date, warnings, is_whole_release=True)


def _roots(works: Snapshot) -> list[Location]:
    """Where other folders can stand: beside a tree of works, or among loose files."""
    if posixpath.basename(works.location.path) == "works":
        return _beside(works.location)
    is_one_file = works.files[0].file.location == works.location
    return [] if is_one_file else [works.location]


def _beside(tree: Location) -> list[Location]:
    """The folder that holds `tree`, and its twin in the other format."""
    twin = {"jsonl": "parquet", "parquet": "jsonl"}.get(posixpath.basename((tree / "..").path))
    return [tree / "..", *([tree / f"../../{twin}"] if twin else [])]


def _without(files: list[SourceFile], lists: list[SnapshotFile]) -> list[SourceFile]:
    in_lists = {item.file.location.path for item in lists}
    return [f for f in files if f.location.path not in in_lists and not is_note(f.name)]


def _chosen(
    files: list[SourceFile], is_read: Callable[[SourceFile], bool], otherwise: str
) -> tuple[list[SourceFile], list[str]]:
    """The files to read, and a warning of the others."""
    others = {file.name: None for file in files if not is_read(file)}
    return [file for file in files if file.name not in others], not_read(list(others), otherwise)


def _is_a_tree(folder: Location, files: list[SourceFile]) -> bool:
    return any(
        file.location != folder and not is_note(file.name) and not _REMOVALS.fullmatch(file.name)
        for file in files
    )


def _is_named_as_records(name: str) -> bool:
    is_a_part = not suffix(name) and bool(re.search(f"(?i){COMPRESSED}$", name))
    return (is_a_part or suffix(name) in _RECORD_SUFFIXES) and not is_note(name)


def _holds_works(file: SourceFile) -> bool:
    """With no manifest to go by, a file whose name says nothing is told by its first bytes."""
    if _is_named_as_records(file.name):
        return True
    refuse_flattened(file, head := _head(file))
    return head.startswith(b"PAR1") or (starts_as_json(head) and names_a_work(head))


def _holds_records(file: SourceFile) -> bool:
    if _is_named_as_records(file.name):
        return True
    return (head := _head(file)).startswith(b"PAR1") or starts_as_json(head)


def _head(file: SourceFile) -> bytes:
    refuse_unreadable(file, file.name)
    if suffix(file.name) in ARCHIVE_SUFFIXES:
        raise InputError(file, "is an archive; unpack it, and move it out of the folder")
    return head_of(file)


def _is_of_an_entity(file: SourceFile) -> bool:
    """The folder's name is not enough: people also sort works into `authors/` or `topics/`."""
    *folders, name = file.name.split("/")
    return not _ENTITY_FOLDERS.isdisjoint(folders) and (
        bool(_REMOVALS.fullmatch(name)) or holds_other_entities(file)
    )


def _works_outside(location: Location) -> list[str]:
    """Files beside the tree that is read, other than the bucket's other trees and entities."""
    return [
        file.name
        for file in location.files()
        if not file.name.startswith(tuple(f"{tree}/" for tree in _TREES))
        and not re.search("updated_date=|(deleted|merged)_ids", file.name)
        and (_is_named_as_records(file.name) or suffix(file.name) in ARCHIVE_SUFFIXES)
        and not _is_of_an_entity(file)
    ]


def _preference(tree: Location, files: list[SourceFile]) -> tuple[date, int]:
    """A copy of the whole bucket holds several trees: take the newest and most complete."""
    lists = sum(bool(_REMOVALS.fullmatch(file.name)) for file in files)
    return _release_date(files) or date.min, lists


def _release_date(files: list[SourceFile]) -> date | None:
    manifest = read_manifest(files)
    return manifest.release_date if manifest else None


def _removal_lists(tree: Location, files: list[SourceFile], name: str) -> list[SnapshotFile]:
    lists = [
        SnapshotFile(file, "deleted" if match[1] == "deleted" else "merged")
        for file in files
        if (match := _REMOVALS.fullmatch(file.name))
    ]
    if posixpath.basename(tree.path) == name:
        lists += [
            SnapshotFile(replace(file, name=f"merged_ids/{name}/{file.name}"), "merged")
            for file in (tree / f"../merged_ids/{name}").files(must_exist=False)
            if not is_note(file.name)
        ]
    return lists


def _merged_sources(tree: Location, files: list[SourceFile]) -> list[SnapshotFile]:
    """They stand beside a tree of works, in either format's folder, or among loose files."""
    if posixpath.basename(tree.path) == "works":
        files = [
            replace(file, name=f"{folder}/{file.name}")
            for root in sorted(_beside(tree), key=str)
            for folder in ("sources", "merged_ids/sources")
            for file in (root / folder).files(must_exist=False)
        ]
    by_name = {file.name: file for file in files if _MERGED_SOURCES.fullmatch(file.name)}
    return [SnapshotFile(file, "merged_sources") for file in by_name.values()]
