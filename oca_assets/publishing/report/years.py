"""The years, spans and levels that the pages offer, and those that they start with."""

from dataclasses import dataclass
from typing import Any

from oca_assets.core.errors import InputError
from oca_assets.indicators.evaluation import provisional_years
from oca_assets.schema.columns import Span
from oca_assets.schema.indicators import JOURNAL_SCORES
from oca_assets.schema.observatory import ENTITY_METRICS
from oca_assets.storage.results import Results


@dataclass(frozen=True)
class Offer:
    levels_by_year: dict[int, list[str]]  # the years that have scores
    spans: list[Span]
    provisional: dict[str, list[int]]  # by span
    start_year: int
    start_span: Span

    def for_scripts(self) -> dict[str, Any]:
        levels = self.levels_by_year[self.start_year]
        return {
            "levelsByYear": self.levels_by_year,
            "offeredSpans": [span.name for span in self.spans],
            "provisional": self.provisional,
            "start": {
                "year": self.start_year,
                "span": self.start_span.name,
                "level": "field" if "field" in levels else levels[0],
            },
        }


def offer(results: Results) -> Offer:
    spans, scores = results.periods.spans, results.rows(JOURNAL_SCORES)
    if results.has(ENTITY_METRICS) and not results.db.count(scores):  # a fetched institution
        scores = results.rows(ENTITY_METRICS).select("*, 'subfield' AS category_level")
    years = results.db.records(
        """
        SELECT publication_year AS year, as_set(list(DISTINCT category_level)) AS levels,
            {% for span in spans %}count(mncs_{{ span.name }}) > 0 AS {{ span.name }}, {% endfor %}
        FROM {{ scores }} GROUP BY ALL ORDER BY year
        """,
        scores=scores,
        spans=spans,
    )
    if not years:
        raise InputError(results.home.path, "has no journal articles in these years")
    provisional = {str(span.name): _provisional(results, span) for span in spans}
    # The latest year whose shortest window has closed. Failing that, citations of all time.
    all_time, shortest, *_ = spans
    settled = [y for y in years if y[shortest.name] and y["year"] not in provisional[shortest.name]]
    return Offer(
        {row["year"]: row["levels"] for row in years},
        # Baselines that the API counted have no windows.
        [span for span in spans if span == all_time or any(row[span.name] for row in years)],
        provisional,
        (settled or years)[-1]["year"],
        shortest if settled else all_time,
    )


def _provisional(results: Results, span: Span) -> list[int]:
    periods = results.periods
    years = sorted({*results.years(JOURNAL_SCORES), *results.years(ENTITY_METRICS)})
    if periods.release_date is None and span.name != "all_time":
        return years  # nothing shows that a window has closed
    return provisional_years(results.db, years, span, periods)
