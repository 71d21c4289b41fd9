"""Whether a language goes with more citations, once the journal and the year are the same."""

from collections.abc import Sequence

from oca_assets.core.database import Database, Relation
from oca_assets.core.sql import Sql
from oca_assets.indicators.scoring import score_units
from oca_assets.schema.columns import Span


def compare_languages(
    db: Database,
    outputs: Relation,
    merged: Relation,
    spans: Sequence[Span],
    min_publications: int,
    by_year: bool = True,
) -> Relation:
    """A journal's articles are alike, so it is the journals that are resampled."""
    unit = ["comparison", *(["publication_year"] if by_year else [])]
    known = {"spans": spans, "unit": Sql(", ".join(unit))}
    pairs = db.query("observatory/language_pairs.sql", outputs=outputs, merged=merged, **known)
    journals = db.store(pairs)
    return db.query(
        "observatory/language_comparisons.sql",
        journals=journals,
        scores=score_units(db, journals, unit, spans, countings={"": Sql("weight")}),
        min_publications=min_publications,
        **known,
    )
