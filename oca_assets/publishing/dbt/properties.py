"""The project's YAML files: its profiles, and what describes and tests each source and model."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import yaml

from oca_assets.publishing.dbt.models import REFERENCES, Model
from oca_assets.publishing.warehouse.motherduck import NEWEST_CLIENT
from oca_assets.schema.columns import Periods, Table
from oca_assets.schema.tables import TABLES_BY_NAME
from oca_assets.storage.home import CATALOG

_HOME_VARIABLE = "oca_home"
# Without a token MotherDuck's extension would open a browser, so dbt must stop first. The token
# itself stays out of the profile, which `dbt debug` prints.
_NEEDS_A_TOKEN = (
    "{{ '' if (env_var('motherduck_token', '') ~ env_var('MOTHERDUCK_TOKEN', '')) | trim"
    " else env_var('MOTHERDUCK_TOKEN or motherduck_token') }}"
)
_CLIENT_LIMIT = f"""\
# MotherDuck accepts DuckDB clients up to {NEWEST_CLIENT}, and oca-assets installs DuckDB 2.
# So run the target `motherduck` from another environment, made with:
# pip install 'dbt-core<1.12' dbt-duckdb duckdb=={NEWEST_CLIENT}
"""
# For a release that is read without its flag. A record can also lack the list, so it only warns.
REFERENCES_TEST = "works_were_read_with_citations"


def profiles(home: Path) -> str:
    # dbt has a file of its own, since a run replaces the catalog. DuckDB uses all cores by itself.
    common = {"type": "duckdb", "schema": "openalex", "threads": 1}
    catalog = f"{{{{ var('{_HOME_VARIABLE}', {_quoted(home)}) }}}}/{CATALOG}"
    local = {
        # Beside this file: a plain name would be in whichever folder dbt is started from.
        "path": "{{ flags.PROFILES_DIR }}/warehouse.duckdb",
        "attach": [{"path": catalog, "alias": "oca", "read_only": True}],
        "settings": {"preserve_insertion_order": False},
    }
    remote = {"path": "md:{{ env_var('MOTHERDUCK_DATABASE', 'oca') }}" + _NEEDS_A_TOKEN}
    outputs = {"local": common | local, "motherduck": common | remote}
    return _CLIENT_LIMIT + _yaml({"openalex": {"target": "local", "outputs": outputs}})


def home_arguments(home: Path) -> list[str]:
    """For dbt to read this home, whichever one the project was written for."""
    as_text = f"{{{{ {_quoted(home)} }}}}"  # dbt takes a variable's value for a template too
    return ["--vars", json.dumps({_HOME_VARIABLE: as_text}, ensure_ascii=False)]


def source_properties(table: Table, periods: Periods, filled: Collection[str]) -> str:
    """`filled` has those of the scan's optional columns that the home has."""
    columns = [
        {"name": column.name, "data_type": column.type, "description": column.meaning}
        for column in table.expand(periods)
    ]
    entry: dict[str, Any] = {
        "name": table.name,
        "description": table.description,
        "config": {"meta": {"dagster": {"asset_key": [_asset_of(table)]}}},
    } | _tested(columns, table.key, never_null=table.key)
    for column in entry["columns"]:
        if REFERENCES in filled and f"{table.name}.{column['name']}" == REFERENCES:
            test = {"name": REFERENCES_TEST, "config": {"severity": "warn"}}
            column["data_tests"] = [{"not_null": test}]
    source = {
        "name": "oca",
        # Any other target finds the tables in its own database, where they were loaded.
        "database": "{{ 'oca' if target.name == 'local' else target.database }}",
        "schema": "main",
        "tables": [entry],
    }
    return _yaml({"sources": [source]})


def _asset_of(table: Table) -> str:
    """The views over the editions are no assets, and follow from the published results."""
    return table.name if table.name in TABLES_BY_NAME else "all_results"


def model_properties(model: Model) -> str:
    first = model.key[0]
    tests = _tested([{"name": first}], model.key, [first], model.has_sure_key)
    return _yaml({"models": [{"name": model.name, "description": model.description} | tests]})


def _tested(
    columns: Sequence[dict[str, Any]],
    key: Sequence[str],
    never_null: Collection[str],
    is_sure: bool = True,
) -> dict[str, Any]:
    on_column = ["unique", "not_null"] if len(key) == 1 else ["not_null"]
    tested = [c | {"data_tests": [*on_column]} if c["name"] in never_null else c for c in columns]
    if len(key) == 1:
        return {"columns": tested}
    severity = {} if is_sure else {"config": {"severity": "warn"}}
    together = {"arguments": {"columns": list(key)}, **severity}
    return {"data_tests": [{"unique_together": together}], "columns": tested}


def _quoted(path: Path) -> str:
    """As a text in Jinja, so that no part of a folder's name is taken for a template."""
    return json.dumps(str(path), ensure_ascii=False)


def _yaml(content: dict[str, Any]) -> str:
    return str(yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=100))
