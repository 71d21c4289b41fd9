"""`oca export`: the results as files to publish."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import chain
from operator import call
from pathlib import Path
from typing import Any

import pyarrow as pa

from oca_assets.core.arrow_rows import in_parts, join_files, write_file
from oca_assets.core.database import Relation
from oca_assets.core.errors import OcaError
from oca_assets.core.outputs import Output
from oca_assets.core.progress import log
from oca_assets.indicators.partial import journal_sizes, under_every_id
from oca_assets.publishing.citation import Citation
from oca_assets.publishing.datapackage import exported_files, package, resource, write_package
from oca_assets.publishing.files import write_csv
from oca_assets.publishing.reference import ReferenceSet, reference_set_of
from oca_assets.publishing.release import described_columns, in_citing_years, release_tables
from oca_assets.publishing.vosviewer.export import export_networks
from oca_assets.publishing.warehouse.local import database_output, export_database
from oca_assets.publishing.xlsx import write_xlsx
from oca_assets.schema.articles import (
    COVERAGE,
    LINK_REVIEW,
    MERGED_DATA,
    OPENALEX_WORKS,
    SCIELO_MERGED,
    UNMATCHED_SCIELO,
)
from oca_assets.schema.citation_measures import JOURNAL_INDICATORS, PUBLISHED_MEASURES
from oca_assets.schema.columns import Column, Table
from oca_assets.schema.indicators import COHORT_BASELINES, JOURNAL_SCORES, METRICS
from oca_assets.schema.profiles import JOURNAL_PROFILES
from oca_assets.schema.tables import OBSERVATORY_TABLES
from oca_assets.sources import baselines
from oca_assets.storage.results import Results

# For spreadsheets. The others are large or nested, and keep the format that they are stored in.
_FOR_PEOPLE = (METRICS, JOURNAL_SCORES, COVERAGE, LINK_REVIEW, JOURNAL_PROFILES)
_FOR_PROGRAMS = (MERGED_DATA, UNMATCHED_SCIELO, SCIELO_MERGED)
_OBSERVATORY = tuple(table for table in OBSERVATORY_TABLES if table.partitioned_by == "year")
# Arrow encodes a file on one core, and holds a few of its row groups outside DuckDB's limit.
_TABLES_AT_ONCE = 2


def export(
    results: Results,
    out: Path,
    formats: Sequence[str] = ("csv",),
    tables: Sequence[str] = (),
    max_items: int | None = None,
) -> None:
    """`tables` names those that the database gets; by default, all. `max_items` is for a map."""
    if max_items and "vosviewer" not in formats:
        raise OcaError("--max-items limits the maps of --format vosviewer")
    if tables and "duckdb" not in formats:
        raise OcaError("--table chooses the tables of --format duckdb")
    sheets = [name for name in formats if name in ("csv", "xlsx")]
    if results.selection.levels and set(formats) == {"vosviewer"}:
        raise OcaError("the maps of --format vosviewer have no level; leave out --level")
    if "duckdb" in formats:
        output = database_output(out)  # so that it is refused before any file is written
    if "vosviewer" in formats:
        export_networks(results, out, max_items)
    if sheets:
        _export_files(results, out, sheets)
    if "duckdb" in formats:
        export_database(results, release_tables(results, tables), output)


def _export_files(results: Results, out: Path, formats: Sequence[str]) -> None:
    # A selection of Dagster's assets may leave the profiles behind, and no score rests on them.
    optional = [table for table in (*_FOR_PEOPLE, *_FOR_PROGRAMS) if table is not JOURNAL_PROFILES]
    results.require(METRICS, optional=optional, if_current=_OBSERVATORY)
    results.require(if_current=[JOURNAL_PROFILES])
    # The observatory adds a level, which a later run without it leaves out of date.
    results.add_current(COHORT_BASELINES)
    results.require(if_current=PUBLISHED_MEASURES)
    against = reference_set_of(results)
    for_people = (*_FOR_PEOPLE, *PUBLISHED_MEASURES)
    tables = (*for_people, *_FOR_PROGRAMS)
    resources = []
    output = Output(out, "oca export", lambda: exported_files(out))
    with output.writing(lists_itself=True) as aside:
        for table in filter(results.has, tables):
            for stem, rows in _parts(results, table):
                columns = described_columns(results, table, rows)
                suffixes = formats if table in for_people else [table.format]
                if table is UNMATCHED_SCIELO and "xlsx" in formats:  # editors ask for it
                    suffixes = [*suffixes, "xlsx"]
                for suffix in dict.fromkeys(suffixes):
                    path = aside / f"{stem}.{suffix}"
                    log.info(f"Writing {out / path.name}: {_extent(results, table, rows)}")
                    _write(results, table, rows, columns, path)
                    resources.append(resource(table, columns, path))
        resources += _write_observatory(results, aside, out)
        if results.has(COHORT_BASELINES):
            log.info(f"Writing {out / baselines.FILE_NAME}")
            resources.append(_write_baselines(results, against, aside / baselines.FILE_NAME))
        write_package(package(resources, results.origin, against, Citation.of(results)), aside)
        written = {path.name for path in aside.iterdir()}
    names = (*(table.name for table in (*tables, *_OBSERVATORY)), baselines.FILE_NAME)
    if others := sorted(
        p.name for p in out.iterdir() if p.name.startswith(names) and p.name not in written
    ):
        log.warning(f"Not part of this export, and left as they were: {', '.join(others)}")


def _write_observatory(results: Results, aside: Path, out: Path) -> list[dict[str, Any]]:
    """Unsorted, since sorting would take most of an export's time. Returns their entries."""

    def task_of(table: Table) -> Callable[[], dict[str, Any]]:
        """It does not use the database, whose connection serves only this thread."""
        rows, path = results.rows(table), aside / f"{table.name}.parquet"
        files, schema, extent = results.files(table), _schema(rows), _extent(results, table, rows)
        columns = described_columns(results, table, rows)

        def write() -> dict[str, Any]:
            log.info(f"Writing {out / path.name}: {extent}")
            join_files(files, schema, path)
            return resource(table, columns, path)

        return write

    with ThreadPoolExecutor(min(results.db.threads, _TABLES_AT_ONCE)) as pool:
        return list(pool.map(call, map(task_of, filter(results.has, _OBSERVATORY))))


