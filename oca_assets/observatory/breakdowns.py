"""Each entity's outputs by category."""

from oca_assets.core.arrow_rows import Parts, in_parts
from oca_assets.core.database import Relation
from oca_assets.observatory.entities import Entities
from oca_assets.observatory.goals import goals_of

_BYTES_A_ROW, _BYTES_AN_ENTITY = 80, 500


def breakdown(
    of: Entities,
    by: str,
    name: str | None = None,
    rows: Relation | None = None,
    amount: str | None = None,
) -> Parts:
    """By the column `by`, whose values the column `name` names. `rows` can stand for the outputs,
    with each once for each value. Their column `amount` is added up, in place of the open outputs
    and the citations."""
    if rows is not None and not of.db.count(rows):
        return
    for some in of.shards(_BYTES_A_ROW, _BYTES_AN_ENTITY):
        counted = of.db.query(
            "observatory/breakdown.sql",
            outputs=of.outputs if rows is None else rows,
            output_entities=some.output_entities,
            entity_keys=some.entity_keys,
            by=by,
            name=name,
            amount=amount,
        )
        yield from in_parts(counted)


def goals(of: Entities) -> Parts:
    return breakdown(of, "sdg_id", "sdg", of.db.store(goals_of(of.db, of.outputs)))


def mentions(of: Entities, events: Relation) -> Parts:
    mentioned = of.db.query("observatory/mentions.sql", outputs=of.outputs, events=events)
    return breakdown(of, "mention_source", rows=of.db.store(mentioned), amount="mentions_count")
