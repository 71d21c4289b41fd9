"""A change in MNCS, split by its causes ("Why did it change?" in docs/answers.md)."""

from dataclasses import dataclass
from functools import cached_property, reduce

from oca_assets.analysis.matches import Match
from oca_assets.core.database import Relation
from oca_assets.core.sql import literal
from oca_assets.indicators.cohorts import cohort_rows, reference_set
from oca_assets.publishing.evaluation.period import Period
from oca_assets.schema.articles import MERGED_DATA
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.observatory import OUTPUT_ENTITIES, OUTPUTS

_COHORT = "publication_year, category_openalex_id"


@dataclass(frozen=True)
class Scored:
    """The works that are in a cohort, in some years of one set of results."""

    period: Period

    @cached_property
    def means(self) -> Relation:
        period, span = self.period, self.period.span
        if not period.has(METRICS):  # which has them ready
            return period.cohorts.figures.select(f"{_COHORT}, expected_{span.name} AS mean")
        means = period.results.db.sql(
            """
            SELECT DISTINCT publication_year, category_openalex_id, if(
                list_contains({{ unscored }}::INTEGER[], publication_year),
                NULL, category_citations_mean{{ span.suffix }}
            ) AS mean
            FROM {{ metrics }}
            """,
            metrics=period.rows(METRICS),
            unscored=period.unscored_years,
            span=span,
        )
        return period.results.db.store(means)

    @property
    def works(self) -> Relation:
        period = self.period
        rows = cohort_rows(period.results.db, period.rows(MERGED_DATA), period.level)
        return rows.select(f"work_id, journal_id, {_COHORT}, {period.span.column} AS citations")

    def of_journals(self) -> Relation:
        # A fetched home also has a few rows of other journals, which have no figures.
        own = self.works.join(self.period.rows(METRICS), "journal_id, publication_year", "semi")
        return own.join(self.means, _COHORT).select("*, journal_id AS unit_id, 1 AS weight")

    def of(self, subject: Match) -> Relation:
        """They all have one `unit_id`, so that a journal can be compared across a change of id."""
        if subject.kind == "journal":
            own = self.of_journals().filter(f"journal_id = {literal(subject.id)}")
            return own.select("* REPLACE ('' AS unit_id)")
        return self.period.results.db.sql(
            """
            -- An output is scored with its copies' citations, so they are taken from its score.
            SELECT output_id AS work_id, publication_year, category_openalex_id, '' AS unit_id,
                score * mean AS citations, mean, weight
            FROM (
                SELECT output_id, publication_year, subfield_id AS category_openalex_id,
                    score_{{ span.name }} AS score,
                    entity_weight(fractional_weight, weight_with_descendants) AS weight
                FROM {{ outputs }} JOIN {{ entities }} USING (output_id, publication_year)
                WHERE entity_type = {{ subject.kind }} AND entity_id = {{ subject.id }}
                    AND score_all_time IS NOT NULL AND weight > 0
            )
            JOIN {{ means }} USING (publication_year, category_openalex_id)
            """,
            outputs=self.period.rows(OUTPUTS),
            entities=self.period.rows(OUTPUT_ENTITIES),
            means=self.means,
            span=self.period.span,
            subject=subject,
        )


def grown_means(old: Scored, new: Scored) -> Relation:
    """What each old cohort's mean would be now, had it gained no work and lost none."""
    db = new.period.results.db
    in_files = [reference_set(side.period.results.origin) == "baselines" for side in (old, new)]
    if not any(in_files):
        given = {"old": old.works, "new": new.works, "old_means": old.means}
        return db.query("analysis/diff/growth.sql", **given)
    if not all(in_files):  # nothing tells growth from the change of reference set
        return old.means
    # The cohorts' works are not at hand, so all that a mean has moved is taken for growth.
    return db.sql(
        "SELECT publication_year, category_openalex_id, coalesce(new.mean, old.mean) AS mean"
        " FROM {{ old }} AS old LEFT JOIN {{ new }} AS new"
        " USING (publication_year, category_openalex_id)",
        old=old.means,
        new=new.means,
    )


def journal_changes(old: Period, new: Period, years: list[int]) -> Relation:
    """A row for each journal and year. The periods give only the results, level and span."""
    db = new.results.db

    def of_year(year: int) -> Relation:
        before, after = (Scored(side.of(range(year, year + 1))) for side in (old, new))
        parts = db.query(
            "analysis/diff/parts.sql",
            old=before.of_journals(),
            new=after.of_journals(),
            growth=grown_means(before, after),
        )
        rows = db.sql(
            """
            SELECT {{ year }} AS publication_year, unit_id AS journal_id, journal_title,
                parts.* EXCLUDE (unit_id), flag({{ is_provisional }}) AS is_provisional
            FROM {{ parts }} AS parts JOIN (
                SELECT journal_id, arg_max(journal_title, (is_new, journal_title)) AS journal_title
                FROM (
                    SELECT journal_id, journal_title, false AS is_new FROM {{ old }}
                    UNION SELECT journal_id, journal_title, true FROM {{ new }}
                )
                GROUP BY journal_id
            ) ON journal_id = unit_id
            """,
            parts=parts,
            year=year,
            is_provisional=any(side.period.provisional_years for side in (before, after)),
            old=before.period.rows(METRICS),
            new=after.period.rows(METRICS),
        )
        return db.store(rows)

    return reduce(Relation.union, map(of_year, years))
