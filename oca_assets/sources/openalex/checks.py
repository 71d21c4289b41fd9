"""The scan's own check."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.text import short
from oca_assets.core.work_types import WORK_TYPES
from oca_assets.schema.checks import EXAMPLES, Finding


def check_known_types(db: Database, rows: Relation) -> Finding:
    """Every work in a journal has a type that this version knows."""
    # OpenAlex splits new types from `article`, and their works would drop out unnoticed.
    unknown = db.records(
        "SELECT type, count(*) AS works FROM {{ works }}"
        " WHERE type NOT IN {{ known }} AND len(journals) > 0"
        " GROUP BY type ORDER BY works DESC, type",
        works=rows,
        known=sorted(WORK_TYPES),
    )
    if not unknown:
        return Finding(True, "Every type in journals is known")
    listed = ", ".join(f"{short(row['type'])} ({row['works']:,})" for row in unknown[:EXAMPLES])
    summary = f"works in journals have a type that this version does not know or count: {listed}"
    return Finding(False, summary, is_warning=True, examples=unknown[:EXAMPLES])
