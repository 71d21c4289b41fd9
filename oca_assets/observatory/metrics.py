"""The table `entity_metrics`. `metric_steps/` says what is added up, and what follows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from oca_assets.core.ahead import made_ahead
from oca_assets.core.database import Relation
from oca_assets.core.settings import Settings
from oca_assets.observatory.blocks import Block, Entities
from oca_assets.observatory.figures import Figures
from oca_assets.observatory.funders import funding
from oca_assets.observatory.intervals import Intervals
from oca_assets.observatory.outputs import reference_set_of
from oca_assets.schema.columns import Periods
from oca_assets.schema.observatory import ACCESS_CLASSES, ACCESS_ROUTES, LEADING_PERCENTS

_ENTITIES_AT_ONCE = 8192  # so that their sums stay in the processor's cache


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
    intervals = Intervals(scores, periods)
    reference_set = reference_set_of(of.outputs)

    def figures(block: Block) -> pa.RecordBatch:
        keys = {name: block.entities[name].combine_chunks() for name in block.entities.column_names}
        return pa.record_batch(keys | _sums(block, counts, scores) | intervals.of(block))

    pieces = (piece for stored in blocks for piece in stored.load().pieces(_ENTITIES_AT_ONCE))
    with (
        threadpool_limits(1, "blas"),  # whose own threads would only spin
        made_ahead(figures, pieces, db.threads) as batches,
        db.streaming(batches, figures(Block.empty(of.keys)).schema) as sums,
    ):
        yield step(
            "metrics",
            sums=sums,
            reference_set=reference_set,
            min_publications=settings.min_publications,
        )


def _sums(block: Block, counts: Figures, scores: Figures) -> dict[str, NDArray[Any]]:
    weighted = scores.sums(block, block.weights)
    has_both = (block.weights > 0) & (scores.of_cells(block, "scored_all_time") > 0)
    return (
        {name: sums.astype(np.int64) for name, sums in counts.sums(block).items()}
        | scores.sums(block)
        | {f"weighted_{name}": sums for name, sums in weighted.items()}
        | {"weighted_count": block.count(has_both)}
    )
