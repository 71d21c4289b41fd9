"""The table `entity_metrics`. `metric_steps/` says what is added up, and what follows."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from oca_assets.core.database import Relation
from oca_assets.core.settings import Settings
from oca_assets.observatory.blocks import Block, Entities
from oca_assets.observatory.figures import Figures
from oca_assets.observatory.funders import funding
from oca_assets.observatory.intervals import entity_intervals
from oca_assets.observatory.outputs import reference_set_of
from oca_assets.schema.columns import Periods
from oca_assets.schema.observatory import ACCESS_CLASSES, ACCESS_ROUTES, LEADING_PERCENTS


def entity_metrics(
    of: Entities, organisations: Relation, settings: Settings, periods: Periods
) -> Iterator[Relation]:
    """The rows can be read once, and only until the next are asked for."""
    db, blocks = of.db, of.blocks()
    common = {
        "classes": list(ACCESS_CLASSES),
        "routes": list(ACCESS_ROUTES),
        "percents": LEADING_PERCENTS,
        "periods": periods,
        "outputs": of.outputs,
        "funding": funding(db, of.bridge, of.keys, organisations),
    }

    def step(name: str, **values: object) -> Relation:
        return db.query(f"observatory/metric_steps/{name}.sql", **common, **values)

    international = step("international", bridge=of.bridge)
    counts = Figures.of(db, step("counts", international=international))
    scores = Figures.of(db, step("scores"))
    intervals = entity_intervals(of, scores, periods)
    reference_set = reference_set_of(of.outputs)

    schema = _sums(Block.empty(of.keys), counts, scores).schema
    batches = (b for stored in blocks for b in _sums(stored.load(), counts, scores).to_batches())
    with db.streaming(batches, schema) as sums:
        yield step(
            "metrics",
            sums=sums,
            intervals=intervals,
            reference_set=reference_set,
            min_publications=settings.min_publications,
        )


def _sums(block: Block, counts: Figures, scores: Figures) -> pa.Table:
    weighted = scores.sums(block, block.weights)
    has_both = (block.weights > 0) & (scores.of_cells(block, "scored_all_time") > 0)
    return pa.table(
        dict(zip(block.entities.column_names, block.entities.columns, strict=True))
        | {name: sums.astype(np.int64) for name, sums in counts.sums(block).items()}
        | scores.sums(block)
        | {f"weighted_{name}": sums for name, sums in weighted.items()}
        | {"weighted_count": block.count(has_both)}
    )
