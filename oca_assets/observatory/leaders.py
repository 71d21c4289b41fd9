"""The authors and institutions that lead each topic."""

from oca_assets.core.database import Relation
from oca_assets.core.shards import all_of, count_shards, in_shards
from oca_assets.observatory.breakdowns import numbered_categories
from oca_assets.observatory.entities import Entities
from oca_assets.observatory.outputs import reference_set_of

LEADERS = 25


def topic_leaders(of: Entities) -> Relation:
    db, outputs = of.db, of.outputs
    topics = numbered_categories(db, outputs, "topic_id", "topic")
    placed = db.store(
        db.sql(
            """
            SELECT output_number, category, top_10pct_all_time_weight, citations_openalex,
                access_class <> 'closed' AS is_open
            FROM {{ outputs }} JOIN {{ topics }} USING (publication_year, topic_id)
            """,
            outputs=outputs,
            topics=topics,
        )
    )
    ranked = []
    for kind in ("author", "institution"):
        bridge = of.bridge.filter(f"entity_type = '{kind}'")
        ranked += [
            db.query("observatory/topic_ranks.sql", bridge=bridge, outputs=some, leaders=LEADERS)
            for some in in_shards(placed, "category", count_shards(db, db.count(bridge) * 300))
        ]
    return db.query(
        "observatory/topic_leaders.sql",
        ranked=all_of(db, map(db.store, ranked)),
        topics=topics,
        keys=of.keys,
        reference_set=reference_set_of(outputs),
    )
