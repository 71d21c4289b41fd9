"""What follows from counting outputs by their entities."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Settings
from oca_assets.core.sql import Sql
from oca_assets.schema.columns import Periods
from oca_assets.schema.observatory import ACCESS_CLASSES, ACCESS_ROUTES, LEADING_PERCENTS

# An output with more of a kind than this makes no pairs of that kind, so it adds at most some tens
# of thousands of pairs, and not millions.
MOST_PARTNERS = 100
LEADERS = 25


def entity_metrics(
    db: Database, bridge: Relation, outputs: Relation, settings: Settings, periods: Periods
) -> Relation:
    return db.query(
        "observatory/entity_metrics.sql",
        bridge=bridge,
        outputs=outputs,
        classes=list(ACCESS_CLASSES),
        routes=list(ACCESS_ROUTES),
        percents=LEADING_PERCENTS,
        min_publications=settings.min_publications,
        periods=periods,
    )


def breakdown(
    db: Database, bridge: Relation, outputs: Relation, by: str, also: str = ""
) -> Relation:
    """`outputs` have one row for each value of `by`; `also` adds aggregates over them."""
    return db.sql(
        """
        SELECT entity_type, entity_id, publication_year, {{ by | name }},
            min(entity_name) AS entity_name, count(*) AS outputs_count, {{ also }}
        FROM {{ bridge }} JOIN {{ outputs }} USING (output_id, publication_year)
        WHERE {{ by | name }} IS NOT NULL
        GROUP BY entity_type, entity_id, publication_year, {{ by | name }}
        """,
        bridge=bridge,
        outputs=outputs,
        by=by,
        also=Sql(also),
    )


def mentions(db: Database, bridge: Relation, outputs: Relation, events: Relation) -> Relation:
    mentioned = db.sql(
        """
        SELECT output_id, publication_year, mention_source, sum(records_count) AS mentions
        FROM (SELECT output_id, publication_year, unnest(credited_dois) AS doi FROM {{ outputs }})
        JOIN {{ events }} USING (doi) GROUP BY ALL
        """,
        outputs=outputs,
        events=events,
    )
    return breakdown(db, bridge, mentioned, "mention_source", "sum(mentions) AS mentions_count")


def collaborations(db: Database, bridge: Relation, organisations: Relation) -> Relation:
    return db.query(
        "observatory/collaborations.sql",
        bridge=bridge,
        organisations=organisations,
        most=MOST_PARTNERS,
    )


def topic_leaders(db: Database, bridge: Relation, outputs: Relation) -> Relation:
    return db.query(
        "observatory/topic_leaders.sql", bridge=bridge, outputs=outputs, leaders=LEADERS
    )
