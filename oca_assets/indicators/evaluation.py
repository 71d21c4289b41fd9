"""Journals over several years: pooled scores, ranks and quartiles (docs/evaluate.md)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from oca_assets.core.database import Database, Relation
from oca_assets.indicators.bootstrap import stability_intervals
from oca_assets.indicators.cohorts import Cohorts, row_scores
from oca_assets.schema.columns import Periods, Span

_ROWS_AT_ONCE = 2_000_000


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


def journal_categories(db: Database, metrics: Relation) -> Relation:
    """A row for each journal and each category that it stands in, whatever the span."""
    return db.store(db.query("indicators/evaluation_categories.sql", metrics=metrics))


def rank_journals(
    db: Database,
    journals: Relation,
    categories: Relation,
    intervals: Relation,
    span: Span,
    has_rivals: bool,
) -> Relation:
    """The journals that have `intervals`, in each of their `categories`, among all `journals`.

    The intervals' columns are named as in `journal_scores`. Under a baselines file the rivals are
    not in the data, and the ranks are null.
    """
    return db.query(
        "indicators/evaluation_ranks.sql",
        journals=journals,
        places=categories,
        intervals=intervals,
        span=span,
        has_rivals=has_rivals,
    )


def provisional_years(
    db: Database, years: Sequence[int], span: Span, periods: Periods
) -> list[int]:
    """Those whose window is not complete; over all time, those whose 2-year one is still open."""
    found = db.query(
        "indicators/evaluation_provisional.sql", years=list(years), span=span, periods=periods
    )
    return sorted(year for (year,) in found.fetchall())


def pooled_intervals(
    db: Database, listed: Relation, of: Cohorts, spans: Sequence[Span], periods: Periods
) -> Relation:
    """The stability intervals of the journals whose `journal_id` is `listed`, and of no others.

    One set of draws serves all the spans.
    """
    measures = {f"mncs_{span.name}": f"score_{span.name}" for span in spans} | {
        f"pp_top_10pct_{span.name}": f"100 * top_10pct_{span.name}_weight" for span in spans
    }
    values = ", ".join(f"{value} AS {name}" for name, value in measures.items())
    with db.scope():
        own = db.sql(
            "FROM {{ rows }} SEMI JOIN {{ listed }} USING (journal_id)", rows=of.rows, listed=listed
        )
        rows = row_scores(db, replace(of, rows=own), periods)
        scored = db.store(rows.select(f"journal_id, publication_year, work_id, {values}"))
        # A shard of the journals at a time, so that memory does not grow with the period.
        shards = 1 + db.count(scored) * len(spans) // _ROWS_AT_ONCE
        parts = [
            _resampled(db, scored.filter(f"hash(journal_id) % {shards} = {shard}"), list(measures))
            for shard in range(shards)
        ]
    return db.store_arrow(pa.concat_tables(parts))


def _resampled(db: Database, scored: Relation, measures: list[str]) -> pa.Table:
    units = scored.aggregate("journal_id, count(*) AS size").order("journal_id").to_arrow_table()
    # The order makes the draws independent of the order of the input.
    rows = scored.order("journal_id, publication_year, work_id").select(", ".join(measures))
    values = np.column_stack([column.to_numpy() for column in rows.to_arrow_table().columns])
    each = np.split(values, np.cumsum(units["size"].to_numpy())[:-1])
    ids = units["journal_id"].to_pylist()
    # Without journals, the split still gives one empty part.
    found = stability_intervals(list(zip(ids, each, strict=False)), db.threads)
    names = [f"{name}_{end}" for end in ("lower", "upper") for name in measures]
    bounds = np.reshape(found, (len(units), len(names))).round(4)
    # A row without a score is NaN here, and so are its journal's bounds. They become null.
    columns = [pa.array(column, from_pandas=True) for column in bounds.T]
    return pa.table([units["journal_id"], *columns], ["journal_id", *names])
