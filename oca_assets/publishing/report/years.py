"""The years, spans and levels that the pages offer, and those that they start with."""

from dataclasses import dataclass
from typing import Any

from oca_assets.indicators.evaluation import provisional_years
from oca_assets.publishing.evaluation.default_years import default_year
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

    def for_scripts(self) -> dict[str, Any]:
        levels = self.levels_by_year[self.start_year]
        return {
            "levelsByYear": self.levels_by_year,
            "offeredSpans": [span.name for span in self.spans],
            "provisional": self.provisional,
            "start": {
                "year": self.start_year,
                "span": self.spans[0].name,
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
    built = sorted({*results.years(JOURNAL_SCORES), *results.years(ENTITY_METRICS)})
    return Offer(
        {row["year"]: row["levels"] for row in years},
        # Baselines that the API counted have no windows.
        [span for span in spans if span == spans[0] or any(row[span.name] for row in years)],
        {str(s.name): provisional_years(results.db, built, s, results.periods) for s in spans},
        default_year(results),
    )
