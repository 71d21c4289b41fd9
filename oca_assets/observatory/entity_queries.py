"""The queries of `output_entities`: one for each kind of entity, and their common steps."""

from oca_assets.core.database import Database, Relation

WITH_OUTPUT_ID = "*, openalex_url('W', output_number) AS output_id"


def step(db: Database, name: str, **values: object) -> Relation:
    return db.query(f"observatory/entity_steps/{name}.sql", **values)


def of_kind(db: Database, name: str, **values: object) -> Relation:
    return db.query(f"observatory/entity_kinds/{name}.sql", **values)


def with_entity_numbers(db: Database, kind: str, rows: Relation) -> Relation:
    if "entity_number" in rows.columns:
        return rows
    query = "SELECT *, entity_number({{ kind }}, entity_id) AS entity_number FROM {{ rows }}"
    return db.sql(query, kind=kind, rows=rows)
