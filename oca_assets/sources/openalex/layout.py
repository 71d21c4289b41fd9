"""Which files make up a release, in every layout that OpenAlex has used."""

import json
import posixpath
import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from oca_assets.core.errors import InputError
from oca_assets.core.files import Location, SourceFile

Kind = Literal["works", "deleted", "merged", "merged_sources"]

# Where works stand, from the bucket's root or a folder below it. Of equals, the first is read.
_TREES = (
    *("data/parquet/works", "data/jsonl/works", "parquet/works", "jsonl/works"),
    *("data/works", "works", "legacy-data/works"),
)
_WORKS = re.compile(r"(?!manifest).*(?<!\.csv)\.(gz|jsonl|ndjson|json|parquet)", re.IGNORECASE)
_REMOVALS = re.compile(r"(deleted|merged)_ids\.csv(\.gz)?")
_MERGED_SOURCES = re.compile(r"(sources/merged_ids|merged_ids/sources/[^/]+)\.csv(\.gz)?")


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


def find_snapshot(location: Location) -> Snapshot:
    trees = [(location / name, (location / name).files(must_exist=False)) for name in _TREES]
    trees = [(tree, files) for tree, files in trees if _works(files)]
    if not trees:
        trees = [(location, location.files())]
    tree, files = max(trees, key=lambda candidate: _preference(*candidate))

    release_date, sizes = _read_manifest(files)
    if sizes is not None:
        works = _listed_works(tree, files, sizes)
    elif len(files) == 1 and files[0].location == location:
        works = files
    else:
        works = _works(files)
    if not works:
        raise InputError(location, "holds no OpenAlex works (JSON Lines or Parquet files)")
    found = [SnapshotFile(file, "works") for file in works] + _removal_lists(tree, files)
    return Snapshot(tree, found + _merged_sources(tree, files), release_date)


def _works(files: list[SourceFile]) -> list[SourceFile]:
    return [file for file in files if _WORKS.fullmatch(posixpath.basename(file.name))]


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
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(file, f"is not an OpenAlex manifest ({error!r})") from None


def _listed_works(
    tree: Location, files: list[SourceFile], sizes: dict[str, int | None]
) -> list[SourceFile]:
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
    return _works([present[key] for key in sorted(sizes)])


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
            if file.name.endswith((".csv", ".csv.gz"))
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
