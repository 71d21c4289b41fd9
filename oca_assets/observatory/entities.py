"""What the entities' tables are made of, a shard of the entities at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Concatenate, ParamSpec, Self

from oca_assets.core.arrow_rows import Parts
from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import by_years, cuts, in_ranges

P = ParamSpec("P")


@dataclass(frozen=True)
class Entities:
    """The rows of three tables, for the same years."""

    db: Database
    outputs: Relation
    output_entities: Relation
    entity_keys: Relation

    def by_years(
        self, rows: Callable[Concatenate[Self, P], Parts], *given: P.args, **named: P.kwargs
    ) -> Parts:
        """A table's `rows`, worked out for one year at a time, or for a few small ones."""
        tables = self.outputs, self.output_entities, self.entity_keys
        for some in by_years(self.output_entities):
            with self.db.scope():
                of = type(self)(self.db, *(table.filter(some) for table in tables))
                yield from rows(of, *given, **named)

    def shards(self, bytes_a_row: int, bytes_an_entity: int) -> Iterator[Self]:
        """Each has some of the entities, and all the outputs. The sizes are what the work takes for
        a row of `output_entities` and for one of `entity_keys`."""
        tables = self.output_entities, self.entity_keys
        at = cuts(self.db, self.output_entities, "entity_number", bytes_a_row)
        at |= cuts(self.db, self.entity_keys, "entity_number", bytes_an_entity)
        for rows, keys in zip(*(in_ranges(t, "entity_number", at) for t in tables), strict=True):
            with self.db.scope():
                yield replace(self, output_entities=rows, entity_keys=keys)
