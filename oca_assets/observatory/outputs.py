"""Research outputs of every type, with their language versions merged."""

from collections.abc import Mapping, Sequence

from oca_assets.core.database import Database, Relation
from oca_assets.indicators.cohorts import cohorts, row_scores
from oca_assets.schema.columns import Periods
from oca_assets.schema.observatory import ACCESS_CLASSES


def outputs(
    db: Database,
    live_works: Relation,
    links: Relation,
    merged: Relation,
    dumps: Mapping[str, Relation],
    years: Sequence[int],
    periods: Periods,
) -> Relation:
    """`dumps` holds `crossref`, `unpaywall`, `opencitations` and `crossref_events`."""
    linked = db.store(db.query("observatory/linked_works.sql", links=links))
    common = {"live_works": live_works, "linked": linked, "years": years}
    # An empty dump is refused when it is read, so an empty table means that none was given.
    given = [name for name, rows in dumps.items() if rows.select("1").limit(1).fetchall()]
    figures = db.store(
        db.query(
            "observatory/output_figures.sql",
            classes=list(ACCESS_CLASSES),
            given=given,
            **common,
            **dumps,
        )
    )
    return db.query(
        "observatory/outputs.sql",
        figures=figures,
        links=links,
        scores=row_scores(db, cohorts(db, merged, "subfield", periods), periods),
        periods=periods,
        **common,
    )
