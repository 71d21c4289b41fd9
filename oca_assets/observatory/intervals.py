"""Stability intervals of the entities' means, with full and with fractional counting."""

import numpy as np
import pyarrow as pa

from oca_assets.core.database import Relation
from oca_assets.indicators.bootstrap import Floats
from oca_assets.indicators.weighted_bootstrap import Samples, weighted_intervals
from oca_assets.observatory.blocks import Block, Entities
from oca_assets.observatory.figures import Figures
from oca_assets.schema.columns import Periods

_KINDS = ("country", "institution", "collection", "scielo_language", "scielo")


def entity_intervals(of: Entities, scores: Figures, periods: Periods) -> Relation:
    """By `entity_number` and `publication_year`, the columns `…_lower` and `…_upper`."""
    figures = {f"mncs_{span.name}": f"score_{span.name}" for span in periods.spans} | {
        f"pp_top_10pct_{span.name}": f"top_10pct_{span.name}_weight" for span in periods.spans
    }
    values = scores.values.take([scores.names.index(name) for name in figures.values()], axis=1)

    def intervals(block: Block) -> pa.Table:
        # All that is outside SciELO is too much to resample, and too much to be uncertain.
        is_wanted = block.entities["entity_id"].to_numpy() != "other"
        is_wanted |= block.entities["entity_type"].to_numpy() != "scielo"
        in_full = np.repeat(is_wanted, np.diff(block.starts))
        in_full &= scores.of_cells(block, "scored_all_time") > 0
        # With fractional counting, an entity's rows are those in which it has a weight.
        in_part = in_full & (block.weights > 0)
        rows = scores.row_of_output[block.outputs]
        samples = Samples(
            values,
            rows=np.concatenate([rows[in_full], rows[in_part]]),
            weights=np.concatenate([np.ones(in_full.sum()), block.weights[in_part]]),
            sizes=np.concatenate([block.count(in_full), block.count(in_part)]),
        )
        return _as_columns(block, weighted_intervals(samples, threads), list(figures))

    threads = of.db.threads
    found = [intervals(stored.load()) for stored in of.blocks(_KINDS)]
    return of.db.store_arrow(pa.concat_tables([intervals(Block.empty(of.keys)), *found]))


def _as_columns(block: Block, both: Floats, names: list[str]) -> pa.Table:
    columns = {name: block.entities[name] for name in ("entity_number", "publication_year")}
    for counting, bounds in zip(("", "fractional_"), np.split(both, 2), strict=True):
        for place, name in enumerate(names):
            scale = 100 if name.startswith("pp_") else 1
            for side, ends in zip(("lower", "upper"), bounds[:, place].T, strict=True):
                ends = (scale * ends).round(4)
                columns[f"{counting}{name}_{side}"] = pa.array(ends, from_pandas=True)
    return pa.table(columns)
