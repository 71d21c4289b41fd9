"""The catalog's views over the saved editions."""

from oca_assets.schema import common as c
from oca_assets.schema.columns import Column, Table
from oca_assets.schema.indicators import JOURNAL_SCORES
from oca_assets.schema.observatory import ENTITY_METRICS, TOPIC_LEADERS

_EDITION = Column("edition", c.TEXT, "The name that the edition was saved under.")

EDITIONS = Table(
    "editions",
    "The saved editions.",
    (
        _EDITION,
        c.RESULTS_ID,
        c.RELEASE_DATE,
        Column("saved_at", "TIMESTAMP", "When it was saved, in UTC."),
        Column("years", "INTEGER[]", "Its years of publication."),
        Column("is_present", "BOOLEAN", "Whether it has the id of the home's present results."),
    ),
    key=("edition",),
)


def _history(table: Table) -> Table:
    dated = (_EDITION, c.RESULTS_ID, c.RELEASE_DATE)
    return Table(
        f"{table.name}_history",
        f"The rows of `{table.name}` in every saved edition. A column that one lacks is null.",
        (*dated, *(column for column in table.columns if column not in dated)),
        key=("edition", *table.key),
    )


HISTORIES = {table: _history(table) for table in (JOURNAL_SCORES, ENTITY_METRICS, TOPIC_LEADERS)}
