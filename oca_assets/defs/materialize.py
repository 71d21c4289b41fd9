"""The body that our assets share: write what is out of date, check it all, and hand it over.

The checks run here and not in the IO manager, because only a step can report them, and it must do
so before it has an output. A blocking check stops only its own run; a step with no output stops a
backfill too, and leaves the last good partitions in place.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import dagster as dg

from oca_assets.core.database import Relation
from oca_assets.core.errors import OcaError
from oca_assets.core.files import digest
from oca_assets.core.shards import joins_as_written
from oca_assets.defs import events, freshness
from oca_assets.defs.checks import Check
from oca_assets.defs.corrected import YearsTouched
from oca_assets.defs.errors import reporting_to
from oca_assets.defs.events import Audit, Context
from oca_assets.defs.io_manager import Checked, table_name
from oca_assets.defs.partition_files import Rows, write_and_check
from oca_assets.defs.resources import HomeResource
from oca_assets.schema.columns import Table
from oca_assets.schema.tables import TABLES_BY_NAME
from oca_assets.storage.manifest import StoredPartition
from oca_assets.storage.partitions import WHOLE, Partition, describe

Events = Iterator[Any]


def materialize(
    context: Context,
    home: HomeResource,
    rows: Rows,
    checks: Mapping[str, Check] | None = None,
    preview: Sequence[str] = (),
    is_reusable: Callable[[StoredPartition], bool] = lambda _: True,
    years_touched: YearsTouched | None = None,
) -> Events:
    key = context.assets_def.key
    table = TABLES_BY_NAME[table_name(key)]
    partitions = [WHOLE] if table.partitioned_by == "none" else partitions_in(context)
    upstream = list(map(table_name, context.assets_def.dependency_keys))
    shown = None if context.instance.is_ephemeral else preview
    with reporting_to(context.log):
        audits = write_and_check(
            home, table, partitions, upstream, rows, checks or {}, shown, is_reusable, years_touched
        )
    if not all(audit.passes for audit in audits):
        yield from events.check_events(context, audits, has_output=False)
        yield dg.AssetCheckEvaluation(key, freshness.UP_TO_DATE, **_freshness(home, table))
        raise failure(audits)
    yield output(context, audits, sorted(audits[-1].stored.origin.items()))
    yield from events.check_events(context, audits, has_output=True)
    yield dg.AssetCheckResult(check_name=freshness.UP_TO_DATE, **_freshness(home, table))


def materialize_in_shards(
    context: Context,
    home: HomeResource,
    rows: Rows,
    checks: Mapping[str, Check] | None = None,
    preview: Sequence[str] = (),
) -> Events:
    """`materialize`, for queries that have the bounded side of each join on the right."""
    with joins_as_written(home.db):
        yield from materialize(context, home, rows, checks, preview)


def read_or_build(
    context: Context,
    home: HomeResource,
    table: Table,
    partitions: Sequence[Partition],
    upstream: Table,
    rows: Rows,
    checks: Mapping[str, Check],
) -> Relation:
    """An upstream table. What the home lacks is stored first, so a selection need not name it."""
    with reporting_to(context.log):
        if lacking := home.tables.outdated({table.name: partitions}, home.current)[0]:
            audits = write_and_check(
                home, table, lacking[table.name], [upstream.name], rows, checks
            )
            if not all(audit.passes for audit in audits):
                raise failure(audits)
            home.commit([audit.stored for audit in audits])
            for audit in audits:
                key = None if audit.stored.partition == WHOLE else audit.stored.key
                shown = events.metadata(audit)
                context.log_event(dg.AssetMaterialization(table.name, None, shown, key))
        return home.read(table.name, partitions)


def partitions_in(context: Context) -> list[Partition]:
    return sorted(Partition(str(key)) for key in context.partition_keys)


def failure(audits: Sequence[Audit]) -> dg.Failure:
    failed = [
        f"{describe({a.stored.table: [a.stored.partition]})}: the {name} check failed: {f.summary}"
        for a in audits
        for name, f in a.findings.items()
        if f.blocks
    ]
    more = f" (and {len(failed) - 1} more failures)" if len(failed) > 1 else ""
    return dg.Failure(failed[0] + more, allow_retries=False)


def output(context: Context, audits: Sequence[Audit], version: object) -> Any:
    shown = {a.stored.key: events.metadata(a) for a in audits}
    for key in shown.keys() - {WHOLE.key}:
        assert isinstance(context, dg.AssetExecutionContext)
        context.add_asset_metadata(shown[key], partition_key=key)
    return dg.Output(
        Checked(audit.stored for audit in audits),
        metadata=shown.get(WHOLE.key),
        data_version=dg.DataVersion(digest(version)),
    )


def _freshness(home: HomeResource, table: Table) -> dict[str, Any]:
    tables, settings = home.tables, home.settings
    # A refresh has just looked at every input.
    wanted = () if home.in_refresh else {f for s in tables.of(table.name) for f in s.origin}
    try:
        remote = (freshness.S3, freshness.MONGODB)
        facts = freshness.facts_now(tables, settings, wanted, home.fingerprint, skip=remote)
    except OcaError as error:
        return events.outcome(freshness.cannot_tell(error))
    return events.outcome(freshness.up_to_date(table, tables, settings, facts))
