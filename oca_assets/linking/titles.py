"""Titles that say too little to identify an article."""

from functools import cache
from pathlib import Path

from oca_assets.core.database import Database, Relation
from oca_assets.core.sql import Sql, literal
from oca_assets.sources.titles import normal_title

MIN_TITLE_LENGTH = 15


def generic_titles(db: Database, records: Relation) -> Relation:
    """`record_number` and `title`, for each generic title of each record."""
    return db.store(
        db.query("linking/generic_titles.sql", records=records, is_stock_title=_is_stock_title())
    )


@cache
def _is_stock_title() -> Sql:
    """A condition on a normalised `title`: it is short, or it names a section."""
    lines = Path(__file__).with_name("section_names.txt").read_text("utf-8").splitlines()
    names = sorted({normal_title(line) for line in lines if not line.startswith("#")})
    return Sql(
        f"(length(title) < {MIN_TITLE_LENGTH} OR title IN (SELECT unnest({literal(names)})))"
    )
