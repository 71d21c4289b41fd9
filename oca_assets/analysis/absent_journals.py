"""The journals that an evaluation has no row for, lest a committee take that for an oversight."""

from collections.abc import Iterator

from oca_assets.analysis.explanations import Row
from oca_assets.core.database import Relation, records
from oca_assets.publishing import words
from oca_assets.publishing.evaluation.evaluation import AbsentJournal
from oca_assets.publishing.evaluation.period import Period
from oca_assets.publishing.words import Phrase


def absent_journals(
    period: Period, chosen: Relation, listed: Relation, lists_all: bool, is_named: bool
) -> Iterator[AbsentJournal]:
    given = {"chosen": chosen, "listed": listed, "lists_all": lists_all, "is_named": is_named}
    for row in records(
        period.results.db.query("analysis/absent_journals.sql", period=period, **given)
    ):
        yield AbsentJournal(
            row["journal_id"],
            row["title"],
            row["issn"],
            row["scielo_articles_count"] or 0,
            row["scielo_found_count"] or 0,
            row["coverage_pct"],
            row["journal_key"],
            _cause(row, period.level),
        )


def _cause(row: Row, level: str) -> Phrase:
    if row["partial_years"]:
        return words.partial(row["works_count"], row["release_works_count"], row["partial_years"])
    if row["has_scores"]:
        name = "not_in_scielo"
    elif row["scielo_matched_count"]:
        name = "elsewhere"
    elif row["retracted_count"]:
        name = "retracted"
    elif row["scielo_found_count"]:
        name = "none_counts"
    else:
        name = "none_found" if row["scielo_articles_count"] else "no_articles"
    values = {"level": level, "retracted": words.retracted(row["retracted_count"] or 0, True)}
    return Phrase(f"absent_because.{name}", values)
