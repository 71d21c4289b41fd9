"""The entities of a year, each with its number, id and name."""

from oca_assets.core.arrow_rows import Parts, in_parts
from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import cuts, in_ranges
from oca_assets.observatory.people import Directory


def entity_keys(db: Database, output_entities: Relation, directory: Directory) -> Parts:
    authors = output_entities.filter(
        "entity_type = 'author'"
    )  # the others are few, however many their rows
    at = cuts(db, authors, "entity_number", 200 + directory.bytes_a_row(db))
    shards = in_ranges(output_entities, "entity_number", at)
    keys = directory.named(
        db, [db.query("observatory/entity_keys.sql", output_entities=b) for b in shards]
    )
    for shard in keys:
        yield from in_parts(shard)
