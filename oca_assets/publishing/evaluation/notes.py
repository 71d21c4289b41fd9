"""The cautions that stand beside a journal's quartile, in the workbook and in the report."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any

from oca_assets.core.database import Relation
from oca_assets.publishing.evaluation.period import Period
from oca_assets.publishing.words import Words
from oca_assets.schema.articles import ARTICLE_LINKS, COVERAGE
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.sources import JOURNAL_IDENTITIES

_LACKING_SHARE = 0.1  # of a journal's SciELO articles, from which the note gives their number


def known_journals(period: Period, years: Sequence[int]) -> Relation:
    """`years` are those of the period in which the data has any articles."""
    results = period.results
    for table in (ARTICLE_LINKS, JOURNAL_IDENTITIES):
        results.add_current(table)
    rows = results.db.query(
        "publishing/evaluation/known_journals.sql",
        metrics=period.rows(METRICS),
        coverage=results.rows_if_any(COVERAGE),
        links=results.rows_if_any(ARTICLE_LINKS),
        identities=results.rows_if_any(JOURNAL_IDENTITIES),
        years=years,
    )
    return results.db.store(rows)


def journal_notes(
    row: Mapping[str, Any], years: int, release_date: date | None, words: Words
) -> Iterator[str]:
    """Whether it is new, has ceased, has gaps or lacks articles. The period has articles in so many
    `years`, and `row` has the columns of `known_journals` and of the coverage."""
    if row["publication_years_count"] < years:
        yield words("notes.years", count=row["publication_years_count"], of=years)
    first, last = row["first_article_year"], row["last_article_year"]
    lacking = row["years_without_articles"]
    if any(year < first for year in lacking):
        yield words("notes.new", years=[first])
    if gaps := [year for year in lacking if first <= year <= last]:
        yield words("notes.gaps", years=gaps)
    if later := [year for year in lacking if year > last]:
        # The release's own year is not over.
        is_early = release_date and later[0] >= release_date.year
        yield (
            words("notes.not_yet", years=later) if is_early else words("notes.ceased", years=[last])
        )
    if row["uncounted_years"]:
        yield words("notes.uncounted", years=row["uncounted_years"])
    if articles := row["scielo_articles_count"]:
        not_found = articles - row["scielo_found_count"]
        if not_found >= _LACKING_SHARE * articles:
            yield words("notes.lacking", count=not_found, articles=articles)
