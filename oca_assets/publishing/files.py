"""CSV that is safe to open in a spreadsheet."""

from pathlib import Path

from oca_assets.core.database import Database, Relation
from oca_assets.core.sql import identifier


def write_csv(db: Database, rows: Relation, path: Path, spaces_in_header: bool = False) -> int:
    """Returns the number of rows."""
    columns = []
    for name, kind in zip(rows.columns, rows.types, strict=True):
        value: str = identifier(name)
        if str(kind).endswith("[]"):
            value = f"array_to_string({value}, ';')"
        if str(kind).startswith("VARCHAR"):
            # A spreadsheet would run such text as a formula; after an apostrophe it stays text.
            value = rf"regexp_replace({value}, '^(\s*[=+@-])', '''\1')"
        columns.append(
            f"{value} AS {identifier(name.replace('_', ' ') if spaces_in_header else name)}"
        )
    (count,) = db.row(
        "COPY {{ rows }} TO {{ path }} (FORMAT csv, HEADER, COMPRESSION none, PRESERVE_ORDER true)",
        rows=rows.select(", ".join(columns)),
        path=path,
    )
    return int(count)
