"""A journal's scores across its categories, with stability intervals."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Level, Settings
from oca_assets.indicators.bootstrap import stability_intervals
from oca_assets.indicators.cohorts import Reference, cohort_rows, cohorts, row_scores
from oca_assets.schema.columns import Periods
from oca_assets.schema.indicators import JOURNAL_SCORES

_ROWS_AT_ONCE = 400_000


@dataclass(frozen=True)
class _Measure:
    name: str  # in journal_scores
    source: str  # in the rows' scores
    scale: int


class _Level:
    """The rows of some journals at one level, and each journal's figures in each year."""

    def __init__(
        self, rows: pa.Table, all_units: pa.Table, measures: list[_Measure], bounded: list[int]
    ) -> None:
        """`rows` and `all_units` come from `_numbered`."""
        order = np.argsort(rows["work_id"].to_numpy())
        units = rows["journal_id"].to_numpy()[order]
        self.starts = np.flatnonzero(np.diff(units, prepend=-1))
        self.sizes = np.diff(self.starts, append=len(rows))
        self.units = all_units.take(units[self.starts])
        values = np.column_stack([rows[m.source].to_numpy()[order] * m.scale for m in measures])
        self.sums = np.add.reduceat(values, self.starts)
        self.flags = {
            name: np.maximum.reduceat(rows[source].to_numpy()[order], self.starts)
            for name, source in (
                ("is_journal_oa", "is_journal_oa"),
                ("is_journal_multilingual", "is_multilingual"),
            )
        }
        self.resampled = values[:, bounded]
        self.bounds = np.empty((len(self.starts), 2, len(bounded)))

    def rows_of(self, journal: int) -> NDArray[np.float64]:
        return self.resampled[self.starts[journal] : self.starts[journal] + self.sizes[journal]]


def journal_scores(
    db: Database,
    merged: Relation,
    levels: Sequence[Level],
    journals: Relation,
    settings: Settings,
    periods: Periods,
    reference: Reference | None = None,
) -> dict[Level, Relation]:
    """`journals` is the result of `journal_descriptions`."""
    measures = [
        _Measure(f"mncs_{span.name}", f"score_{span.name}", 1) for span in periods.spans
    ] + [
        _Measure(f"pp_top_{q}pct_{span.name}", f"top_{q}pct_{span.name}_weight", 100)
        for q in periods.percents
        for span in periods.spans
    ]
    declared = JOURNAL_SCORES.types(periods)
    bounded = [n for n, measure in enumerate(measures) if f"{measure.name}_lower" in declared]

    whole = [cohorts(db, merged, level, periods, reference) for level in levels]
    needed = [
        *("work_id", "journal_id", "publication_year", "is_journal_oa", "is_multilingual"),
        *(span.column for span in periods.spans),
        *(f"NULL AS {level}, {level}_id" for level in levels),
    ]
    # A shard of the journals at a time, so that memory does not grow with the year.
    shards = 1 + db.count(merged) // _ROWS_AT_ONCE
    figures: dict[Level, list[pa.Table]] = {level: [] for level in levels}
    for shard in range(shards):
        with db.scope():
            own = merged.filter(f"journal_id IS NOT NULL AND hash(journal_id) % {shards} = {shard}")
            some, units = _numbered(db, own.select(", ".join(needed)))
            parts = {}
            for of in whole:
                rows = row_scores(db, replace(of, rows=cohort_rows(db, some, of.level)), periods)
                table = rows.select("* EXCLUDE (category_openalex_id)").to_arrow_table()
                parts[of.level] = _Level(table, units, measures, bounded)
        _resample(list(parts.values()), db.threads)
        for level, part in parts.items():
            figures[level].append(_figures(part, measures, bounded))
    return {
        of.level: db.query(
            "indicators/journal_scores.sql",
            figures=db.store_arrow(pa.concat_tables(figures[of.level])),
            measures=[measure.name for measure in measures],
            bounded=[measures[n].name for n in bounded],
            journals=journals,
            level=of.level,
            reference_set=of.reference.kind,
            min_publications=settings.min_publications,
            periods=periods,
        )
        for of in whole
    }


def _numbered(db: Database, rows: Relation) -> tuple[Relation, pa.Table]:
    """The rows with numbers for ids, so that one sort serves every level; and the units by number.

    The order makes both the sums and the draws independent of the order of the input.
    """
    numbered = db.store(
        db.sql(
            """
            SELECT * REPLACE (
                row_number() OVER (ORDER BY journal_id, publication_year, work_id) AS work_id
            ) FROM {{ rows }}
            """,
            rows=rows,
        )
    )
    units = db.store(
        db.sql(
            "SELECT journal_id, publication_year, row_number() OVER (ORDER BY min(work_id)) - 1"
            " AS unit FROM {{ rows }} GROUP BY journal_id, publication_year",
            rows=numbered,
        )
    )
    some = db.sql(
        "SELECT numbered.* REPLACE (unit AS journal_id)"
        " FROM {{ numbered }} AS numbered JOIN {{ units }} USING (journal_id, publication_year)",
        numbered=numbered,
        units=units,
    )
    return db.store(some), units.order("unit").to_arrow_table().drop_columns("unit")


def _resample(levels: list[_Level], threads: int) -> None:
    """One set of draws serves all the levels and years in which a journal has as many rows."""
    alike: dict[tuple[str, int], list[tuple[_Level, int]]] = defaultdict(list)
    for level in levels:
        for journal, journal_id in enumerate(level.units["journal_id"].to_pylist()):
            alike[journal_id, level.sizes[journal]].append((level, journal))

    units = [
        (journal_id, np.hstack([level.rows_of(journal) for level, journal in places]))
        for (journal_id, _), places in alike.items()
    ]
    for places, found in zip(alike.values(), stability_intervals(units, threads), strict=True):
        bounds = found.reshape(2, len(places), -1)
        for place, (level, journal) in enumerate(places):
            level.bounds[journal] = bounds[:, place]


def _figures(level: _Level, measures: list[_Measure], bounded: list[int]) -> pa.Table:
    names = [measure.name for measure in measures]
    bounded_names = [names[n] for n in bounded]
    return pa.table(
        {
            **{name: level.units[name] for name in level.units.column_names},
            "journal_publications_count": level.sizes,
            **level.flags,
            "sums": _struct(level.sums, names),
            "lower": _struct(level.bounds[:, 0].round(4), bounded_names),
            "upper": _struct(level.bounds[:, 1].round(4), bounded_names),
        }
    )


def _struct(columns: NDArray[np.float64], names: list[str]) -> pa.StructArray:
    # A row without a score is NaN here, and so is any sum that holds it. All those become null.
    return pa.StructArray.from_arrays([pa.array(c, from_pandas=True) for c in columns.T], names)
