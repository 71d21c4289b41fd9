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


def is_stock_title(title: str) -> bool:
    """Whether a normalised title is short, or names a section."""
    return len(title) < MIN_TITLE_LENGTH or title in _section_names()


def _is_stock_title() -> Sql:
    """The same, as a condition on `title`."""
    names = literal(sorted(_section_names()))
    return Sql(f"(length(title) < {MIN_TITLE_LENGTH} OR title IN (SELECT unnest({names})))")


@cache
def _section_names() -> frozenset[str]:
    lines = Path(__file__).with_name("section_names.txt").read_text("utf-8").splitlines()
    return frozenset(normal_title(line) for line in lines if not line.startswith("#"))
