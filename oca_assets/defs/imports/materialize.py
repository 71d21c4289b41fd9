"""What the tables of imports share: their declaration, and write, check and publish.

They are built whenever they are asked for. Their inputs are services, which have no fingerprint,
and it is the kept replies that make a second time cheap.
"""

import inspect
from collections.abc import Callable, Mapping

import dagster as dg

from oca_assets import __version__
from oca_assets.core.settings import Settings
from oca_assets.defs import events
from oca_assets.defs.audits import preview_of
from oca_assets.defs.checks import Check, Written, clean_input, standard_checks
from oca_assets.defs.errors import reporting_to
from oca_assets.defs.events import Audit
from oca_assets.defs.imports.resource import ImportsResource
from oca_assets.defs.materialize import Events, failure, output
from oca_assets.defs.options import Options
from oca_assets.imports import months
from oca_assets.imports.workspace import Workspace
from oca_assets.schema.columns import Table
from oca_assets.schema.imports import IMPORT_TABLES_BY_NAME
from oca_assets.storage import commits
from oca_assets.storage.loaded import Loaded
from oca_assets.storage.partitions import WHOLE, Partition
from oca_assets.storage.queries import read

GROUP = "imports"
IO_MANAGER = "imports_io_manager"
_PREVIEW = ("record_key", "title", "doi", "status", "name", "family", "given", "units")


class ImportOptions(Options):
    io_manager_key: str


def options(table: Table, settings: Settings) -> ImportOptions:
    partitions = None
    if table.partitioned_by == "month":
        start = f"{settings.imports_start_year}-01"
        # The offset adds the month that is under way.
        partitions = dg.MonthlyPartitionsDefinition(start, fmt=months.FORMAT, end_offset=1)
    columns = [dg.TableColumn(c.name, c.type, c.meaning) for c in table.columns]
    return {
        "description": table.description,
        "group_name": GROUP,
        "partitions_def": partitions,
        "backfill_policy": dg.BackfillPolicy.single_run(),
        "io_manager_key": IO_MANAGER,
        "code_version": __version__,
        "kinds": {"duckdb"},
        "metadata": {"dagster/column_schema": dg.TableSchema(columns)},
        "check_specs": [
            dg.AssetCheckSpec(
                name,
                asset=table.name,
                description=inspect.getdoc(check),
                blocking=check is not clean_input,
                partitions_def=partitions,
            )
            for name, check in _checks(table).items()
        ],
    }


def materialize(
    context: dg.AssetExecutionContext,
    imports: ImportsResource,
    rows: Callable[[Workspace, str], Loaded],
) -> Events:
    """`rows` gives those of one partition. Each that passes its checks is published at once."""
    table = IMPORT_TABLES_BY_NAME[context.asset_key.path[-1]]
    keys = context.partition_keys if table.partitioned_by == "month" else [WHOLE.key]
    audits = []
    with reporting_to(context.log), imports.opened() as space:
        for key in keys:
            with space.db.scope():
                audits.append(audit := _written(space, table, Partition(key), rows(space, key)))
            if audit.passes:
                commits.publish(space.home, [audit.stored], space.writer.scratch)
    if not all(audit.passes for audit in audits):
        yield from events.check_events(context, audits, has_output=False)
        raise failure(audits)
    yield output(context, audits, version=[audit.stored.file.checksum for audit in audits])
    yield from events.check_events(context, audits, has_output=True)


def _checks(table: Table) -> Mapping[str, Check]:
    return {**standard_checks(table), clean_input.__name__: clean_input}


def _written(space: Workspace, table: Table, partition: Partition, loaded: Loaded) -> Audit:
    stored = space.writer.write_input(table, loaded, {}, partition)
    rows = read(space.db, space.home, [stored])
    written = Written(space.db, space.home, space.settings, table, stored, rows)
    findings = {name: check(written) for name, check in _checks(table).items()}
    preview = preview_of(space.db, rows, list(filter(table.declares, _PREVIEW)))
    return Audit(stored, findings, preview, is_new=True)
