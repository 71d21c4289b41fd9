"""Which of a home's tables make one release, and their rows and columns."""

from collections.abc import Collection

from oca_assets.core.database import Relation
from oca_assets.core.errors import InputError
from oca_assets.core.sql import literal
from oca_assets.core.text import suggestion
from oca_assets.schema.citation_measures import CITATION_PATTERNS
from oca_assets.schema.columns import Column, Table
from oca_assets.schema.editions import EDITIONS, HISTORIES
from oca_assets.schema.indicators import COHORT_BASELINES, PARTIAL_JOURNALS
from oca_assets.schema.observatory import ENTITY_METRICS
from oca_assets.schema.sources import REJECTED_RECORDS
from oca_assets.schema.tables import JOURNAL_TABLES, TABLES
from oca_assets.storage.history import history_views
from oca_assets.storage.results import Results, Selection

# `citation_patterns` names journals and is no finding about them, so it stays in the home.
SHARED_TABLES = tuple(table for table in TABLES if table is not CITATION_PATTERNS)


def release_tables(results: Results, names: Collection[str] = ()) -> list[Table]:
    """The tables that belong together, or those of them that are named. `results` requires them."""
    home = results.home
    if results.selection != Selection() and not any(
        results.years(table) for table in SHARED_TABLES if table.partitioned_by == "level_year"
    ):
        raise InputError(home, "has no results for these years and levels")

    # A run without a group, such as the observatory, leaves that group's tables out of date, and
    # the level that it added to the baselines. Any other difference is an error.
    results.require(optional=[table for table in JOURNAL_TABLES if not table.is_on_demand])
    for table in SHARED_TABLES:
        if table not in JOURNAL_TABLES and (table.name in names or not names):
            results.require(if_current=[table])
    for table in (COHORT_BASELINES, PARTIAL_JOURNALS):
        results.add_current(table)
    if not any(map(results.has, SHARED_TABLES)):
        raise InputError(home, "has no tables yet; `oca run` builds them")

    current = {t.name: t for t in SHARED_TABLES if results.has(t) or t is REJECTED_RECORDS}
    if names and (cause := next(filter(None, map(home.why_it_lacks, names)), None)):
        raise InputError(home, cause)
    current |= {table.name: table for table in _shared_histories(results, names)}
    for name in sorted(set(names) - current.keys()):
        known = {*current, *(t.name for t in SHARED_TABLES if results.partitions(t))} - {name}
        raise InputError(home, f"has no current table {name} to copy; {suggestion(name, known)}")
    return [table for name, table in current.items() if name in names or not names]


def _shared_histories(results: Results, names: Collection[str]) -> list[Table]:
    """That of entities is as large as all the editions' together, so it must be named."""
    tables = history_views(results.home, results.manifest)
    return [t for t in tables if t is not HISTORIES[ENTITY_METRICS] or t.name in names]


def release_rows(results: Results, table: Table) -> Relation:
    if table is EDITIONS:
        return results.history(table)
    if table in HISTORIES.values():
        chosen, rows = results.selection, results.history(table)
        if chosen.levels and table.declares("category_level"):
            rows = rows.filter(f"category_level IN {literal(chosen.levels)}")
        return _in_years(rows, "publication_year", chosen)
    if table is not REJECTED_RECORDS:
        return results.rows(table, with_workbook_columns=True)
    files = [
        path
        for stored in results.tables.all
        if stored.rejects
        for path in results.home.verified(stored, [stored.rejects])
    ]
    return results.db.parquet(*files) if files else results.db.empty(table.types())


def described_columns(results: Results, table: Table, rows: Relation) -> list[Column]:
    other = (
        "From the journal workbook." if table.takes_workbook_columns else "From an earlier edition."
    )
    declared = {column.name: column for column in table.expand(results.periods)}
    return [
        declared.get(name) or Column(name, str(kind), other)
        for name, kind in zip(rows.columns, rows.types, strict=True)
    ]


def in_citing_years(rows: Relation, chosen: Selection) -> Relation:
    """For a table without partitions, whose rows have a `citing_year`."""
    return _in_years(rows, "citing_year", chosen)


def _in_years(rows: Relation, column: str, chosen: Selection) -> Relation:
    return rows.filter(f"{column} BETWEEN {chosen.start_year or 0} AND {chosen.end_year or 9999}")
