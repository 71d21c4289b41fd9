"""What a check finds, and the checks that follow from a table's declaration."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from oca_assets.core.database import Database, Relation, records
from oca_assets.core.shards import maybe_repeated
from oca_assets.core.sql import identifier
from oca_assets.schema.columns import Periods, Table

EXAMPLES = 10
C = TypeVar("C", bound=Callable[..., "Finding"])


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


def of_years_together(check: C) -> C:
    """Marks a check that several years can pass at once: they do so only if each of them would,
    and its summary then says nothing of any one year."""
    vars(check)["takes_years_together"] = True
    return check


def takes_years_together(check: Callable[..., Finding]) -> bool:
    return "takes_years_together" in vars(check)


def expect_none(violations: Relation, passed: str, failed: str) -> Finding:
    examples = records(violations.limit(EXAMPLES))
    if not examples:
        return Finding(True, passed)
    first = ", ".join(f"{name} {value}" for name, value in examples[0].items())
    return Finding(False, f"{failed}, such as {first}", examples=examples)


def check_schema(db: Database, table: Table, periods: Periods, as_stored: Relation) -> Finding:
    """The columns and their types are as declared."""
    declared = table.types(periods)
    # As DuckDB spells them. A table has many columns, but few types.
    kinds = db.empty({kind: kind for kind in declared.values()})
    spelled = dict(zip(kinds.columns, map(str, kinds.types), strict=True))
    expected = {name: spelled[kind] for name, kind in declared.items()}
    found = dict(zip(as_stored.columns, map(str, as_stored.types), strict=True))
    names = expected if table.takes_workbook_columns else expected | found
    problems = [
        f"{name} is {found.get(name, 'missing')}, declared as {expected.get(name, 'nothing')}"
        for name in names
        if found.get(name) != expected.get(name)
    ]
    return Finding(not problems, "; ".join(problems) or f"{len(expected)} columns, as declared")


@of_years_together
def check_unique_key(db: Database, table: Table, rows: Relation) -> Finding:
    """No two rows share the table's key, and none lacks it."""
    violations = """
        SELECT {% for name in key %}{{ name | name }}, {% endfor %} count(*) AS times
        FROM {{ rows }} GROUP BY ALL
        HAVING times > 1 {% for name in key %} OR {{ name | name }} IS NULL {% endfor %}
        """
    key = ", ".join(table.key)
    rows = maybe_repeated(db, rows, [identifier(name) for name in table.key])
    wrong = db.sql(violations, key=table.key, rows=rows)
    return expect_none(wrong, f"({key}) is unique", "A key is repeated or missing")
