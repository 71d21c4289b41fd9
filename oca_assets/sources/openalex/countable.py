"""Which works count, and the rows of `openalex_works`."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Settings
from oca_assets.core.sql import Sql, literal
from oca_assets.schema.columns import Periods


def is_countable(settings: Settings) -> Sql:
    """A condition on the columns of `openalex_scan`."""
    retracted = " AND NOT is_retracted" if settings.exclude_retracted else ""
    return Sql(f"({counts_unless_retracted(settings)}{retracted})")


def counts_unless_retracted(settings: Settings) -> Sql:
    types = [kind.lower().replace("journal-article", "article") for kind in settings.counted_types]
    return Sql(f"coalesce(type IN {literal(types)} AND NOT is_xpac AND NOT is_paratext, false)")


def openalex_works(
    db: Database, live_works: Relation, settings: Settings, periods: Periods
) -> Relation:
    return db.query(
        "sources/openalex/openalex_works.sql",
        live_works=live_works,
        is_countable=is_countable(settings),
        periods=periods,
    )


def journal_works(db: Database, live_works: Relation, settings: Settings) -> Relation:
    return db.query(
        "sources/openalex/journal_works.sql",
        live_works=live_works,
        is_countable=is_countable(settings),
        counts_unless_retracted=counts_unless_retracted(settings),
    )
