"""`oca export`: the results as files to publish."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from oca_assets.core.database import Relation
from oca_assets.core.progress import log
from oca_assets.publishing.datapackage import package, resource
from oca_assets.publishing.files import write_csv, writing_into
from oca_assets.publishing.xlsx import write_xlsx
from oca_assets.schema.articles import (
    COVERAGE,
    LINK_REVIEW,
    MERGED_DATA,
    SCIELO_MERGED,
    UNMATCHED_SCIELO,
)
from oca_assets.schema.columns import Column, Table
from oca_assets.schema.indicators import JOURNAL_SCORES, METRICS
from oca_assets.schema.tables import OBSERVATORY_TABLES
from oca_assets.storage.results import Results

# For spreadsheets. The others are large or nested, and keep the format that they are stored in.
_FOR_PEOPLE = (METRICS, JOURNAL_SCORES, COVERAGE, LINK_REVIEW)
_FOR_PROGRAMS = (MERGED_DATA, UNMATCHED_SCIELO, SCIELO_MERGED)
_OBSERVATORY = tuple(table for table in OBSERVATORY_TABLES if table.partitioned_by == "year")


def export(results: Results, out: Path, formats: Sequence[str] = ("csv",)) -> None:
    results.require(METRICS, optional=(*_FOR_PEOPLE, *_FOR_PROGRAMS), if_current=_OBSERVATORY)
    tables = (*_FOR_PEOPLE, *_FOR_PROGRAMS, *_OBSERVATORY)
    resources = []
    with writing_into(out) as aside:
        for table in filter(results.has, tables):
            for stem, rows in _parts(results, table):
                columns = _columns(results, table, rows)
                for suffix in dict.fromkeys(formats) if table in _FOR_PEOPLE else [table.format]:
                    path = aside / f"{stem}.{suffix}"
                    log.info(f"Writing {out / path.name}: {_extent(results, rows)}")
                    _write(results, table, rows, columns, path)
                    resources.append(resource(table, columns, path))
        described = package(resources, results.origin, results.home.is_synthetic)
        (aside / "datapackage.json").write_text(
            json.dumps(described, indent=1, ensure_ascii=False), "utf-8"
        )
        results.confirm_unchanged()
        written = {path.name for path in aside.iterdir()}
    names = tuple(table.name for table in tables)
    if others := sorted(
        p.name for p in out.iterdir() if p.name.startswith(names) and p.name not in written
    ):
        log.warning(f"Not part of this export, and left as they were: {', '.join(others)}")


def _parts(results: Results, table: Table) -> Iterator[tuple[str, Relation]]:
    for level in results.levels(table):
        yield f"{table.name}_{level}" if level else table.name, results.rows(table, level)


def _columns(results: Results, table: Table, rows: Relation) -> list[Column]:
    declared = {column.name: column for column in table.expand(results.periods)}
    return [
        declared.get(name) or Column(name, str(kind), "From the journal workbook.")
        for name, kind in zip(rows.columns, rows.types, strict=True)
    ]


def _extent(results: Results, rows: Relation) -> str:
    count, years = results.db.row(
        "SELECT count(*), as_set(list(DISTINCT publication_year)) FROM {{ rows }}", rows=rows
    )
    if len(years) > 2 and years[-1] - years[0] == len(years) - 1:
        years = [f"{years[0]} to {years[-1]}"]
    return ", ".join([f"{count:,} rows", *map(str, years)])


def _write(
    results: Results, table: Table, rows: Relation, columns: list[Column], path: Path
) -> None:
    if path.suffix == ".parquet":  # sorting tens of millions of rows would buy a program nothing
        results.db.write_parquet(rows, path)
        return
    rows = rows.order(", ".join(["publication_year", *table.key]))
    if path.suffix == ".jsonl":
        results.db.write_jsonl(rows, path)
    elif path.suffix == ".csv":
        write_csv(results.db, rows, path)
    else:
        write_xlsx(rows, columns, path)
