"""Only the journals and entities that were fetched in whole get figures.

Fetched works also belong to other journals, partners, funders and authors. A figure of theirs would
be of some of their works, and would pass for one of all.
"""

from collections.abc import Mapping

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.schema.columns import Table
from oca_assets.schema.observatory import TOPIC_LEADERS
from oca_assets.sources.fetch.folder import finished_fetch
from oca_assets.sources.groups import load_groups

Origin = Mapping[str, object]


def is_by_unit(table: Table) -> bool:
    """Whether it has figures by journal or by entity."""
    has_unit = bool({"journal_id", "entity_id"} & set(table.key))
    return has_unit and "output_id" not in table.key and table.partitioned_by != "none"


def is_of_a_list(origin: Origin) -> bool:
    return str(origin.get("fetched")).startswith("--dois")


def leaves_units_out(table: Table, origin: Origin) -> bool:
    return bool(origin.get("fetched")) and is_by_unit(table)


def whole_units(
    db: Database, table: Table, rows: Relation, origin: Origin, settings: Settings
) -> Relation:
    if not leaves_units_out(table, origin):
        return rows
    record = finished_fetch(settings.openalex or "")
    if record is None or record.query.subject != origin["fetched"]:
        raise OcaError("Materialize openalex_scan first: it was read from another folder")
    if table is TOPIC_LEADERS:  # a rank needs everyone
        return rows.limit(0)
    whole = db.from_records(({"id": id} for id in record.plan.whole), {"id": "VARCHAR"})
    if "journal_id" in table.key:
        return db.sql("FROM {{ rows }} WHERE journal_id IN {{ whole }}", rows=rows, whole=whole)
    return db.sql(
        """
        FROM {{ rows }} WHERE if(
            entity_type = 'group',
            entity_id IN (
                SELECT group_name FROM {{ groups }} GROUP BY ALL HAVING bool_and(ror IN {{ whole }})
            ),
            entity_type IN ('institution', 'country', 'author') AND entity_id IN {{ whole }}
        )
        """,
        rows=rows,
        whole=whole,
        groups=load_groups(db, settings.groups).rows,
    )
