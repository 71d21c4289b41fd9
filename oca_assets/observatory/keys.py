"""The entities of a year, each with its number, id and name."""

from oca_assets.core.arrow_rows import Parts, in_parts
from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import by_years, cuts, in_ranges
from oca_assets.observatory.people import Directory


def entity_keys(db: Database, output_entities: Relation, directory: Directory) -> Parts:
    bytes_a_row, shards = 200 + directory.bytes_a_row(db), []
    for rows in map(output_entities.filter, by_years(output_entities)):
        # The other entities are few, however many their rows.
        at = cuts(db, rows.filter("entity_type = 'author'"), "entity_number", bytes_a_row)
        shards += in_ranges(rows, "entity_number", at)
    keys = directory.named(
        db, [db.query("observatory/entity_keys.sql", output_entities=b) for b in shards]
    )
    for shard in keys:
        yield from in_parts(shard)
