"""The data dictionary: `python -m oca_assets_tests.docs.dictionary > docs/data-dictionary.md`."""

import re

from oca_assets.schema.columns import Table
from oca_assets.schema.editions import EDITIONS
from oca_assets.schema.imports import IMPORT_TABLES
from oca_assets.schema.tables import TABLES

_INTRODUCTION = """\
# Data dictionary

Generated from `oca_assets/schema/` by `make docs`. Each table is a view in `oca.duckdb`.
Those of [imports](imports.md), from `harvested_records` on, are in `imports/oca.duckdb`.

A name with braces stands for several columns:

| In a name | Values |
|---|---|
| `{year}` | 2012 to the year of the release |
| `{w}` | each window: 2, 3 and 5 by default |
| `{span}` | `all_time`, and `window_{w}y` for each window |
| `{q}` | 1, 5, 10 and 50 |

The catalog also has the view `partitions`, with each partition's `asset`, `partition`,
`release_date` and `origin`. `journal_scores_history`, `entity_metrics_history` and
`topic_leaders_history` have their tables' columns, with `edition` and `results_id`
([editions](editions.md)).
"""
_PARTITIONS = {"none": "none", "year": "year", "level_year": "level × year", "month": "month"}


def _section(table: Table) -> str:
    rows = [
        # A nested type is too long for a cell; DESCRIBE shows it.
        f"| `{column.name}` | {re.sub(r'[(].*[)]', '', column.type)} | {column.meaning} |"
        for column in table.columns
    ]
    key = ", ".join(f"`{name}`" for name in table.key)
    return "\n".join(
        [
            f"## {table.name}\n",
            f"{table.description}\n",
            f"Partitions: {_PARTITIONS[table.partitioned_by]}. Key: {key}.\n",
            "| Column | Type | Meaning |\n|---|---|---|",
            *rows,
        ]
    )


def data_dictionary() -> str:
    sections = (f"{_section(table)}\n" for table in (*TABLES, EDITIONS, *IMPORT_TABLES))
    return "\n".join([_INTRODUCTION, *sections])


if __name__ == "__main__":
    print(data_dictionary(), end="")
