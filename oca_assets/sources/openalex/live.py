"""Which copies of the works are live: the newest of each id, unless OpenAlex removed it."""

from oca_assets.core.database import Database, Relation
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.openalex.placeholders import PLACEHOLDER_WORK


def dropped_copies(
    db: Database,
    copies: Relation,
    files: Relation,
    deleted: Relation | None,
    merged: Relation | None,
) -> Relation:
    """`file_id`, `position` and `reason` of every usable copy that is not live.

    Each step is stored before the next begins, so that one large join at a time has the memory.
    """
    repeated = db.store(
        db.sql(
            "SELECT work_number FROM {{ copies }} WHERE work_number IS NOT NULL"
            " GROUP BY ALL HAVING count(*) > 1",
            copies=copies,
        )
    )
    dropped = db.store(
        db.query(
            "sources/openalex/older_copies.sql",
            copies=copies,
            repeated=repeated,
            files=files,
            content=[name for name in OPENALEX_SCAN.types() if name != "details"],
        )
        # A real release repeats no id, and then the works' content need not be read at all.
        .limit(db.count(repeated) and db.count(copies))
    )
    placeholder = db.sql("SELECT {{ number }} AS work_number", number=PLACEHOLDER_WORK)
    for reason, listed in (
        ("placeholder", placeholder),
        ("deleted", deleted),
        ("merged away", merged),
    ):
        if listed is not None:
            removed = db.sql(
                """
                SELECT file_id, position, {{ reason }} AS reason
                FROM {{ copies }} SEMI JOIN {{ listed }} USING (work_number)
                WHERE rejection IS NULL
                """,
                reason=reason,
                copies=copies,
                listed=listed,
            )
            dropped = db.sql(
                """
                FROM {{ dropped }} UNION ALL
                FROM {{ removed }} ANTI JOIN {{ dropped }} USING (file_id, position)
                """,
                dropped=dropped,
                removed=db.store(removed),
            )
    return db.store(dropped)
