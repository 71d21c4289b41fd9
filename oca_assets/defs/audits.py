"""Running a table's checks on its files."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Level
from oca_assets.defs.checks import AcrossYears, Check, Written, unique_key
from oca_assets.defs.events import Audit
from oca_assets.defs.resources import HomeResource
from oca_assets.schema.checks import Finding
from oca_assets.schema.columns import Table
from oca_assets.storage.manifest import StoredPartition
from oca_assets.storage.queries import select

_PREVIEW_ROWS = 5
_PREVIEW_COLUMNS = 8


def audit_all(
    home: HomeResource,
    table: Table,
    partitions: list[StoredPartition],
    checks: Mapping[str, Check],
    preview: Sequence[str] | None,
) -> list[Audit]:
    """`preview` names the columns to show. Empty means the first few, and None no preview."""

    @contextmanager
    def opened(first: StoredPartition, *others: StoredPartition) -> Iterator[Written]:
        db = home.db.for_thread()
        with db.connection:
            rows = db.connection.sql(select(home.writer.home, [first, *others]))
            years = tuple(other.partition.year or 0 for other in others)
            yield Written(db, home.writer.home, home.settings, table, first, rows, years)

    def passed_together(level: Level | None) -> dict[str, Finding]:
        with opened(*(s for s in partitions if s.partition.level == level)) as written:
            findings = {name: check(written) for name, check in across.items()}
        return {name: finding for name, finding in findings.items() if finding.passed}

    def audit(stored: StoredPartition) -> Audit:
        passed = together.get(stored.partition.level, {})
        with opened(stored) as written:
            findings = {name: passed.get(name) or check(written) for name, check in checks.items()}
            shown = [] if preview is None else preview_of(written.db, written.as_stored, preview)
            return Audit(stored, findings, shown)

    together: dict[Level | None, dict[str, Finding]] = {}
    if len(partitions) < 2 or not home.is_small:
        return list(map(audit, partitions))
    levels = list({stored.partition.level for stored in partitions})
    across = {n: c for n, c in checks.items() if isinstance(c, AcrossYears) or c is unique_key}
    if across and len(levels) < len(partitions):
        together = dict(zip(levels, home.db.side_by_side(passed_together, levels), strict=True))
    return home.db.side_by_side(audit, partitions)


def preview_of(db: Database, rows: Relation, names: Sequence[str]) -> list[dict[str, Any]]:
    return db.records(
        "SELECT {% for name in names %}{{ name | name }}, {% endfor %}"
        " FROM {{ rows }} LIMIT {{ most }}",
        names=names or rows.columns[:_PREVIEW_COLUMNS],
        rows=rows,
        most=_PREVIEW_ROWS,
    )
