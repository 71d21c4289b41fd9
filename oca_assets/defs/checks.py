"""The checks that follow from a table's declaration."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from oca_assets.core.database import Database, Relation, records
from oca_assets.core.settings import Level, Settings
from oca_assets.core.sql import Sql
from oca_assets.defs.inputs import folder_warnings
from oca_assets.schema.checks import (
    EXAMPLES,
    Finding,
    check_row_drop,
    check_schema,
    check_unique_key,
)
from oca_assets.schema.columns import Periods, Table
from oca_assets.sources.accounting import check_accounts
from oca_assets.storage.home import Home
from oca_assets.storage.manifest import StoredPartition
from oca_assets.storage.origins import periods_of


@dataclass(frozen=True)
class Written:
    """One partition in its file, as its checks see it. Each has a connection of its own."""

    db: Database
    home: Home
    settings: Settings
    table: Table
    stored: StoredPartition
    as_stored: Relation
    other_years: tuple[int, ...] = ()  # whose rows are here too, for a check `AcrossYears`

    @cached_property
    def rows(self) -> Relation:
        """Without a workbook's own columns, whose names could be those of a check's."""
        return self.table.declared(self.as_stored, self.periods)

    @property
    def periods(self) -> Periods:
        return periods_of(self.stored.origin)

    @property
    def year(self) -> int:
        assert self.stored.partition.year
        return self.stored.partition.year

    @property
    def level(self) -> Level:
        assert self.stored.partition.level
        return self.stored.partition.level

    def in_year(self, rows: Relation) -> Relation:
        years = (self.year, *self.other_years)
        return self.db.sql("FROM {{ rows }} WHERE publication_year IN {{ y }}", rows=rows, y=years)


Check = Callable[[Written], Finding]


@dataclass(frozen=True)
class AcrossYears:
    """A check that several years pass together only if each of them does, and that then has no
    figures. Small years take it as one, since their time goes into planning its query."""

    check: Check

    def __call__(self, written: Written) -> Finding:
        return self.check(written)


def standard_checks(table: Table) -> Mapping[str, Check]:
    checks: dict[str, Check] = {"schema": schema, "unique_key": unique_key}
    return checks | ({"accounts": accounts, "clean_input": clean_input} if table.source else {})


def schema(written: Written) -> Finding:
    """The columns and their types are as declared."""
    return check_schema(written.db, written.table, written.periods, written.as_stored)


def unique_key(written: Written) -> Finding:
    """No two rows share the table's key, and none lacks it."""
    return check_unique_key(written.db, written.table, written.rows)


def accounts(written: Written) -> Finding:
    """Records read = kept + filtered + rejected."""
    (kept,) = written.db.row(
        "SELECT coalesce(sum({{ records }}), 0) FROM {{ rows }}",
        records=Sql(written.table.records_in_row),
        rows=written.rows,
    )
    counted = written.stored.accounts
    return check_accounts(counted.read, kept, counted.filtered, counted.rejected)


def clean_input(written: Written) -> Finding:
    """No record was rejected or in conflict, and no file was left unread."""
    counted, rejects = written.stored.accounts, written.stored.rejects
    problems = folder_warnings(written.table, written.settings) + counted.warnings
    if len(problems) > EXAMPLES:
        problems[EXAMPLES:] = [f"and {len(problems) - EXAMPLES:,} more"]
    examples = []
    if counted.rejected and rejects:
        rows = written.db.parquet(written.home.path / rejects.path)
        examples = records(rows.order("file, position").limit(EXAMPLES))
        first = "{file} at {position}: {reason}".format(**examples[0])
        problems.insert(0, f"{counted.rejected:,} in rejected_records, such as {first}")
    return Finding(not problems, "; ".join(problems) or "None", is_warning=True, examples=examples)


ROW_COUNT = {"row_count": "The year has not lost many of its earlier rows."}


def row_count(written: Written) -> Finding:
    stored = written.stored
    return check_row_drop(stored.rows_before, stored.rows, written.settings.row_drop_warn)
