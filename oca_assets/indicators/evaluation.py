"""Journals over several years: pooled scores, ranks and quartiles (docs/evaluate.md)."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from oca_assets.core.database import Database, Relation
from oca_assets.indicators.bootstrap import stability_intervals
from oca_assets.indicators.cohorts import Cohorts, row_scores
from oca_assets.schema.columns import Periods, Span

_ROWS_AT_ONCE = 2_000_000
_BOUNDS = ("mncs_lower", "pp_top_10pct_lower", "mncs_upper", "pp_top_10pct_upper")


def pooled_journals(db: Database, metrics: Relation, span: Span, min_publications: int) -> Relation:
    """A row for each journal. `metrics` is that of one level, in the period's years."""
    return db.store(
        db.query(
            "indicators/evaluation_journals.sql",
            metrics=metrics,
            span=span,
            min_publications=min_publications,
        )
    )


def evaluate_journals(
    db: Database,
    journals: Relation,
    listed: Relation,
    metrics: Relation,
    of: Cohorts,
    span: Span,
    periods: Periods,
) -> Relation:
    """A row for each `listed` journal and each of its categories, ranked among all `journals`.

    `journals` is the result of `pooled_journals`, and `listed` has a column `journal_id`.
    """
    return db.query(
        "indicators/evaluation_ranks.sql",
        journals=journals,
        places=db.store(db.query("indicators/evaluation_categories.sql", metrics=metrics)),
        intervals=pooled_intervals(db, listed, of, span, periods),
        has_rivals=not of.reference.is_from_file,
    )


def provisional_years(
    db: Database, years: Sequence[int], span: Span, periods: Periods
) -> list[int]:
    """Those whose window is not complete; over all time, the release's year and the one before."""
    found = db.query(
        "indicators/evaluation_provisional.sql", years=list(years), span=span, periods=periods
    )
    return sorted(year for (year,) in found.fetchall())


def pooled_intervals(
    db: Database, listed: Relation, of: Cohorts, span: Span, periods: Periods
) -> Relation:
    """The stability intervals of the `listed` journals. No other journal's rows are resampled."""
    parts = []
    with db.scope():
        own = db.sql(
            "FROM {{ rows }} SEMI JOIN {{ listed }} USING (journal_id)", rows=of.rows, listed=listed
        )
        scored = db.store(
            row_scores(db, replace(of, rows=own), periods).select(
                f"journal_id, publication_year, work_id, score_{span.name} AS score,"
                f" 100 * top_10pct_{span.name}_weight AS weight"
            )
        )
        # A share of the journals at a time, so that memory does not grow with the period.
        shares = 1 + db.count(scored) // _ROWS_AT_ONCE
        for share in range(shares):
            parts.append(_resampled(db, scored.filter(f"hash(journal_id) % {shares} = {share}")))
    return db.store_arrow(pa.concat_tables(parts))


def _resampled(db: Database, scored: Relation) -> pa.Table:
    units = scored.aggregate("journal_id, count(*) AS size").order("journal_id").to_arrow_table()
    # The order makes the draws independent of the order of the input.
    rows = scored.order("journal_id, publication_year, work_id").select("score, weight")
    values = np.column_stack([column.to_numpy() for column in rows.to_arrow_table().columns])
    each = np.split(values, np.cumsum(units["size"].to_numpy())[:-1])
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(db.threads) as pool:
        found = list(pool.map(stability_intervals, units["journal_id"].to_pylist(), each))
    bounds = np.reshape(found, (len(units), len(_BOUNDS))).round(4)
    # A row without a score is NaN here, and so are its journal's bounds. They become null.
    columns = [pa.array(column, from_pandas=True) for column in bounds.T]
    return pa.table([units["journal_id"], *columns], ["journal_id", *_BOUNDS])
