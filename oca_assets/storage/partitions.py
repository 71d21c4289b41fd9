"""A partition of a table."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self, cast
from urllib.parse import quote

from oca_assets.core.settings import LEVELS, Level

_LEVEL_AND_YEAR = re.compile(rf"(?:({'|'.join(LEVELS)})\|)?([0-9]{{4}})")
_MOST_NAMED = 8


@dataclass(frozen=True)
class Partition:
    key: str  # Dagster's: "2020", "field|2020", or any other

    @classmethod
    def of(cls, year: int | None, level: Level | None = None) -> Self:
        return cls(f"{level}|{year}" if level else str(year or "all"))

    @property
    def year(self) -> int | None:
        match = _LEVEL_AND_YEAR.fullmatch(self.key)
        return int(match[2]) if match else None

    @property
    def level(self) -> Level | None:
        match = _LEVEL_AND_YEAR.fullmatch(self.key)
        return cast(Level | None, match and match[1])

    @property
    def stem(self) -> str:
        """Of its file's name."""
        return self.key.replace("|", "-") if self.year else quote(self.key, safe="")

    def __lt__(self, other: Self) -> bool:
        return (self.year or 0, self.key) < (other.year or 0, other.key)


WHOLE = Partition("all")  # the one partition of a table that has no others


def describe(tables: Mapping[str, Iterable[Partition]]) -> str:
    """Such as "merged_data 2018, 2019; journals"."""
    names = []
    for table, partitions in tables.items():
        keys = [partition.key for partition in sorted(partitions) if partition != WHOLE]
        more = f" and {len(keys) - _MOST_NAMED} more" if len(keys) > _MOST_NAMED else ""
        names.append(f"{table} {', '.join(keys[:_MOST_NAMED])}{more}".strip())
    return "; ".join(names)
