"""Reading a home's results, for the commands that show or publish them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from oca_assets.core.atomic import scratch_folder
from oca_assets.core.database import Database, Relation, scratch_database
from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.progress import log
from oca_assets.core.settings import Level, Settings
from oca_assets.schema.columns import Periods, Table
from oca_assets.storage.catalog import refresh_catalog
from oca_assets.storage.home import Home
from oca_assets.storage.origins import common_origin, stale_partitions
from oca_assets.storage.partitions import (
    Origin,
    Partition,
    Versions,
    any_replaced,
    file_version,
    periods_of,
)


@dataclass(frozen=True)
class Selection:
    """None means all that the home has."""

    start_year: int | None = None
    end_year: int | None = None
    levels: Sequence[Level] | None = None

    def __contains__(self, partition: Partition) -> bool:
        year, level = partition.year, partition.level
        return (year is None or (self.start_year or year) <= year <= (self.end_year or year)) and (
            level is None or self.levels is None or level in self.levels
        )


class Results:
    """All that is read through one of these has one origin."""

    def __init__(self, home: Home, db: Database, selection: Selection) -> None:
        self.home, self.db, self.selection = home, db, selection
        self.origin: Origin = {}
        self._pinned: dict[Table, list[Partition]] = {}
        self._versions: Versions = {}

    @property
    def periods(self) -> Periods:
        return periods_of(self.origin)

    def partitions(self, table: Table) -> list[Partition]:
        return [p for p in self.home.partitions(table) if p in self.selection]

    def years(self, table: Table) -> list[int]:
        return sorted({partition.year for partition in self.partitions(table) if partition.year})

    def levels(self, table: Table) -> list[Level | None]:
        """Just None, for a table that is not partitioned by level."""
        return list(dict.fromkeys(partition.level for partition in self.partitions(table)))

    def require(
        self, *tables: Table, optional: Sequence[Table] = (), if_current: Sequence[Table] = ()
    ) -> None:
        """Name the tables to be read, before reading any.

        The home need not have the `optional` ones. Those of `if_current` may also be out of date,
        as the observatory's are after a run without it, and are then left out.
        """
        for table in (*tables, *optional):
            if partitions := self.partitions(table):
                self._pinned[table] = partitions
            elif table in tables:
                raise InputError(self.home.path, f"has no {table.name} for these years and levels")
        files = [self.home.file(t, p) for t, partitions in self._pinned.items() for p in partitions]
        self._versions = {path: file_version(path) for path in files} | self._versions
        self.origin = common_origin(self.home, self._pinned)
        extra = {
            table: partitions for table in if_current if (partitions := self.partitions(table))
        }
        stale, _ = stale_partitions(self.home, extra, self.origin)
        if stale:
            log.warning(
                f"Left out, because they are out of date: {', '.join(t.name for t in extra)}"
            )
        elif extra:
            self.require(*extra)

    def has(self, table: Table) -> bool:
        return table in self._pinned

    def rows(self, table: Table, level: Level | None = None, year: int | None = None) -> Relation:
        only = Selection(year, year, level and [level])
        files = [self.home.file(table, p) for p in self._pinned[table] if p in only]
        if not files:
            raise InputError(self.home.path, f"has no {table.name} {Partition(year, level).key}")
        return self.db.connection.sql(self.home.select(table, files))

    def confirm_unchanged(self) -> None:
        """Call between reading and publishing: a run may have replaced partitions meanwhile."""
        if any_replaced(self._versions):
            raise OcaError(f"A run changed {self.home.path} while it was being read; try again")


def selection_of(settings: Settings) -> Selection:
    return Selection(settings.start_year, settings.end_year, settings.levels)


@contextmanager
def open_results(path: Path, settings: Settings, selection: Selection) -> Iterator[Results]:
    home = Home.open(path)
    with scratch_database(settings) as (db, _):
        # A home that was moved gets its catalog back. One that is read-only is still readable.
        with suppress(OSError), scratch_folder(home.path) as scratch, home.lock("commit"):
            refresh_catalog(db, home, scratch)
        yield Results(home, db, selection)
