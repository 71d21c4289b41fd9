"""Which files make up a release, in every layout that OpenAlex has used."""

import json
import posixpath
import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from oca_assets.core.compression import COMPRESSED
from oca_assets.core.errors import InputError
from oca_assets.core.files import Location, SourceFile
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
from oca_assets.sources.openalex.forms import names_a_work, refuse_flattened

Kind = Literal["works", "deleted", "merged", "merged_sources"]

# Where works stand, from the bucket's root or a folder below it. Of equals, the first is read.
_TREES = (
    *("data/parquet/works", "data/jsonl/works", "parquet/works", "jsonl/works"),
    *("data/works", "works", "legacy-data/works"),
)
_WORKS_SUFFIXES = (*JSON_SUFFIXES, ".parquet")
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
    files: list[SnapshotFile]  # works first, from the earliest file to the latest
    release_date: date | None  # the manifest's
    warnings: list[str]  # of the files that are not read
    is_whole_release: bool = False  # whether it has a manifest, and so matches it
    fetched: str | None = None  # what `oca fetch` was asked for, if it wrote the folder


def find_snapshot(location: Location) -> Snapshot:
    if fetched := finished_fetch(str(location)):
        (file,) = (location / FETCHED_WORKS).files()
        only = [SnapshotFile(file, "works")]
        return Snapshot(location, only, fetched.began, [], fetched=fetched.query.subject)
    trees = [(location / name, (location / name).files(must_exist=False)) for name in _TREES]
    trees = [(tree, files) for tree, files in trees if _is_a_tree(tree, files)]
    if not trees:
        trees = [(location, location.files())]
    tree, files = max(trees, key=lambda candidate: _preference(*candidate))

    release_date, sizes = _read_manifest(files)
    lists = _removal_lists(tree, files) + _merged_sources(tree, files)
    in_lists = {item.file.location.path for item in lists}
    candidates = [f for f in files if f.location.path not in in_lists and not is_note(f.name)]
    if sizes is not None:
        listed = _listed(tree, files, sizes)
        works = [file for file in candidates if file.name in listed]
        others = [file.name for file in candidates if file.name not in listed]
        warnings = not_read(others, "the manifest does not list it")
    elif len(files) == 1 and files[0].location == location:
        works, warnings = files, []
    else:
        works, warnings = _loose_works(candidates)
        if tree != location:
            warnings += not_read(_works_outside(location), f"it is outside {tree}")
    if not works:
        cause = "holds no OpenAlex works (JSON or Parquet files)"
        raise InputError(location, "; ".join([cause, *warnings]))
    found = [SnapshotFile(file, "works") for file in works] + lists
    return Snapshot(tree, found, release_date, warnings, is_whole_release=sizes is not None)


def _is_a_tree(folder: Location, files: list[SourceFile]) -> bool:
    return any(
        file.location != folder and not is_note(file.name) and not _REMOVALS.fullmatch(file.name)
        for file in files
    )


def _is_named_as_works(name: str) -> bool:
    is_a_part = not suffix(name) and bool(re.search(f"(?i){COMPRESSED}$", name))
    return (is_a_part or suffix(name) in _WORKS_SUFFIXES) and not is_note(name)


def _loose_works(files: list[SourceFile]) -> tuple[list[SourceFile], list[str]]:
    """With no manifest to go by, a file whose name says nothing is told by its first bytes."""
    works, others = [], []
    for file in files:
        if _is_named_as_works(file.name) or _holds_works(file):
            works.append(file)
        else:
            others.append(file.name)
    return works, not_read(others, "it does not hold works")


def _holds_works(file: SourceFile) -> bool:
    refuse_unreadable(file, file.name)
    if suffix(file.name) in ARCHIVE_SUFFIXES:
        raise InputError(file, "is an archive; unpack it, and move it out of the folder")
    head = head_of(file)
    refuse_flattened(file, head)
    return head.startswith(b"PAR1") or (starts_as_json(head) and names_a_work(head))


def _works_outside(location: Location) -> list[str]:
    """Files beside the tree that is read, other than the bucket's other trees and entities."""
    return [
        file.name
        for file in location.files()
        if not file.name.startswith(tuple(f"{tree}/" for tree in _TREES))
        and not re.search("updated_date=|(deleted|merged)_ids", file.name)
        and (_is_named_as_works(file.name) or suffix(file.name) in ARCHIVE_SUFFIXES)
    ]


def _preference(tree: Location, files: list[SourceFile]) -> tuple[date, int]:
    """A copy of the whole bucket holds several trees: take the newest and most complete."""
    release_date, _ = _read_manifest(files)
    return release_date or date.min, sum(bool(_REMOVALS.fullmatch(file.name)) for file in files)


def _key(path: str) -> str:
    # The prefixes of a manifest's URLs vary; the last two segments do not.
    return "/".join(path.split("/")[-2:])


def _read_manifest(files: list[SourceFile]) -> tuple[date | None, dict[str, int | None] | None]:
    by_name = {file.name: file for file in files}
    file = by_name.get("manifest.json") or by_name.get("manifest")
    if file is None:
        return None, None
    try:
        with file.open() as stream:
            manifest = json.load(stream)
        items = manifest["files"] if "files" in manifest else manifest["entries"]
        sizes = {_key(item["url"]): item.get("meta", {}).get("content_length") for item in items}
        return date.fromisoformat(manifest["date"][:10]) if manifest.get("date") else None, sizes
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(file, f"is not an OpenAlex manifest ({error!r})") from None


def _listed(tree: Location, files: list[SourceFile], sizes: dict[str, int | None]) -> set[str]:
    present = {_key(file.location.path): file for file in files if file.name.count("/") <= 1}
    for key, size in sizes.items():
        if key not in present:
            raise InputError(
                tree / key,
                "is in the manifest but missing. Finish the download, or remove the manifest to "
                "read a subset",
            )
        if size is not None and present[key].size != size:
            found = present[key].size
            raise InputError(present[key], f"has {found:,} bytes, but the manifest says {size:,}")
    return {present[key].name for key in sizes}


def _removal_lists(tree: Location, files: list[SourceFile]) -> list[SnapshotFile]:
    lists = [
        SnapshotFile(file, "deleted" if match[1] == "deleted" else "merged")
        for file in files
        if (match := _REMOVALS.fullmatch(file.name))
    ]
    if posixpath.basename(tree.path) == "works":
        lists += [
            SnapshotFile(replace(file, name=f"merged_ids/works/{file.name}"), "merged")
            for file in (tree / "../merged_ids/works").files(must_exist=False)
            if not is_note(file.name)
        ]
    return lists


def _merged_sources(tree: Location, files: list[SourceFile]) -> list[SnapshotFile]:
    """They stand beside a tree of works, in either format's folder, or among loose files."""
    parent, name = posixpath.split(tree.path)
    if name == "works":
        has_twin = posixpath.basename(parent) in ("jsonl", "parquet")
        roots = (tree / "../../jsonl", tree / "../../parquet") if has_twin else (tree / "..",)
        files = [
            replace(file, name=f"{folder}/{file.name}")
            for root in roots
            for folder in ("sources", "merged_ids/sources")
            for file in (root / folder).files(must_exist=False)
        ]
    by_name = {file.name: file for file in files if _MERGED_SOURCES.fullmatch(file.name)}
    return [SnapshotFile(file, "merged_sources") for file in by_name.values()]
