"""`oca-metrics`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from oca_assets.core.database import Database, Relation, scratch_database
from oca_assets.core.errors import InputError, without_credentials
from oca_assets.core.progress import log
from oca_assets.core.settings import Level, Settings
from oca_assets.core.sql import literal
from oca_assets.drop_in.remote import local_parquet_files
from oca_assets.drop_in.rows_file import as_merged_rows, read_rows
from oca_assets.indicators.cohorts import cohorts
from oca_assets.indicators.metrics import journal_descriptions, journal_metrics, journals_of_rows
from oca_assets.linking.checks import check_listed
from oca_assets.publishing.files import write_csv
from oca_assets.publishing.recognise import named_files
from oca_assets.schema.columns import Periods
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.sources import JOURNALS
from oca_assets.sources.workbook import load_workbook

_MARKS = ("journal_id", "category_citations_mean", "journal_impact_cohort")


@dataclass(frozen=True)
class CsvOptions:
    category: str | None = None  # its name or its id
    shorten_ids: bool = False
    spaces_in_header: bool = False


def write_indicators(
    settings: Settings, source: str, is_index: bool, level: Level, out: Path, options: CsvOptions
) -> None:
    name = without_credentials(source)
    with scratch_database(settings) as (db, scratch):
        files = [] if is_index else local_parquet_files(source, scratch, settings.s3_anonymous)
        output = named_files(
            "oca-metrics", {out: _MARKS}, inputs=[*files, *(settings.journals or ())]
        )
        if is_index:
            from oca_assets.publishing.search.works import read_works

            merged, periods = as_merged_rows(
                db, name, read_works(db, source, settings, scratch), settings
            )
        else:
            merged, periods = read_rows(db, name, files, settings)
        merged = merged.filter(
            f"publication_year BETWEEN {settings.start_year} AND {settings.end_year}"
        )
        rows = _indicators(db, merged, level, settings, periods)
        if options.category:
            rows = rows.filter(
                f"{literal(options.category)} IN (category_id, category_openalex_id)"
            )
        rows = rows.order("publication_year, category_id, category_openalex_id, journal_id")
        if options.shorten_ids:
            short = "replace({0}, 'https://openalex.org/', '') AS {0}"
            rows = rows.select(
                f"* REPLACE ({short.format('journal_id')}, {short.format('category_openalex_id')})"
            )
        with output.writing() as aside:
            count = write_csv(db, rows, aside / out.name, options.spaces_in_header)
            if not count:
                category = f"the {level} {options.category!r}" if options.category else f"a {level}"
                years = f"{settings.start_year} to {settings.end_year}"
                raise InputError(name, f"has no journal articles with {category} from {years}")
    log.info(f"{count:,} rows written to {out}")


def _indicators(
    db: Database, merged: Relation, level: Level, settings: Settings, periods: Periods
) -> Relation:
    journals = journal_descriptions(
        db, merged, _workbook(db, merged, settings.journals), settings.years
    )
    return METRICS.cast(
        journal_metrics(db, cohorts(db, merged, level, periods), journals, settings, periods),
        periods,
    )


def _workbook(db: Database, merged: Relation, paths: Sequence[Path] | None) -> Relation:
    if paths is None:
        return db.empty(JOURNALS.types())
    workbook = load_workbook(db, *paths)
    for warning in workbook.warnings:
        log.warning(warning)
    for file, _, reason in workbook.rejects.fetchall() if workbook.rejects is not None else ():
        log.warning(f"Rejected in {file}: {reason}")
    if not (found := check_listed(db, workbook.rows, journals_of_rows(merged))).passed:
        log.warning(found.summary)
    return workbook.rows