def _write_baselines(results: Results, against: ReferenceSet, path: Path) -> dict[str, Any]:
    """Returns its entry in the data package."""
    results.require(MERGED_DATA, OPENALEX_WORKS)
    db, merged = results.db, results.rows(MERGED_DATA)
    sizes = None
    if against.kind == "release":
        # A year at a time, since every work of the years is grouped.
        each = (
            journal_sizes(db, *(results.rows(t, year=year) for t in (MERGED_DATA, OPENALEX_WORKS)))
            for year in results.years(COHORT_BASELINES)
        )
        sizes = under_every_id(db, reduce(Relation.union, map(db.store, each)))
    baselines.write_baselines(results.rows(COHORT_BASELINES), against.label, path, merged, sizes)
    use = (
        "It is counted from only the works that were given, so `oca run --baselines` refuses it."
        if against.kind == "input"
        else "`oca run --baselines` scores any subset against it."
    )
    entry = resource(COHORT_BASELINES, COHORT_BASELINES.columns, path)
    return entry | {"description": f"{COHORT_BASELINES.description} {use}"}


def _stem(table: Table, level: str | None) -> str:
    return f"{table.name}_{level}" if level else table.name


def _parts(results: Results, table: Table) -> Iterator[tuple[str, Relation]]:
    for level in results.levels(table):
        rows = results.rows(table, level, with_workbook_columns=True)
        if table is JOURNAL_INDICATORS:
            rows = in_citing_years(rows, results.selection)
        yield _stem(table, level), rows


def _year(table: Table) -> str:
    return "citing_year" if table is JOURNAL_INDICATORS else "publication_year"


def _extent(results: Results, table: Table, rows: Relation) -> str:
    count, years = results.db.row(
        "SELECT count(*), as_set(list(DISTINCT {{ year | name }})) FROM {{ rows }}",
        year=_year(table),
        rows=rows,
    )
    if len(years) > 2 and years[-1] - years[0] == len(years) - 1:
        years = [f"{years[0]} to {years[-1]}"]
    return ", ".join([f"{count:,} rows", *map(str, years)])


def _schema(rows: Relation) -> pa.Schema:
    return rows.limit(0).to_arrow_table().schema


def _write(
    results: Results, table: Table, rows: Relation, columns: list[Column], path: Path
) -> None:
    order = ", ".join([_year(table), *table.key])
    rows = rows.order(order)
    if path.suffix == ".parquet":
        # One year is sorted at a time.
        years = (results.rows(table, year=year).order(order) for year in results.years(table))
        write_file(chain.from_iterable(map(in_parts, years)), _schema(rows), path)
    elif path.suffix == ".jsonl":
        results.db.write_jsonl(rows, path)
    elif path.suffix == ".csv":
        write_csv(results.db, rows, path)
    else:
        write_xlsx(rows, columns, path, about=Citation.of(results).passages())
