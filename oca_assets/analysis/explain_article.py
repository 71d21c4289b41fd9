"""One article, from its records and works to its cohort."""

import re
from typing import Any

from oca_assets.analysis.explanations import (
    ArticleExplanation,
    CountedRow,
    NoScore,
    Row,
    WorkScore,
)
from oca_assets.analysis.spans import find_span
from oca_assets.core.database import Database, records
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Level
from oca_assets.core.sql import literal
from oca_assets.indicators.cohorts import Reference, cohorts, scored_years
from oca_assets.publishing.reference import reference_set_of
from oca_assets.schema.articles import ARTICLE_LINKS, MERGED_DATA
from oca_assets.schema.columns import Span
from oca_assets.schema.indicators import COHORT_BASELINES, METRICS
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.storage.results import Results


def names_an_article(db: Database, text: str) -> bool:
    """A DOI, a work's id or a PID."""
    return any(_identifiers(db, text)) or bool(
        re.fullmatch(r"(?i)scielo:\S+|S\d{4}-\d{3}[\dX]\S+", text)
    )


def _identifiers(db: Database, text: str) -> tuple[Any, ...]:
    return db.row(
        "SELECT normal_doi({{ t }}), openalex_url('W', openalex_number('W', {{ t }}))", t=text
    )


def explain_article(
    results: Results, text: str, level: Level, span_name: str
) -> list[ArticleExplanation]:
    """Several articles can have one DOI."""
    results.require(METRICS, MERGED_DATA, ARTICLE_LINKS, optional=[COHORT_BASELINES])
    db, span = results.db, find_span(results.periods, span_name)
    doi, work_id = _identifiers(db, text)
    links = db.records(
        """
        FROM {{ links }}
        WHERE {% if doi %} {{ doi }} IN dois OR doi_url({{ doi }}) IN [w.doi FOR w IN works]
            {% elif work_id %} {{ work_id }} IN [w.work_id FOR w IN works]
            {% else %} {{ pid }} IN scielo_pid_v2 {% endif %}
        ORDER BY article_id
        """,
        links=results.rows(ARTICLE_LINKS),
        doi=doi,
        work_id=work_id,
        pid=text.upper().removeprefix("SCIELO:").partition(":")[0],
    )
    found = []
    for link in links:
        year = link["publication_year"]
        row = None if link["reason"] else _counted_row(results, link["work_id"], year, level, span)
        found.append(ArticleExplanation(link["article_id"], year, link, row))
    if not found and (doi or work_id):
        found = _lone_works(results, doi, work_id, level, span) or _uncounted(results, doi, work_id)
    if not found:
        raise OcaError(f"{text!r} is neither a SciELO article nor a live OpenAlex work here")
    return found


def _lone_works(
    results: Results, doi: str | None, work_id: str | None, level: Level, span: Span
) -> list[ArticleExplanation]:
    condition = f"doi = doi_url({literal(doi)})" if doi else f"work_id = {literal(work_id)}"
    rows = results.rows(MERGED_DATA).filter(condition).select("work_id, publication_year")
    return [
        ArticleExplanation(id_, year, row=_counted_row(results, id_, year, level, span))
        for id_, year in sorted(rows.fetchall())
    ]


def _uncounted(results: Results, doi: str | None, work_id: str | None) -> list[ArticleExplanation]:
    results.require(OPENALEX_SCAN)
    works = results.db.records(
        """
        SELECT openalex_url('W', work_number) AS id, type, publication_year AS year, is_xpac,
            is_paratext, is_retracted, journals[1].title AS journal
        FROM {{ works }}
        WHERE {% if doi %} doi = {{ doi }}
            {% else %} work_number = openalex_number('W', {{ work_id }}) {% endif %}
        ORDER BY work_number
        """,
        works=results.rows(OPENALEX_SCAN),
        doi=doi,
        work_id=work_id,
    )
    return [ArticleExplanation(work.pop("id"), work["year"], uncounted_work=work) for work in works]


def _counted_row(
    results: Results, work_id: str, year: int, level: Level, span: Span
) -> CountedRow | None:
    if year not in results.years(METRICS):
        return None
    (row,) = records(results.rows(MERGED_DATA, year=year).filter(f"work_id = {literal(work_id)}"))
    score = _score(results, row, level, span)
    return CountedRow(
        work_id,
        row["journal_id"],
        row["journal_title"],
        level,
        str(span.name),
        citations=row[span.column],
        score=None if isinstance(score, str) else score,
        no_score=score if isinstance(score, str) else None,
    )


def _cohort(results: Results, level: Level, year: int, category: str) -> Row:
    """Its figures, which are empty if the baselines file lacks it."""
    its = f"category_openalex_id = {literal(category)}"
    found = records(results.rows(METRICS, level, year).filter(its).limit(1))
    if not found:  # in a fetched home, none of its journals may have been fetched in whole
        reference = Reference("baselines", results.rows(COHORT_BASELINES, level, year).filter(its))
        merged = results.rows(MERGED_DATA, year=year)
        found = records(cohorts(results.db, merged, level, results.periods, reference).figures)
    return found[0] if found else {}


def _score(results: Results, row: Row, level: Level, span: Span) -> WorkScore | NoScore:
    category, year = row[f"{level}_id"], row["publication_year"]
    if category is None:
        return "no_category"
    cohort = _cohort(results, level, year, category)
    mean = cohort.get(f"category_citations_mean{span.suffix}")
    if mean is None:
        return "no_baseline"
    if year not in scored_years(span, results.periods):
        return "no_citing_year"
    (value,) = results.db.row(
        "SELECT normalised_score({{ c }}, {{ mean }}::DOUBLE)", c=row[span.column], mean=mean
    )
    return WorkScore(
        cohort["category_id"] or row[level],
        cohort["category_publications_count"],
        mean,
        value,
        thresholds={
            percent: cohort[f"top_{percent}pct_{span.name}_citations_threshold"]
            for percent in results.periods.percents
        },
        reference=reference_set_of(results),
    )
