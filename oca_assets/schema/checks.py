"""What a check finds, and the checks that follow from a table's declaration."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import maybe_repeated
from oca_assets.core.sql import identifier
from oca_assets.schema.columns import Periods, Table

EXAMPLES = 10
_KEYS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Finding:
    passed: bool
    summary: str
    # A finding that did not pass stops the run, unless it is only a warning.
    is_warning: bool = False
    figures: Mapping[str, int | float] = field(default_factory=dict)
    examples: Sequence[Mapping[str, Any]] = ()

    @property
    def blocks(self) -> bool:
        return not self.passed and not self.is_warning


def expect_none(
    db: Database, violations: str, passed: str, failed: str, **values: object
) -> Finding:
    """`violations` is the template of a query that should give no rows."""
    examples = db.records(f"FROM ({violations}) LIMIT {EXAMPLES}", **values)
    if not examples:
        return Finding(True, passed)
    first = ", ".join(f"{name} {value}" for name, value in examples[0].items())
    return Finding(False, f"{failed}, such as {first}", examples=examples)


def check_schema(db: Database, table: Table, periods: Periods, rows: Relation) -> Finding:
    declared = table.types(periods)
    # As DuckDB spells them. A table has many columns, but few types.
    kinds = db.empty({kind: kind for kind in declared.values()})
    spelled = dict(zip(kinds.columns, map(str, kinds.types), strict=True))
    expected = {name: spelled[kind] for name, kind in declared.items()}
    found = dict(zip(rows.columns, map(str, rows.types), strict=True))
    names = expected if table.takes_workbook_columns else expected | found
    problems = [
        f"{name} is {found.get(name, 'missing')}, declared as {expected.get(name, 'nothing')}"
        for name in names
        if found.get(name) != expected.get(name)
    ]
    return Finding(not problems, "; ".join(problems) or f"{len(expected)} columns, as declared")


def check_unique_key(db: Database, table: Table, rows: Relation) -> Finding:
    violations = """
        SELECT {% for name in key %}{{ name | name }}, {% endfor %} count(*) AS times
        FROM {{ rows }} GROUP BY ALL
        HAVING times > 1 {% for name in key %} OR {{ name | name }} IS NULL {% endfor %}
        """
    key = ", ".join(table.key)
    if db.count(rows) > _KEYS_AT_ONCE:
        rows = maybe_repeated(db, rows, [identifier(name) for name in table.key])
    return expect_none(
        db,
        violations,
        f"({key}) is unique",
        "A key is repeated or missing",
        key=table.key,
        rows=rows,
    )


def check_row_drop(before: int | None, now: int, allowed: Decimal) -> Finding:
    if before is None:
        return Finding(True, "No earlier run to compare with")
    return Finding(
        now >= before * (1 - allowed),
        f"{now:,} rows, against {before:,} before",
        is_warning=True,
        figures={"rows_before": before, "rows": now},
    )
