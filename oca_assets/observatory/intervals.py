"""Stability intervals of the entities' means, with full and with fractional counting."""

import numpy as np
import pyarrow as pa

from oca_assets.core.database import Database, Relation
from oca_assets.indicators.weighted_bootstrap import Samples, weighted_intervals
from oca_assets.schema.columns import Periods

_ROWS_AT_ONCE = 1_000_000  # about 300 MB in Python, outside the limit that DuckDB keeps


def entity_intervals(
    db: Database, bridge: Relation, keys: Relation, outputs: Relation, periods: Periods
) -> Relation:
    """By `entity_number` and `publication_year`, the columns `…_lower` and `…_upper`."""
    figures = {f"mncs_{span.name}": f"score_{span.name}" for span in periods.spans} | {
        f"pp_top_10pct_{span.name}": f"top_10pct_{span.name}_weight" for span in periods.spans
    }
    units = db.store(
        db.query("observatory/interval_units.sql", keys=keys, rows_at_once=_ROWS_AT_ONCE)
    )
    with db.scope():
        members = db.store(
            db.sql(
                """
                SELECT share, unit, output_number, fractional_weight
                FROM {{ bridge }} JOIN {{ units }} USING (entity_number, publication_year)
                """,
                bridge=bridge,
                units=units,
            )
        )
        shares = [share for (share,) in units.select("share").distinct().fetchall()] or [0]
        bounds = []
        for share in shares:
            rows = db.query(
                "observatory/interval_rows.sql",
                members=members.filter(f"share = {share}"),
                outputs=outputs,
                figures=figures,
            )
            bounds.append(_bounds(rows.to_arrow_table(), list(figures), db.threads))
    return db.store(units.join(db.store_arrow(pa.concat_tables(bounds)), "unit"))


def _bounds(rows: pa.Table, names: list[str], threads: int) -> pa.Table:
    """`rows` are in the order of their units."""
    unit_of, weights = rows["unit"].to_numpy(), rows["fractional_weight"].to_numpy()
    values = np.column_stack([rows[name].to_numpy() for name in names])
    # With fractional counting, an entity's rows are those in which it has a weight.
    weighted = np.flatnonzero(weights > 0)
    units, sizes = np.unique(unit_of, return_counts=True)
    weighted_sizes = np.bincount(np.searchsorted(units, unit_of[weighted]), minlength=len(units))
    samples = Samples(
        values,
        rows=np.concatenate([np.arange(len(values)), weighted]),
        weights=np.concatenate([np.ones(len(values)), weights[weighted]]),
        sizes=np.concatenate([sizes, weighted_sizes]),
    )
    both = weighted_intervals(samples, threads)
    columns = {"unit": pa.array(units)}
    for counting, bounds in zip(("", "fractional_"), np.split(both, 2), strict=True):
        for place, name in enumerate(names):
            scale = 100 if name.startswith("pp_") else 1
            for side, ends in zip(("lower", "upper"), bounds[:, place].T, strict=True):
                ends = (scale * ends).round(4)
                columns[f"{counting}{name}_{side}"] = pa.array(ends, from_pandas=True)
    return pa.table(columns)
