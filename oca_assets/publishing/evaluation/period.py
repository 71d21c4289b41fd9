"""Some years of a home's results, at one level and over one span."""

from dataclasses import dataclass, replace
from functools import cached_property

from oca_assets.core.database import Relation
from oca_assets.core.settings import Level
from oca_assets.indicators.cohorts import Cohorts, Reference, cohorts, reference_set, scored_years
from oca_assets.indicators.evaluation import (
    journal_categories,
    pooled_intervals,
    pooled_journals,
    provisional_years,
    rank_journals,
)
from oca_assets.publishing.category_labels import category_labels
from oca_assets.publishing.left_out import partial_years, retractions, works_in_journals
from oca_assets.schema.articles import COVERAGE, MERGED_DATA
from oca_assets.schema.columns import Span, Table
from oca_assets.schema.evaluation import EVALUATION
from oca_assets.schema.indicators import COHORT_BASELINES, METRICS
from oca_assets.storage.results import Results


@dataclass(frozen=True)
class Period:
    """The results must require `metrics`, `merged_data` and any `cohort_baselines`."""

    results: Results
    years: range
    level: Level
    span: Span

    def of(self, years: range) -> "Period":
        return replace(self, years=years)

    def has(self, table: Table) -> bool:
        return self.results.has(table, self.years)

    def rows(self, table: Table) -> Relation:
        level = self.level if table.partitioned_by == "level_year" else None
        return self.results.rows_in(table, self.years, level)

    @cached_property
    def provisional_years(self) -> list[int]:
        return provisional_years(self.results.db, self.years, self.span, self.results.periods)

    @property
    def unscored_years(self) -> list[int]:
        """Those whose window has no year in the data.

        With any, the period cannot be ranked: only the journals that published nothing in those
        years would be left to rank.
        """
        scored = scored_years(self.span, self.results.periods)
        return [year for year in self.years if year not in scored]

    @cached_property
    def category_labels(self) -> dict[str, str]:
        """By `category_openalex_id`."""
        metrics, merged = self.rows(METRICS), self.rows(MERGED_DATA)
        return dict(category_labels(self.results.db, metrics, merged, self.level).fetchall())

    @cached_property
    def cohorts(self) -> Cohorts:
        results, reference = self.results, None
        if results.has(COHORT_BASELINES):
            reference = Reference(reference_set(results.origin), self.rows(COHORT_BASELINES))
        return cohorts(results.db, self.rows(MERGED_DATA), self.level, results.periods, reference)

    @cached_property
    def partial(self) -> Relation:
        """The period's rows of `partial_journals`."""
        first, last = self.years[0], self.years[-1]
        rows = partial_years(self.results).filter(f"publication_year BETWEEN {first} AND {last}")
        return self.results.db.store(rows)

    @property
    def metrics(self) -> Relation:
        """Without a journal that is partial in any year: its other years are not the period."""
        return self.rows(METRICS).join(self.partial, "journal_id", "anti")

    @cached_property
    def works_in_journals(self) -> Relation | None:
        return works_in_journals(self.results, self.years)

    @cached_property
    def retractions(self) -> Relation | None:
        return retractions(self.results, self.years, self.works_in_journals)

    @cached_property
    def journals(self) -> Relation:
        """Every journal's pooled scores, without intervals."""
        floor = self.results.origin["min_publications"]
        return pooled_journals(self.results.db, self.metrics, self.span, floor)

    @cached_property
    def coverage(self) -> Relation:
        """A row for each journal with SciELO articles, even one that OpenAlex does not know."""
        db = self.results.db
        rows = self.rows(COVERAGE) if self.has(COVERAGE) else db.empty(COVERAGE.types())
        return db.query("publishing/evaluation/coverage.sql", coverage=rows)

    def evaluate(self, listed: Relation, categories: Relation | None = None) -> Relation:
        """The rows of `EVALUATION` for the journals whose `journal_id` is `listed`.

        With `categories`, journals are ranked within those. All rivals are then in the data.
        """
        db, periods = self.results.db, self.results.periods
        rows = rank_journals(
            db,
            self.journals,
            journal_categories(db, self.metrics) if categories is None else categories,
            pooled_intervals(db, listed, self.cohorts, [self.span], periods),
            self.span,
            has_rivals=categories is not None or not self.cohorts.reference.is_from_file,
        )
        constants = {
            "first_year": self.years[0],
            "last_year": self.years[-1],
            "category_level": self.level,
            "span": str(self.span.name),
            "is_provisional": bool(self.provisional_years),
            "results_id": self.results.provenance.id,
            "release_date": periods.release_date,
            "reference_set": reference_set(self.results.origin),
        }
        labelled = db.sql(
            """
            SELECT *, unnest({{ constants }}),
                {% if retractions is none %} NULL {% else %} (
                    SELECT coalesce(sum(retracted_count), 0) FROM {{ retractions }}
                    WHERE journal_id = evaluated.journal_id
                ) {% endif %} AS retracted_count
            FROM {{ rows }} AS evaluated LEFT JOIN {{ coverage }} USING (journal_id)
            """,
            retractions=self.retractions,
            constants=constants,
            rows=rows,
            coverage=self.coverage,
        )
        return db.store(EVALUATION.cast(labelled))
