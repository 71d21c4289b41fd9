"""A folder's manifest, which says which of its files are the release."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from oca_assets.core.errors import InputError
from oca_assets.core.files import Location, SourceFile


@dataclass(frozen=True)
class Manifest:
    release_date: date | None
    sizes: dict[str, int | None]
    # How its own totals differ from those of its list of files. It is then no release's.
    disagreement: str | None

    def listed(self, folder: Location, files: list[SourceFile]) -> set[str]:
        """The names of its files, which must all be there and whole."""
        present = {_key(file.location.path): file for file in files if file.name.count("/") <= 1}
        for key, size in self.sizes.items():
            if key not in present:
                raise InputError(
                    folder / key,
                    "is in the manifest but missing. Finish the download, or remove the manifest "
                    "to read a subset",
                )
            if size is not None and (found := present[key].size) != size:
                cause = f"has {found:,} bytes, but the manifest says {size:,}"
                raise InputError(present[key], cause)
        return {present[key].name for key in self.sizes}


def read_manifest(files: list[SourceFile]) -> Manifest | None:
    by_name = {file.name: file for file in files}
    file = by_name.get("manifest.json") or by_name.get("manifest")
    if file is None:
        return None
    try:
        with file.open() as stream:
            saved = json.load(stream)
        items = saved["files"] if "files" in saved else saved["entries"]
        sizes = {_key(item["url"]): item.get("meta", {}).get("content_length") for item in items}
        dated = date.fromisoformat(saved["date"][:10]) if saved.get("date") else None
        return Manifest(dated, sizes, _disagreement(saved, items))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(file, f"is not an OpenAlex manifest ({error!r})") from None


def _disagreement(saved: Mapping[str, Any], items: Sequence[Mapping[str, Any]]) -> str | None:
    totals = {**saved, **(saved.get("meta") or {})}  # under `meta`, up to 2026-05
    by_file = {_key(item["url"]): item.get("meta", {}) for item in items}
    for name, unit in (("record_count", "records"), ("content_length", "bytes")):
        each = [meta.get(name) for meta in by_file.values()]
        if totals.get(name) is not None and None not in each and sum(each) != totals[name]:
            return (
                f"its manifest lists files with {sum(each):,} {unit}, but gives the release "
                f"{totals[name]:,}, so the folder is not a whole release"
            )
    return None


def _key(path: str) -> str:
    # The prefixes of a manifest's URLs vary; the last two segments do not.
    return "/".join(path.split("/")[-2:])
