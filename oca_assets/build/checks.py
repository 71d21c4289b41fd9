"""The checks that follow from a table's declaration. A check's docstring is what the UI shows."""

from oca_assets.build.recipes import Check, Recipe
from oca_assets.core.database import Database, Relation, records
from oca_assets.core.settings import Settings
from oca_assets.core.sql import Sql
from oca_assets.schema.checks import EXAMPLES, Finding, check_schema, check_unique_key
from oca_assets.schema.columns import Table
from oca_assets.sources.accounting import check_accounts
from oca_assets.sources.inputs import Inputs
from oca_assets.storage.manifest import StoredPartition


def blocking_checks(recipe: Recipe) -> dict[str, Check]:
    of_input = {"accounts": accounts} if recipe.table.source else {}
    return {"schema": check_schema, "unique_key": check_unique_key, **of_input, **recipe.checks}


def all_checks(recipe: Recipe) -> dict[str, Check]:
    of_input = {"clean_input": clean_input} if recipe.table.source or not recipe.has_origin else {}
    return {**blocking_checks(recipe), **of_input, **recipe.warnings}


def accounts(db: Database, table: Table, rows: Relation, stored: StoredPartition) -> Finding:
    """Records read = kept + filtered + rejected."""
    (kept,) = db.row(
        "SELECT coalesce(sum({{ records }}), 0) FROM {{ rows }}",
        records=Sql(table.records_in_row),
        rows=rows,
    )
    counted = stored.accounts
    return check_accounts(counted.read, kept, counted.filtered, counted.rejected)


def clean_input(
    table: Table, stored: StoredPartition, rejects: Relation, inputs: Inputs
) -> Finding:
    """No record was rejected or in conflict, and no file was left unread."""
    reader = inputs.reader(table.inputs[0]) if table.inputs else None
    problems = [*(reader.warnings if reader else ()), *stored.accounts.warnings]
    if len(problems) > EXAMPLES:
        problems[EXAMPLES:] = [f"and {len(problems) - EXAMPLES:,} more"]
    examples = []
    if rejected := stored.accounts.rejected:
        examples = records(rejects.order("file, position").limit(EXAMPLES))
        first = "{file} at {position}: {reason}".format(**examples[0])
        problems.insert(0, f"{rejected:,} in rejected_records, such as {first}")
    return Finding(not problems, "; ".join(problems) or "None", is_warning=True, examples=examples)


def row_count(stored: StoredPartition, settings: Settings) -> Finding:
    """The year has not lost many of its earlier rows."""
    before, now = stored.rows_before, stored.rows
    if before is None:
        return Finding(True, "No earlier run to compare with")
    return Finding(
        now >= before * (1 - settings.row_drop_warn),
        f"{now:,} rows, against {before:,} before",
        is_warning=True,
        figures={"rows_before": before, "rows": now},
    )
