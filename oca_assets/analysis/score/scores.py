"""What `oca score` finds."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

from oca_assets.core.database import Relation, records
from oca_assets.core.display import Displayed, Glance
from oca_assets.core.sql import Sql
from oca_assets.core.text import years_text
from oca_assets.indicators.scoring import score_units
from oca_assets.publishing.citation import Citation
from oca_assets.publishing.evaluation.period import Period
from oca_assets.publishing.reference import reference_set_of
from oca_assets.publishing.words import ENGLISH
from oca_assets.schema.observatory import OUTPUT_ENTITIES, OUTPUTS

OUTCOMES = ("scored", "repeat", "not_found", "not_counted", "outside_years", "not_an_id")
LEADING = 10  # topics and authors of a set
_COUNTINGS = {"": Sql("1"), "fractional_": Sql("fractional_weight")}


@dataclass(frozen=True, repr=False)
class Scores(Displayed):
    """Its relations can be read while its home is open."""

    period: Period
    _lines: Relation
    without_self_citations: bool

    @property
    def works(self) -> Relation:
        """A row for each line, in the order of the sets and of their lines."""
        first = "CASE WHEN line IS NULL THEN group_number ELSE 0 END, line IS NULL, position"
        rows = self._lines.order(first).select("* EXCLUDE (position, group_number)")
        return rows.select(f"*, '{self.citation.id}' AS results_id")

    @property
    def sets(self) -> Relation:
        """A row for each set, with its years pooled."""
        rows = self._figures.filter("publication_year IS NULL").order("group_number")
        return rows.select("* EXCLUDE (group_number, publication_year)")

    @property
    def by_year(self) -> Relation:
        rows = self._figures.filter("publication_year IS NOT NULL")
        return rows.order("group_number, publication_year").select("* EXCLUDE (group_number)")

    @property
    def unscored(self) -> Relation:
        """How many lines of each set were not scored, by outcome and reason."""
        rows = self._lines.filter("outcome <> 'scored'").aggregate(
            'group_number, "group", outcome, reason, count(*) AS lines_count'
        )
        rows = rows.order("group_number, lines_count DESC, outcome, reason")
        return rows.select("* EXCLUDE (group_number)")

    @property
    def topics(self) -> Relation:
        return self._leading(self._scored.select("*, topic_id AS id, topic AS name"))

    @property
    def authors(self) -> Relation | None:
        """None without the observatory."""
        period = self.period
        period.results.require(if_current=[OUTPUTS, OUTPUT_ENTITIES])
        if not (period.has(OUTPUTS) and period.has(OUTPUT_ENTITIES)):
            return None
        rows = period.results.db.sql(
            """
            SELECT scored.*, entity_id AS id, entity_name AS name
            FROM {{ entities }}
            JOIN (SELECT output_number, unnest(all_work_ids) AS work_id FROM {{ outputs }})
                USING (output_number)
            JOIN {{ scored }} AS scored USING (work_id)
            WHERE entity_type = 'author'
            """,
            entities=period.rows(OUTPUT_ENTITIES),
            outputs=period.rows(OUTPUTS),
            scored=self._scored,
        )
        return self._leading(rows)

    @cached_property
    def citation(self) -> Citation:
        return Citation.of(self.period.results)

    @cached_property
    def title(self) -> str:
        counted = ", without author self-citations" if self.without_self_citations else ""
        period = self.period
        return f"{years_text(period.years)}, by {period.level}, {period.span.name}{counted}"

    @cached_property
    def notes(self) -> list[str]:
        """What a score of 1 means, and any cautions."""
        years = {year for (year,) in self._scored.select("publication_year").distinct().fetchall()}
        provisional = [year for year in self.period.provisional_years if year in years]
        return [
            reference_set_of(self.period.results).sentence,
            *([ENGLISH("cautions.synthetic")] if self.citation.is_synthetic else []),
            *ENGLISH.provisional(provisional, self.period.span.name),
        ]

    @property
    def min_publications(self) -> int:
        return int(self.period.results.origin["min_publications"])

    def write(self, path: str | PathLike[str]) -> None:
        """A .csv has `works`, and an .xlsx has everything."""
        from oca_assets.analysis.score.workbook import write_scores

        write_scores(self, Path(path).expanduser())

    @property
    def _scored(self) -> Relation:
        return self._lines.filter("outcome = 'scored'")

    @cached_property
    def _figures(self) -> Relation:
        db, span = self.period.results.db, self.period.span
        of_a_year = "outcome IN ('scored', 'not_counted') AND publication_year IS NOT NULL"
        lines = self._lines.select(
            f"*, unnest([0, if({of_a_year}, publication_year, NULL)]) AS year"
        )
        lines = lines.filter("year IS NOT NULL")
        rows = lines.filter("outcome = 'scored'").select(
            "group_number, year, fractional_weight, openalex_number('W', work_id) AS member,"
            f" score AS score_{span.name}, top_10pct_weight AS top_10pct_{span.name}_weight"
        )
        figures = db.query(
            "analysis/score/sets.sql",
            lines=lines,
            scores=score_units(db, rows, ("group_number", "year"), [span], countings=_COUNTINGS),
            outcomes=OUTCOMES,
            span=span,
            min_publications=self.min_publications,
        )
        return db.store(figures)

    def _leading(self, rows: Relation) -> Relation:
        return self.period.results.db.sql(
            """
            SELECT "group", min(name) AS name, id, count(*) AS scored_count,
                unit_mean(score, 1) AS mncs, stable_sum(top_10pct_weight) AS top_10pct_weight
            FROM {{ rows }} AS rows WHERE id IS NOT NULL
            GROUP BY group_number, "group", id
            QUALIFY row_number() OVER (
                PARTITION BY group_number ORDER BY scored_count DESC, mncs DESC, id
            ) <= {{ most }}
            ORDER BY group_number, scored_count DESC, mncs DESC, id
            """,
            rows=rows,
            most=LEADING,
        )

    @cached_property
    def _shown(self) -> Glance:
        names = ("group", "works_count", "scored_count", "mncs", "mncs_lower", "mncs_upper")
        return Glance(
            f"Scores, {self.title}",
            ("set", "works", "scored", "MNCS", "from", "to", "top 10%"),
            [(*map(row.get, names), row["pp_top_10pct"]) for row in records(self.sets)],
            self.notes,
        )

    def _glance(self) -> Glance:
        return self._shown
