"""Stability intervals of the entities' means, with full and with fractional counting."""

from itertools import product

import numpy as np
import pyarrow as pa

from oca_assets.indicators.bootstrap import Floats
from oca_assets.indicators.weighted_bootstrap import Samples, weighted_intervals
from oca_assets.observatory.figures import CellFigures, Figures
from oca_assets.schema.columns import Periods

_KINDS = ("country", "institution", "collection", "scielo_language", "scielo")


class Intervals:
    def __init__(self, scores: Figures, periods: Periods) -> None:
        sources = {f"mncs_{span.name}": f"score_{span.name}" for span in periods.spans} | {
            f"pp_top_10pct_{span.name}": f"top_10pct_{span.name}_weight" for span in periods.spans
        }
        self._values = scores.values.take([scores.names.index(n) for n in sources.values()], axis=1)
        self._scored = [f"scored_{span.name}" for span in periods.spans] * 2  # by column
        self._scales = np.array([[100 if name.startswith("pp_") else 1] for name in sources])
        self._names = [
            f"{counting}{name}_{side}"
            for counting, name, side in product(("", "fractional_"), sources, ("lower", "upper"))
        ]

    def of(self, scores: CellFigures, sums: dict[str, Floats]) -> dict[str, pa.Array]:
        """The columns `…_lower` and `…_upper` of the block's entities, whose `sums` are in full."""
        if scores.block.kind not in _KINDS:
            return dict.fromkeys(self._names, pa.nulls(len(scores.block.entities), pa.float64()))
        in_full, in_part = np.split((self._bounds(scores) * self._scales).round(4), 2)
        # A window with no year in the data has no scores, and they stand here as zeros.
        is_unscored = np.column_stack([sums[name] == 0 for name in self._scored])
        in_full[is_unscored] = in_part[is_unscored] = np.nan
        ends = np.hstack([in_full, in_part]).reshape(-1, len(self._names)).T
        return {n: pa.array(e, from_pandas=True) for n, e in zip(self._names, ends, strict=True)}

    def _bounds(self, scores: CellFigures) -> Floats:
        block, rows = scores.block, scores.rows
        in_full = scores.has("scored_all_time")
        if block.kind == "scielo":  # and not all the rest of the world
            is_scielo = block.entities["entity_id"].to_numpy() == "scielo"
            in_full &= np.repeat(is_scielo, np.diff(block.starts))
        # With fractional counting, an entity's rows are those in which it has a weight.
        in_part = in_full & (block.weights > 0)
        samples = Samples(
            self._values,
            rows=np.concatenate([rows[in_full], rows[in_part]]),
            weights=np.concatenate([np.ones(in_full.sum()), block.weights[in_part]]),
            sizes=np.concatenate([block.count(in_full), block.count(in_part)]),
        )
        return weighted_intervals(samples)
