"""A folder of parsed inputs.

Each file has its checksum in its name. So it can be trusted before any table lists it, which is
what lets a killed scan resume.
"""

import re
from pathlib import Path

from oca_assets.core.atomic import move_into_place
from oca_assets.storage.checksums import checksum, matches

_NAME = re.compile(r"([\w-]+)\.[0-9a-f]{16}\.parquet")
_FORMAT_1_NAME = re.compile(r"(\w+-)?[0-9a-f]{24}(-details)?\.parquet")


def checksum_in(name: str) -> str:
    return name.split(".")[-2]


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._paths = {m[1]: path for path in self.files() if (m := _NAME.fullmatch(path.name))}

    def files(self) -> list[Path]:
        """Those that we wrote."""
        paths = self._folder.glob("*.parquet")
        return [p for p in paths if _NAME.fullmatch(p.name) or _FORMAT_1_NAME.fullmatch(p.name)]

    def __contains__(self, key: str) -> bool:
        return key in self._paths

    def __getitem__(self, key: str) -> Path:
        return self._paths[key]

    def is_intact(self, key: str) -> bool:
        """A damaged file is removed, so that it never hides the one that replaces it."""
        if key in self and not matches(self[key], checksum_in(self[key].name)):
            self._paths.pop(key).unlink(missing_ok=True)
        return key in self

    def add(self, key: str, finished: Path) -> None:
        path = self._folder / f"{key}.{checksum(finished)}.parquet"
        move_into_place(finished, path)
        self._paths[key] = path
