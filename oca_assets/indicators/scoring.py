"""The one routine that scores a unit: a journal, a period of one, an entity or any set of works."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from oca_assets.core.database import Database, Relation
from oca_assets.core.matrices import in_order, indexed
from oca_assets.core.shards import all_of, count_shards, in_shards
from oca_assets.core.sql import Sql
from oca_assets.indicators.bootstrap import intervals
from oca_assets.schema.columns import Span

IN_FULL: Mapping[str, Sql] = {"": Sql("1")}
_DECIMALS = 4  # of an interval's ends
# A unit is resampled in one piece, and a larger one would not fit in the memory.
MOST_RESAMPLED = 1_000_000
_BYTES_A_VALUE = 70  # while it is sorted and resampled


def score_units(
    db: Database,
    rows: Relation,
    unit: Sequence[str],
    spans: Sequence[Span],
    percents: Sequence[int] = (10,),
    countings: Mapping[str, Sql] = IN_FULL,
    has_interval: Sql = Sql("true"),  # noqa: B008
    fewest_resampled: int = 1,
    also: Sql = Sql(""),  # noqa: B008
) -> Relation:
    """Each unit's `mncs_{span}` and `pp_top_{q}pct_{span}`, with `_lower` and `_upper` for 10%.

    `rows` has the `unit` columns, the scores and top weights of `score_columns.sql`, and `member`,
    which tells a unit's rows apart. Each of the `countings` gives a prefix for its figures' names,
    and SQL for a row's weight, which is null where the row does not count. Only the rows that
    meet `has_interval` get intervals, in a counting that has at least `fewest_resampled` of them.
    `also` lists further aggregates of a unit's rows, which then need no pass of their own.
    """
    bounded = {f"mncs_{span.name}": Sql(f"score_{span.name}") for span in spans} | {
        f"pp_top_10pct_{span.name}": Sql(f"100 * top_10pct_{span.name}_weight") for span in spans
    }
    columns = [*unit, "member", *(f"({w})::DOUBLE AS {p}weight" for p, w in countings.items())]
    columns += [f"({value})::DOUBLE AS {name}" for name, value in bounded.items()]
    counts = " OR ".join(f"({weight}) IS NOT NULL" for weight in countings.values())
    resampled = rows.filter(has_interval).filter(counts).select(", ".join(columns))
    sizes = db.store(resampled.aggregate(", ".join([*unit, "count(*) AS size"])))
    huge = sizes.filter(f"size > {MOST_RESAMPLED}")
    of_huge = []
    if db.count(huge):
        given = {
            "unit": Sql(", ".join(unit)),
            "prefixes": list(countings),
            "figures": list(bounded),
        }
        own = resampled.join(huge, ", ".join(unit), "semi")
        of_huge = [
            db.store(db.query("indicators/normal_ends.sql", rows=own, decimals=_DECIMALS, **given))
        ]
    sizes = sizes.filter(f"size BETWEEN {fewest_resampled} AND {MOST_RESAMPLED}")
    ((count,),) = sizes.aggregate("coalesce(sum(size), 0)").fetchall()
    shards = count_shards(db, count * len(columns) * _BYTES_A_VALUE)
    ends = []
    for some in in_shards(sizes.select(", ".join(unit)), ", ".join(unit), shards):
        with db.scope():
            found = _interval_ends(db, resampled, some, [*countings], [*bounded], fewest_resampled)
        ends.append(db.store_arrow(found))
    return db.query(
        "indicators/unit_scores.sql",
        rows=rows,
        unit=Sql(", ".join(unit)),
        spans=spans,
        percents=percents,
        countings=countings,
        bounded=list(bounded),
        also=also,
        ends=all_of(db, [*ends, *of_huge], by_name=True),
    )


def _interval_ends(
    db: Database,
    rows: Relation,
    of_units: Relation,
    prefixes: list[str],
    figures: list[str],
    fewest: int,
) -> pa.Table:
    key, numbered = ", ".join(of_units.columns), indexed(db, of_units)
    # This order makes the draws independent of the order of the input.
    ordered = rows.join(numbered, key).order("index, member")
    table = ordered.select(f"* EXCLUDE ({key}, member)").to_arrow_table()
    found, units = in_order(numbered), table["index"].to_numpy()
    values = np.column_stack([table[name].to_numpy() for name in figures])
    for prefix in prefixes:
        weights = table[f"{prefix}weight"].to_numpy()
        counts = weights > 0
        sizes = np.bincount(units[counts], minlength=len(found))
        has_enough = sizes >= fewest
        counts &= has_enough[units]
        ends = np.full((len(found), len(figures), 2), np.nan)
        ends[has_enough] = intervals(values[counts], weights[counts], sizes[has_enough], db.threads)
        for name, own in zip(figures, ends.round(_DECIMALS).transpose(1, 2, 0), strict=True):
            for side, column in zip(("lower", "upper"), own, strict=True):
                as_nulls = pa.array(column, from_pandas=True)
                found = found.append_column(f"{prefix}{name}_{side}", as_nulls)
    return found


def has_width(lower: float | None, upper: float | None) -> bool:
    """Whether to show an interval. That of one work, or of equal ones, would claim certainty."""
    return lower is not None and upper is not None and upper - lower > 10**-_DECIMALS
