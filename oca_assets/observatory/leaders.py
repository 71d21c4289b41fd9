"""The authors and institutions that lead each topic."""

from oca_assets.core.database import Relation
from oca_assets.core.matrices import indexed
from oca_assets.core.shards import all_of, count_shards, in_shards
from oca_assets.observatory.entities import Entities
from oca_assets.observatory.outputs import reference_set_of
from oca_assets.schema.observatory import LEADING_PERCENTS

LEADERS = 25
_BYTES_A_ROW = 300


def topic_leaders(of: Entities) -> Relation:
    db, outputs = of.db, of.outputs
    named = outputs.aggregate("publication_year, topic_id, min(topic) AS topic")
    topics = indexed(db, named, "category")
    figures = "top_10pct_all_time_weight, citations_openalex, access_class <> 'closed' AS is_open"
    in_topics = outputs.join(topics, "publication_year, topic_id")
    in_topics = db.store(in_topics.select(f"output_number, category, {figures}"))
    ranked = []
    for kind in ("author", "institution"):
        rows = of.output_entities.filter(f"entity_type = '{kind}'")
        for some in in_shards(in_topics, "category", count_shards(db, len(rows) * _BYTES_A_ROW)):
            given = {"output_entities": rows, "outputs": some, "leaders": LEADERS}
            ranked.append(db.store(db.query("observatory/topic_ranks.sql", **given)))
    return db.query(
        "observatory/topic_leaders.sql",
        ranked=all_of(db, ranked),
        topics=topics,
        percents=LEADING_PERCENTS,
        keys=of.entity_keys,
        reference_set=reference_set_of(outputs),
    )
