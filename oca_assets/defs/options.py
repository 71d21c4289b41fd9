"""The arguments of `@dg.asset` that follow from a table's declaration."""

import inspect
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

import dagster as dg

from oca_assets.core.errors import OcaError
from oca_assets.core.files import digest
from oca_assets.core.settings import Settings
from oca_assets.defs import freshness
from oca_assets.defs.checks import clean_input, standard_checks
from oca_assets.defs.origins import own_facts
from oca_assets.defs.partitions import partitions_def
from oca_assets.schema.columns import Periods, Table
from oca_assets.storage.home import Home


class Options(TypedDict):
    description: str
    group_name: str
    partitions_def: dg.PartitionsDefinition[str] | None
    backfill_policy: dg.BackfillPolicy
    code_version: str
    kinds: set[str]
    metadata: dict[str, Any]
    check_specs: list[dg.AssetCheckSpec]


def options(
    table: Table,
    settings: Settings,
    group: str,
    checks: Mapping[str, str] | None = None,
    warnings: Mapping[str, str] | None = None,
) -> Options:
    """`checks` and `warnings` describe the table's own, by name. A warning never stops a step."""
    standard = {name: inspect.getdoc(f) or "" for name, f in standard_checks(table).items()}
    only_warn = {clean_input.__name__, *(warnings or ())}
    partitions = partitions_def(table, settings)
    specs = [
        dg.AssetCheckSpec(
            name,
            asset=table.name,
            description=description,
            blocking=name not in only_warn,
            partitions_def=partitions,
        )
        for name, description in {**standard, **(checks or {}), **(warnings or {})}.items()
    ]
    periods = Periods(settings.windows, _last_citing_year(settings.home.absolute()))
    columns = [dg.TableColumn(c.name, c.type, c.meaning) for c in table.expand(periods)]
    return {
        "description": table.description,
        "group_name": group,
        "partitions_def": partitions,
        # `--partition-range` needs this on every selected asset, even one without partitions.
        "backfill_policy": dg.BackfillPolicy.single_run(),
        "code_version": digest(own_facts(table, settings))[:12],
        "kinds": {"duckdb"},
        "metadata": {"dagster/column_schema": dg.TableSchema(columns)},
        "check_specs": [*specs, freshness.spec(table)],
    }


@cache
def _last_citing_year(home: Path) -> int:
    with suppress(OcaError, OSError):
        if year := Home.open(home).manifest().tables().input_facts().get("last_citing_year"):
            return int(year)
    return date.today().year
