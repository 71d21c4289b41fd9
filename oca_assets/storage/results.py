"""Reading a home's results, for the commands that show or publish them. This writes nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path

import duckdb

from oca_assets.core.database import Database, Relation, scratch_database
from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.progress import log
from oca_assets.core.settings import Level, Settings
from oca_assets.schema.columns import Periods, Table
from oca_assets.schema.indicators import METRICS
from oca_assets.storage.history import history_files, history_views
from oca_assets.storage.home import Home
from oca_assets.storage.manifest import PREVIOUS, Provenance
from oca_assets.storage.origins import Origin, code_fact, combined, name_facts, periods_of
from oca_assets.storage.partitions import Partition, describe
from oca_assets.storage.provenance import provenance_of
from oca_assets.storage.queries import read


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
    """The home as it was when this was made. All that is read through it has one origin."""

    def __init__(self, home: Home, db: Database, selection: Selection) -> None:
        self.home, self.db, self.selection = home, db, selection
        self.manifest = home.manifest()
        self.tables = self.manifest.tables()
        self.origin: Origin = {}  # of the tables that are required
        # Of the whole home, so that what is out of date does not depend on what is asked for.
        self._current = self.tables.latest_facts()
        self._said: set[str] = set()
        self._required: dict[str, list[Partition]] = {}

    @cached_property
    def provenance(self) -> Provenance:
        """Of all the results, whichever of them are read."""
        edition = self.home.edition
        return edition.provenance if edition else provenance_of(self.tables, self.home.is_synthetic)

    @property
    def periods(self) -> Periods:
        return periods_of(self.origin)

    def partitions(self, table: Table) -> list[Partition]:
        stored = (each.partition for each in self.tables.of(table.name))
        return sorted(partition for partition in stored if partition in self.selection)

    def years(self, table: Table) -> list[int]:
        return sorted({partition.year for partition in self.partitions(table) if partition.year})

    def levels(self, table: Table) -> list[Level | None]:
        """Just None, for a table that is not partitioned by level."""
        return list(dict.fromkeys(partition.level for partition in self.partitions(table)))

    def require_levels(self, table: Table = METRICS) -> None:
        """Those of the selection, if the home has the table by any level."""
        built = {stored.partition.level for stored in self.tables.of(table.name)} - {None}
        for level in (
            level for level in self.selection.levels or () if built and level not in built
        ):
            cause = f"has no {table.name} by {level}, only by {', '.join(sorted(map(str, built)))}"
            raise InputError(self.home, f"{cause}; `oca run --level` adds one")

    def require(
        self, *tables: Table, optional: Sequence[Table] = (), if_current: Sequence[Table] = ()
    ) -> None:
        """Name the tables to be read, before reading any.

        The home need not have the `optional` ones. Those of `if_current` may also be out of date,
        as the observatory's are after a run without it, and are then left out.
        """
        for table in tables:
            if not self.partitions(table):
                lacking = f"has no {table.name} for these years and levels"
                raise InputError(self.home, self.home.why_it_lacks(table.name) or lacking)
        for table in (*optional, *if_current):
            if (cause := self.home.why_it_lacks(table.name)) and cause not in self._said:
                self._said.add(cause)
                log.warning(f"The edition {PREVIOUS} {cause}")
        on_demand = [table for table in optional if table.is_on_demand]
        self._required |= self._stored(*tables, *(t for t in optional if t not in on_demand))
        for table in on_demand:
            self._add_on_demand(table)
        outdated, facts = self.tables.outdated(self._required, self._current)
        if outdated:
            raise OcaError(
                f"{self.home.path}: these partitions do not belong with the rest "
                f"({name_facts(facts)}); rebuild them: {describe(outdated)}"
            )
        extra = self._stored(*if_current)
        if self.tables.outdated(extra, self._current)[0]:
            log.warning(f"Left out, because they are out of date: {', '.join(extra)}")
        else:
            self._required |= extra
        self.origin = combined(
            stored.origin
            for stored in self.tables.all
            if stored.partition in self._required.get(stored.table, ())
        )

    def _add_on_demand(self, table: Table) -> None:
        """The steps that score need not have stored it. Its readers then count the cohorts again,
        which cannot be done where they came from a file."""
        scored = self.partitions(METRICS)
        by_level = table.partitioned_by == "level_year"
        wanted = sorted({each if by_level else Partition.of(each.year) for each in scored})
        is_from_file = self._current.get("baselines") and code_fact(table.name) in self._current
        if wanted and (
            is_from_file or not self.tables.outdated({table.name: wanted}, self._current)[0]
        ):
            self._required[table.name] = wanted

    def add_current(self, table: Table) -> None:
        """Let `rows` give those partitions of `table` that are up to date."""
        outdated = self.tables.outdated(self._stored(table), self._current)[0].get(table.name, [])
        if current := [each for each in self.partitions(table) if each not in outdated]:
            self._required[table.name] = current

    def has(self, table: Table, years: Sequence[int] = ()) -> bool:
        """Whether `rows` gives the table, with all of these years."""
        own = self._required.get(table.name)
        return own is not None and set(years) <= {partition.year for partition in own}

    def rows_if_any(self, table: Table) -> Relation:
        """No rows, where the home lacks the table or it is out of date."""
        return self.rows(table) if self.has(table) else self.db.empty(table.types())

    def rows(
        self,
        table: Table,
        level: Level | None = None,
        year: int | None = None,
        with_workbook_columns: bool = False,
    ) -> Relation:
        """A workbook's columns can have any name, so only those who ask for them get them."""
        only = Selection(year, year, level and [level])
        wanted = {partition for partition in self._required[table.name] if partition in only}
        if not wanted:
            name = describe({table.name: [Partition.of(year, level)]})
            raise InputError(self.home, f"has no {name}")
        stored = [each for each in self.tables.of(table.name) if each.partition in wanted]
        rows = read(self.db, self.home, stored)
        return table.declared(rows, periods_of(stored[0].origin), with_workbook_columns)

    def files(self, table: Table) -> list[Path]:
        """Those that `rows` reads, in the order of the years."""
        stored = (self.tables.get(table.name, each) for each in sorted(self._required[table.name]))
        return [path for each in stored if each for path in self.home.verified(each, [each.file])]

    def history(self, table: Table) -> Relation:
        """One of the views over the saved editions. An edition has none but itself, so no rows."""
        for file in self.home.damaged(history_files(self.manifest, table)):
            cause = f"is missing or damaged, and {table.name} reads it; restore it from a backup"
            raise InputError(self.home.path / file.path, cause)
        return self.db.connection.sql(history_views(self.home, self.manifest)[table])

    def rows_in(
        self,
        table: Table,
        years: Sequence[int],
        level: Level | None = None,
        with_workbook_columns: bool = False,
    ) -> Relation:
        """Each of the years must be there."""
        each = (self.rows(table, level, year, with_workbook_columns) for year in years)
        return reduce(Relation.union, each)

    def _stored(self, *tables: Table) -> dict[str, list[Partition]]:
        return {table.name: found for table in tables if (found := self.partitions(table))}


def selection_of(settings: Settings) -> Selection:
    return Selection(settings.start_year, settings.end_year, settings.levels)


@contextmanager
def open_results(
    path: Path, settings: Settings, selection: Selection, edition: str | None = None
) -> Iterator[Results]:
    home = Home.open(path, edition)
    with scratch_database(settings) as (db, _):
        results = Results(home, db, selection)
        try:
            yield results
        except (InputError, duckdb.IOException):
            now = home.manifest().tables()
            if all(
                stored == now.get(stored.table, stored.partition) for stored in results.tables.all
            ):
                raise
            raise OcaError(
                f"A run changed {home.path} while it was being read; try again"
            ) from None
