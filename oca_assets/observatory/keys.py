"""The entities of a year, each with its number, id and name."""

from oca_assets.core.arrow_rows import ArrowRows, in_batches
from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import in_ranges
from oca_assets.observatory.entities import entity_cuts
from oca_assets.observatory.people import Directory


def entity_keys(db: Database, bridge: Relation, directory: Directory) -> ArrowRows:
    authors = bridge.filter("entity_type = 'author'")  # the others are few, however many their rows
    at = entity_cuts(db, authors, 200 + directory.bytes_a_row(db))
    shards = in_ranges(bridge, "entity_number", at)
    keys = directory.named(db, [db.query("observatory/entity_keys.sql", bridge=b) for b in shards])
    return ArrowRows([batch] for shard in keys for batch in in_batches(shard))
