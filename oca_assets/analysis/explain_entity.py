"""A country's or an institution's published figures, worked out again from its outputs."""

from dataclasses import dataclass
from datetime import date

from oca_assets.analysis.explanations import Figure, Row
from oca_assets.analysis.matches import Match
from oca_assets.analysis.years import require_years
from oca_assets.core.database import Relation, records
from oca_assets.core.display import MOST_ROWS, Displayed, Glance
from oca_assets.core.errors import OcaError
from oca_assets.core.sql import literal
from oca_assets.core.text import short, years_text
from oca_assets.publishing.citation import Citation
from oca_assets.publishing.evaluation.period import Period
from oca_assets.publishing.reference import ReferenceSet, reference_set_of
from oca_assets.publishing.words import ENGLISH
from oca_assets.schema.observatory import ENTITY_METRICS, ORGANISATIONS, OUTPUT_ENTITIES, OUTPUTS

ENTITY_TABLES = (ORGANISATIONS, OUTPUTS, OUTPUT_ENTITIES, ENTITY_METRICS)

# Each figure is one of the sums of entity_sums.sql over another, times a scale.
_RATIOS = {
    "open_pct": ("open", "outputs", 100),
    "international_pct": ("international", "with_country", 100),
    "fractional_mncs": ("weighted_scores", "scored_weight", 1),
    "fractional_pp_top_10pct": ("weighted_top_weights", "scored_weight", 100),
    "mncs": ("scores", "scored", 1),
    "pp_top_10pct": ("top_weights", "scored", 100),
}
_ROUNDING = 1e-6  # of the figures in `entity_metrics`


@dataclass(frozen=True)
class Ratio:
    total: float
    size: float
    value: float
    checked: Figure | None  # None where nothing is published, as for several years together
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class EntityFigures:
    year: int | None  # None for all the years together
    outputs: int
    fractional_count: float
    inherited: int  # outputs that it has only through the institutions under it
    scored: int
    is_comparable: bool
    fractional_is_comparable: bool
    ratios: dict[str, Ratio]  # by the name in `entity_metrics`, less the span


@dataclass(frozen=True, repr=False)
class EntityExplanation(Displayed):
    entity_type: str
    entity_id: str
    name: str
    period: range
    span: str
    release_date: date | None
    reference: ReferenceSet
    citation: Citation
    provisional_years: list[int]
    outputs: Relation  # those that add most to its fractional MNCS first
    unscored_years: list[int]  # whose window has no year in the data
    unscored: dict[str, int]  # its other outputs without a score, by type or as `retracted`
    years: list[EntityFigures]  # those in which it has outputs
    total: EntityFigures

    def _glance(self) -> Glance:
        names = ("fractional_mncs", "fractional_pp_top_10pct", "open_pct")
        rows = [
            (
                each.year or "all",
                each.outputs,
                *(each.ratios[n].value if n in each.ratios else None for n in names),
            )
            for each in (*self.years[1 - MOST_ROWS :], *[self.total] * (len(self.period) > 1))
        ]
        return Glance(
            f"{self.name}, {years_text(self.period)}, by subfield, {self.span}",
            ("year", "outputs", "fractional MNCS", "top 10%", "open %"),
            rows,
            [self.reference.sentence, *ENGLISH.provisional(self.provisional_years, self.span)],
        )


def explain_entity(period: Period, entity: Match) -> EntityExplanation:
    results, db = period.results, period.results.db
    require_years(results, ENTITY_METRICS, period.years)
    its = f"entity_type = {literal(entity.kind)} AND entity_id = {literal(entity.id)}"
    output_entities = period.rows(OUTPUT_ENTITIES)
    outputs = db.store(
        db.query(
            "analysis/entity_outputs.sql",
            own=output_entities.filter(its),
            output_entities=output_entities,
            outputs=period.rows(OUTPUTS),
            span=period.span,
        )
    )
    if not db.count(outputs):
        name = f"{short(entity.name)} ({short(entity.id)})"
        raise OcaError(f"{name} has no outputs of {years_text(period.years)} here")
    published = {r["publication_year"]: r for r in records(period.rows(ENTITY_METRICS).filter(its))}
    *years, total = (
        _figures(period, sums, published.get(sums["year"], {}))
        for sums in records(db.query("analysis/entity_sums.sql", outputs=outputs))
    )
    in_window = [year for year in period.years if year not in period.unscored_years]
    unscored = db.sql(
        """
        SELECT if({{ excludes }} AND is_retracted = 1, 'retracted', output_type) AS kind,
            count(*) AS n
        FROM {{ outputs }}
        WHERE score IS NULL AND list_contains({{ years }}::INTEGER[], publication_year)
        GROUP BY kind
        """,
        outputs=outputs,
        years=in_window,
        excludes=results.origin["exclude_retracted"],
    )
    return EntityExplanation(
        entity_type=entity.kind,
        entity_id=entity.id,
        name=entity.name,
        period=period.years,
        span=str(period.span.name),
        release_date=results.periods.release_date,
        reference=reference_set_of(results),
        citation=Citation.of(results),
        provisional_years=period.provisional_years,
        outputs=outputs.order("fractional_weight * score DESC, score DESC, output_id"),
        unscored_years=period.unscored_years,
        unscored=dict(unscored.order("n DESC, kind").fetchall()),
        years=years,
        total=years[0] if len(period.years) == 1 else total,
    )


def _figures(period: Period, sums: Row, published: Row) -> EntityFigures:
    ratios = {}
    for name, (total, size, scale) in _RATIOS.items():
        if not sums[size]:
            continue
        value = scale * sums[total] / sums[size]
        column = name if name in ("open_pct", "international_pct") else f"{name}_{period.span.name}"
        stored, lower, upper = (published.get(column + end) for end in ("", "_lower", "_upper"))
        ratios[name] = Ratio(
            sums[total],
            sums[size],
            value,
            checked=None if stored is None else Figure(value, stored, tolerance=_ROUNDING),
            interval=None if lower is None or upper is None else (lower, upper),
        )
    floor = period.results.origin["min_publications"]
    return EntityFigures(
        year=sums["year"],
        outputs=sums["outputs"],
        fractional_count=sums["weight"] or 0.0,
        inherited=sums["inherited"],
        scored=sums["scored"],
        is_comparable=sums["scored"] >= floor,
        fractional_is_comparable=sums["weighted"] >= floor,
        ratios=ratios,
    )
