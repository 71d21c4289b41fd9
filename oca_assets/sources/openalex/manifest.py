"""A folder's manifest, which says which of its files are the release."""

import json
from dataclasses import dataclass
from datetime import date

from oca_assets.core.errors import InputError
from oca_assets.core.files import Location, SourceFile


@dataclass(frozen=True)
class Manifest:
    release_date: date | None
    sizes: dict[str, int | None]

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
        return Manifest(dated, sizes)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(file, f"is not an OpenAlex manifest ({error!r})") from None


def _key(path: str) -> str:
    # The prefixes of a manifest's URLs vary; the last two segments do not.
    return "/".join(path.split("/")[-2:])
