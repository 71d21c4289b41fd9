"""The table `entity_metrics`, for every kind of entity. `metric_steps/` says what is added up."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oca_assets.core.arrow_rows import ArrowRows
from oca_assets.core.database import Relation
from oca_assets.core.settings import Settings
from oca_assets.indicators.bootstrap import Floats
from oca_assets.observatory.blocks import Block, StoredBlock, look_up
from oca_assets.observatory.entities import Entities
from oca_assets.observatory.figures import CellFigures, Figures
from oca_assets.observatory.funders import funding
from oca_assets.observatory.intervals import Intervals
from oca_assets.observatory.outputs import reference_set_of
from oca_assets.schema.columns import Periods
from oca_assets.schema.observatory import (
    ACCESS_CLASSES,
    ACCESS_MEASURES,
    ACCESS_ROUTES,
    LEADING_PERCENTS,
)
from oca_assets.schema.people import FUNDED_COUNTS

# Such a sum is null, and not 0, if its source covers none of the entity's outputs.
_COVERED_BY = {
    "citations_crossref": "crossref_outputs_count",
    "citations_opencitations": "known_to_opencitations",
    "opencitations_outputs_count": "known_to_opencitations",
    "mentions_count": "known_to_events",
    "mentioned_outputs_count": "known_to_events",
    "international_count": "with_country_count",
}

Columns = dict[str, Any]


def entity_metrics(
    of: Entities, organisations: Relation, settings: Settings, periods: Periods
) -> ArrowRows:
    db, blocks, places = of.db, of.blocks(), of.places()

    def step(name: str, **values: object) -> Relation:
        file = f"observatory/metric_steps/{name}.sql"
        return db.query(file, outputs=of.outputs, periods=periods, **values)

    with db.scope():
        funded = funding(db, of.bridge, of.keys, organisations)
        counted = step(
            "counts",
            bridge=of.bridge,
            classes=list(ACCESS_CLASSES),
            routes=list(ACCESS_ROUTES),
            funded=funded and funded.outputs,
        )
        scores = Figures.of(db, step("scores", percents=LEADING_PERCENTS), places)
        metrics = _Metrics(
            Figures.of(db, counted, places),
            scores,
            Intervals(scores, periods),
            funded and funded.by_home.to_arrow_table(),
            step("years", reference_set=reference_set_of(of.outputs)).to_arrow_table(),
            periods,
            settings.min_publications,
        )
    return ArrowRows(map(metrics.rows, blocks))


@dataclass(frozen=True)
class _Metrics:
    counts: Figures
    scores: Figures
    intervals: Intervals
    funded_by_home: pa.Table | None
    years: pa.Table
    periods: Periods
    min_publications: int

    def rows(self, stored: StoredBlock) -> Iterator[pa.Table]:
        block = stored.load()
        counts, scores = self._counts(block), self.scores.in_block(block)
        in_full = scores.sums()
        yield pa.table(
            dict(zip(block.entities.column_names, block.entities.columns, strict=True))
            | look_up(block.entities, self.years, ["publication_year"])
            | counts
            | self._funded_counts(block, counts)
            | self._means(scores, in_full)
            | self.intervals.of(scores, in_full)
        )

    def _counts(self, block: Block) -> Columns:
        """Of whole outputs."""
        outputs = np.diff(block.starts).astype(np.int64)
        sums = self.counts.in_block(block).sums()
        found: Columns = {name: own.astype(np.int64) for name, own in sums.items()}
        found["open_count"] = outputs - found["closed_count"]
        found["uncited_count"] = outputs - found["cited_count"]
        for name in ACCESS_MEASURES:
            found[f"{name}_pct"] = 100 * found[f"{name}_count"] / outputs
        known = found["with_country_count"]
        shares = 100 * found["international_count"] / np.maximum(known, 1)
        found["international_pct"] = pa.array(shares, mask=known == 0)
        for name, covered in _COVERED_BY.items():
            found[name] = pa.array(found[name], mask=found[covered] == 0)
        return found

    def _funded_counts(self, block: Block, counts: Columns) -> Columns:
        if self.funded_by_home is None:
            return {column.name: pa.nulls(len(block.entities)) for column in FUNDED_COUNTS}
        by_home = look_up(block.entities, self.funded_by_home)
        return {name: pc.coalesce(own, counts[name]) for name, own in by_home.items()}

    def _means(self, scores: CellFigures, in_full: dict[str, Floats]) -> Columns:
        """The scores of "Field-normalised scores" come twice: weighted by the entity's part of
        each output, and with each output in full."""
        block = scores.block
        in_part = scores.sums(block.weights)
        is_scored = scores.has("scored_all_time")
        scored, weighted = block.count(is_scored), block.count(is_scored & (block.weights > 0))
        found: Columns = {
            "scored_count": scored,
            "weighted_count": weighted,
            "is_comparable": scored >= self.min_publications,
            "fractional_is_comparable": weighted >= self.min_publications,
            "fractional_count": _unless_none(in_part["outputs"]),
            "fractional_scored_count": _unless_none(in_part["scored_all_time"]),
        }
        for counting, sums in (("fractional_", in_part), ("", in_full)):
            for span in (span.name for span in self.periods.spans):
                size = sums[f"scored_{span}"]
                found[f"{counting}mncs_{span}"] = _mean(sums[f"score_{span}"], size, digits=9)
                for top in (f"top_{q}pct_{span}" for q in LEADING_PERCENTS):
                    found[f"{counting}pp_{top}"] = _mean(
                        100 * sums[f"{top}_weight"], size, digits=7
                    )
        return found


def _unless_none(weights: Floats) -> pa.Array:
    return pa.array(weights.round(9), mask=weights == 0)


def _mean(total: Floats, size: Floats, digits: int) -> pa.Array:
    """As the macro `unit_mean`."""
    is_empty = size == 0
    return pa.array((total / (size + is_empty)).round(digits), mask=is_empty)
