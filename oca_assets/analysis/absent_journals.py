"""The journals that an evaluation has no row for, lest a committee take that for an oversight."""

from collections.abc import Iterator

from oca_assets.analysis.explanations import Row
from oca_assets.core.database import Relation, records
from oca_assets.publishing.evaluation.evaluation import AbsentJournal
from oca_assets.publishing.evaluation.period import Period
from oca_assets.publishing.evaluation.wording import partial_text, retracted_text
from oca_assets.schema.indicators import METRICS


def absent_journals(period: Period, listed: Relation, lists_all: bool) -> Iterator[AbsentJournal]:
    found = period.results.db.query(
        "analysis/absent_journals.sql",
        period=period,
        metrics=period.rows(METRICS),
        listed=listed,
        lists_all=lists_all,
    )
    for row in records(found):
        yield AbsentJournal(
            row["journal_id"],
            row["title"],
            row["scielo_issn"],
            row["scielo_articles_count"] or 0,
            row["scielo_found_count"] or 0,
            row["coverage_pct"],
            _reason(row, period.level),
        )


def _reason(row: Row, level: str) -> str:
    if row["partial_years"]:
        return partial_text(row["works_count"], row["release_works_count"], row["partial_years"])
    if row["has_scores"]:
        return "it is not marked as in SciELO in these years; --all-journals lists it"
    if row["scielo_matched_count"]:
        return f"its articles have no {level}, or count for another journal or year"
    if row["retracted_count"]:
        return f"{retracted_text(row['retracted_count'], True)}, and no other article counts"
    if row["scielo_found_count"]:
        return "none of its SciELO articles is one that counts"
    return "none of its SciELO articles was found in OpenAlex"
