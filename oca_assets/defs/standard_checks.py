"""The checks that every table, or every table of an input, has."""

from oca_assets.core.database import records
from oca_assets.defs.recipe import Built, Check, Recipe, Step
from oca_assets.schema.checks import (
    EXAMPLES,
    Finding,
    check_row_drop,
    check_schema,
    check_unique_key,
)
from oca_assets.sources.accounting import check_accounts


def checks_of(recipe: Recipe) -> list[Check]:
    key = ", ".join(recipe.table.key)
    checks = [
        Check("schema", "The columns and their types are as declared.", _schema, True),
        Check("unique_key", f"No two rows share ({key}), and none lacks it.", _unique_key, True),
    ]
    if recipe.table.source:
        checks += [
            Check("accounts", "Records read = kept + filtered + rejected.", _accounts, True),
            Check("clean_input", "No record was rejected or in conflict.", _clean_input, False),
        ]
    return checks + recipe.checks


def _schema(step: Step, built: Built) -> Finding:
    return check_schema(step.db, step.table, step.periods, built.rows)


def _unique_key(step: Step, built: Built) -> Finding:
    return check_unique_key(step.db, step.table, built.rows)


def _accounts(step: Step, built: Built) -> Finding:
    kept = built.count
    # In some tables a row stands for several records.
    for column, records_in_row in (("records", "len(records)"), ("records_count", "records_count")):
        if column in built.rows.columns:
            ((kept,),) = built.rows.aggregate(f"coalesce(sum({records_in_row}), 0)").fetchall()
    return check_accounts(built.record.read, kept, built.record.filtered, built.record.rejected)


def _clean_input(step: Step, built: Built) -> Finding:
    problems = built.record.warnings[:EXAMPLES]
    if len(built.record.warnings) > EXAMPLES:
        problems.append(f"and {len(built.record.warnings) - EXAMPLES:,} more")
    examples = []
    if built.record.rejected:
        examples = records(
            step.db.parquet(built.rejects_file).order("file, position").limit(EXAMPLES)
        )
        first = "{file} at {position}: {reason}".format(**examples[0])
        problems.insert(0, f"{built.record.rejected:,} in rejected_records, such as {first}")
    return Finding(not problems, "; ".join(problems) or "None", is_warning=True, examples=examples)


def row_count(step: Step, built: Built) -> Finding:
    """The year has not lost many rows since the last run."""
    warehouse, (partition,) = step.warehouse, step.partitions
    before = None
    if warehouse.home.record(step.table, partition):
        before = step.db.count(
            warehouse.rows(step.table, [warehouse.home.file(step.table, partition)])
        )
    return check_row_drop(before, built.count, step.settings.row_drop_warn)
