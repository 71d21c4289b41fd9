"""Which copies of the records are live: the newest of each id, unless OpenAlex removed it."""

from collections.abc import Mapping, Sequence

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
    """Those of the works."""
    placeholder = db.sql("SELECT {{ number }} AS work_number", number=PLACEHOLDER_WORK)
    removed = {"placeholder": placeholder, "deleted": deleted, "merged away": merged}
    # Only some runs read these, so they choose only between copies that are otherwise the same.
    optional = ("details", "referenced_works")
    content = [name for name in OPENALEX_SCAN.types() if name not in optional]
    return copies_to_drop(db, copies, files, "work_number", content, removed, optional)


def copies_to_drop(
    db: Database,
    copies: Relation,
    files: Relation,
    key: str,
    content: Sequence[str],
    removed_by_reason: Mapping[str, Relation | None],
    optional_content: Sequence[str] = (),
) -> Relation:
    """`file_id`, `position` and `reason` of every usable copy that is not live.

    Each step is stored before the next begins, so that one large join at a time has the memory.
    """
    repeated = db.store(
        db.sql(
            "SELECT {{ key | name }} FROM {{ copies }} WHERE {{ key | name }} IS NOT NULL"
            " GROUP BY ALL HAVING count(*) > 1",
            key=key,
            copies=copies,
        )
    )
    dropped = db.store(
        db.query(
            "sources/openalex/older_copies.sql",
            copies=copies,
            repeated=repeated,
            files=files,
            key=key,
            content=content,
            optional_content=optional_content,
        )
        # A real release repeats no id, and then the records' content need not be read at all.
        .limit(db.count(repeated) and db.count(copies))
    )
    for reason, listed in removed_by_reason.items():
        if listed is not None:
            removed = db.sql(
                """
                SELECT file_id, position, {{ reason }} AS reason
                FROM {{ copies }} SEMI JOIN {{ listed }} USING ({{ key | name }})
                WHERE rejection IS NULL
                """,
                key=key,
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
