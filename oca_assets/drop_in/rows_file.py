"""Parquet files of works or merged rows, as we or oca-metrics 0.2.2 wrote them."""

import re
from collections.abc import Sequence
from pathlib import Path

import duckdb

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError, first_line
from oca_assets.core.progress import log
from oca_assets.core.settings import LEVELS, Settings
from oca_assets.core.sql import Sql, identifier, parquet_scan
from oca_assets.schema.articles import MERGED_DATA
from oca_assets.schema.columns import FIRST_CITING_YEAR, Periods
from oca_assets.schema.common import CATEGORY

_REQUIRED = ("work_id", "publication_year", "journal_id", "citations_total")


def read_rows(
    db: Database, source: object, files: Sequence[Path], settings: Settings
) -> tuple[Relation, Periods]:
    try:
        # The later file wins where oca-metrics wrote a work twice; its names start with the date.
        rows = db.sql(
            "SELECT *, file_index AS file_order FROM {{ files }}",
            files=parquet_scan(files, same_columns=False),
        )
    except (duckdb.InvalidInputException, duckdb.IOException) as error:
        raise InputError(source, f"is not readable Parquet ({first_line(error)})") from None
    return as_merged_rows(db, source, rows, settings)


def as_merged_rows(
    db: Database, source: object, rows: Relation, settings: Settings
) -> tuple[Relation, Periods]:
    """The columns of `merged_data`, from whichever of them `rows` has."""
    present = set(rows.columns)
    if missing := [name for name in _REQUIRED if name not in present]:
        raise InputError(source, f"has no column {', '.join(missing)}")
    citing_years = [int(name[-4:]) for name in present if re.fullmatch(r"citations_\d{4}", name)]
    releases, repeats = db.row(
        """
        SELECT list(DISTINCT {{ release }}::DATE), count(*) - count(DISTINCT work_id)
        FROM {{ rows }} WHERE journal_id IS NOT NULL
        """,
        rows=rows,
        release=Sql("release_date") if "release_date" in present else None,
    )
    if len(releases or ()) > 1:
        raise InputError(source, f"mixes the releases {' and '.join(sorted(map(str, releases)))}")
    periods = Periods(
        settings.windows, max([FIRST_CITING_YEAR, *citing_years]), (releases or [None])[0]
    )
    if repeats and "release_date" in present:
        raise InputError(source, f"repeats {repeats:,} works, which would count twice")
    if repeats:
        log.warning(f"{source} repeats {repeats:,} works; each counts once")
        rows = db.sql(
            """
            FROM {{ rows }} AS copies QUALIFY row_number() OVER (
                PARTITION BY work_id ORDER BY file_order DESC, citations_total DESC, hash(copies)
            ) = 1
            """,
            rows=rows if "file_order" in present else rows.select("*, 0 AS file_order"),
        )

    derived = _derived(source, present, citing_years, periods)
    columns = []
    for name, kind in MERGED_DATA.types(periods).items():
        value = identifier(name) if name in present else derived.get(name, "NULL")
        if name.startswith(("citations_", "is_")):  # oca-metrics leaves a zero out
            value = f"coalesce(({value})::{kind}, 0)"
        columns.append(f"({value})::{kind} AS {identifier(name)}")
    return rows.select(", ".join(columns)), periods


def _derived(
    source: object, present: set[str], citing_years: list[int], periods: Periods
) -> dict[str, str]:
    derived = {}
    for depth, level in enumerate(LEVELS, 1):
        # Without ids, the path of names tells two subfields of one name apart.
        path = ", ".join(name for name in LEVELS[:depth] if name in present)
        if level in present:
            derived[f"{level}_id"] = f"if({level} IS NULL, NULL, concat_ws(' > ', {path}))"
    for years in periods.windows:
        name = f"citations_window_{years}y"
        if name not in present and not citing_years:
            raise InputError(source, f"has neither {name} nor citations by year")
        derived[name] = f"citations_in_window({_by_year(citing_years)}, publication_year, {years})"
    if "oa_individual_works" in present:
        languages = "json_extract_string(oa_individual_works::VARCHAR, '$.*.language')"
        derived["is_multilingual"] = f"len(list_distinct({languages})) > 1"
    return derived


def _by_year(citing_years: Sequence[int]) -> Sql:
    """The `citations_{year}` columns as one list, like the scan's `citations_by_year`."""
    entries = (f"{{year: {year}, citations: citations_{year}}}" for year in citing_years)
    return Sql(f"[entry FOR entry IN [{', '.join(entries)}] IF entry.citations > 0]")


def as_live_works(db: Database, rows: Relation, periods: Periods, settings: Settings) -> Relation:
    """The columns of `openalex_scan`. Such files hold only works that count."""
    return db.sql(
        """
        SELECT
            openalex_number('W', work_id) AS work_number,
            {{ counted_type }} AS type,
            false AS is_xpac,
            false AS is_paratext,
            is_retracted = 1 AS is_retracted,
            updated_at, publication_year, language, citations_total,
            NULL::VARCHAR AS title,
            NULL AS details,
            normal_doi(doi) AS doi,
            []::VARCHAR[] AS location_dois,
            if(journal_id IS NULL, [], [{
                number: openalex_number('S', journal_id), issn_l: journal_issn_l,
                issns: issns_in(coalesce(journal_issn_l, '')), is_oa: is_journal_oa = 1,
                title: journal_title, publisher: journal_publisher
            }]) AS journals,
            {% for column in category %}{{ column.name | name }}, {% endfor %}
            {{ by_year }} AS citations_by_year
        FROM {{ rows }}
        """,
        rows=rows,
        by_year=_by_year(periods.citing_years),
        category=CATEGORY,
        counted_type=settings.counted_types[0],
    )
