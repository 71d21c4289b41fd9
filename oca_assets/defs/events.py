"""What Dagster's pages show of a table: metadata, and a check status for each partition."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import dagster as dg

from oca_assets.build.audit import Audit
from oca_assets.build.builder import Builder
from oca_assets.build.status import MONGODB, S3, Status
from oca_assets.core.files import digest
from oca_assets.schema.checks import Finding
from oca_assets.schema.columns import Periods, Table
from oca_assets.storage.origins import code_fact, periods_of
from oca_assets.storage.partitions import WHOLE

Context = dg.AssetExecutionContext | dg.OpExecutionContext

# Dagster's own "unsynced" mark goes only one step down the graph, and is never shown on a
# partitioned asset. This check applies the origin rule, so it holds for every table.
UP_TO_DATE = "up_to_date"
_WAITS = "Built, but not published until all_results succeeds. Queries give the earlier rows"
_MOST_EVALUATIONS = 1000  # that are searched for the latest of a partition


def columns(table: Table, windows: tuple[int, ...], periods: Periods | None) -> dict[str, Any]:
    """Until a release has been read, nobody knows which years have a column."""
    known = replace(periods or Periods(()), windows=windows)
    families = (c if periods or "{year}" not in c.name else c.of_any_year() for c in table.columns)
    listed = [dg.TableColumn(c.name, c.type, c.meaning) for f in families for c in f.expand(known)]
    return {"dagster/column_schema": dg.TableSchema(listed)}


def metadata(builder: Builder, table: Table, audits: Sequence[Audit]) -> dict[str, dict[str, Any]]:
    """By partition. The number of rows is always the one that a query gives."""
    shown: dict[str, dict[str, Any]] = {}
    for audit in audits:
        stored = audit.stored
        count = "dagster/row_count" if stored.partition == WHOLE else "dagster/partition_row_count"
        own = shown[stored.key] = {count: stored.rows, "rebuilt": audit.is_new}
        if _waits(builder, audit):
            published = builder.published.get(stored.table, stored.partition)
            own |= {count: published.rows if published else 0, "waiting": _WAITS}
            continue
        if audit.preview:
            own["preview"] = _table(audit.preview)
        # Such as the coverage and the accounts of an input, which belong on the asset's page too.
        for name, finding in audit.findings.items():
            if finding.figures or finding.examples:
                own[name] = finding.summary
            if finding.examples:
                own[f"{name}_details"] = _table(finding.examples)
        own["origin"] = dg.MetadataValue.json(stored.origin)
    periods = periods_of(stored.origin)
    own |= columns(table, periods.windows, periods)  # the UI shows those of the latest
    return shown


def _waits(builder: Builder, audit: Audit) -> bool:
    stored = audit.stored
    return builder.is_staged and stored != builder.published.get(stored.table, stored.partition)


def data_version(audits: Sequence[Audit]) -> str:
    """Partitions of one origin have one version, whichever of them a run takes."""
    last = audits[-1].stored
    if code_fact(last.table) in last.origin:
        return digest(sorted(last.origin.items()))
    return digest([audit.stored.file.checksum for audit in audits])


def check_results(context: Context, audits: Sequence[Audit]) -> Iterator[dg.AssetCheckResult]:
    """For a step that has had its output. A result is for all the partitions of its run."""
    is_range = audits[0].stored.partition != WHOLE and not context.has_partition_key
    if is_range:
        _log_partitions(context, audits)
    for name, finding in audits[0].findings.items():
        shown = _overall(context, audits, name) if is_range else finding
        yield dg.AssetCheckResult(check_name=name, **_outcome(shown))
    if not is_range and audits[0].stored.partition != WHOLE:
        _log_overall(context, audits, only_failed=True)


def log_published(
    context: Context, builder: Builder, table: Table, audits: Sequence[Audit]
) -> None:
    """For a refresh, whose tables are new only once all of them are published."""
    tags = {"dagster/data_version": data_version(audits)}
    for key, shown in metadata(builder, table, audits).items():
        partition = None if key == WHOLE.key else key
        context.log_event(dg.AssetMaterialization(table.name, None, shown, partition, tags))
    log_checks(context, audits)
    _log(context, table.name, None, {UP_TO_DATE: Finding(True, "Up to date")})


def log_checks(context: Context, audits: Sequence[Audit]) -> None:
    """As events, for a step that has no output of this table, and so can have no results."""
    _log_partitions(context, audits)
    _log_overall(context, audits)


def _log_partitions(context: Context, audits: Sequence[Audit]) -> None:
    for audit in audits:
        # Where nothing is kept, no page will show a status, and only the warnings are wanted.
        passes = all(finding.passed for finding in audit.findings.values())
        if audit.stored.partition != WHOLE and not (passes and context.instance.is_ephemeral):
            _log(context, audit.stored.table, audit.stored.key, audit.findings)


def _log_overall(context: Context, audits: Sequence[Audit], only_failed: bool = False) -> None:
    """The asset's page shows a check's latest status, so this one comes last."""
    overall = {name: _overall(context, audits, name) for name in audits[0].findings}
    shown = {name: f for name, f in overall.items() if not (only_failed and f.passed)}
    _log(context, audits[0].stored.table, None, shown)


def _log(context: Context, asset: str, key: str | None, findings: Mapping[str, Finding]) -> None:
    for evaluation in evaluations(context.instance, asset, key, findings):
        context.log_event(evaluation)


def evaluations(
    instance: dg.DagsterInstance, asset: str, key: str | None, findings: Mapping[str, Finding]
) -> Iterator[Any]:
    """Dagster shows a status only if it points to the latest materialization of its partition."""
    wanted = dg.AssetRecordsFilter(dg.AssetKey(asset), asset_partitions=[key] if key else None)
    target: Any = None
    for record in instance.fetch_materializations(wanted, limit=1).records:
        # The pointer has no public class, but its stored form cannot change: event logs hold it.
        pointer = {name: getattr(record, name) for name in ("storage_id", "run_id", "timestamp")}
        kind = {"__class__": "AssetCheckEvaluationTargetMaterializationData"}
        target = dg.deserialize_value(json.dumps(kind | pointer))
    for name, finding in findings.items():
        yield dg.AssetCheckEvaluation(
            wanted.asset_key,
            name,
            partition=key,
            target_materialization_data=target,
            **_outcome(finding),
        )


def _overall(context: Context, audits: Sequence[Audit], check: str) -> Finding:
    """The worst partition speaks for the table, even if it is not in this run."""
    each = {audit.stored.key: audit.findings[check] for audit in audits}
    if WHOLE.key in each:
        return each[WHOLE.key]
    each = _failed_earlier(context.instance, audits[0].stored.table, check) | each
    failed = sorted((key for key in each if not each[key].passed), key=lambda k: not each[k].blocks)
    summary = f"{len(each) - len(failed)} of {len(each)} partitions pass"
    if not failed:
        return Finding(True, summary)
    worst = each[failed[0]]
    summary += f"; not {', '.join(failed)}. {failed[0]}: {worst.summary}"
    examples = [{"partition": failed[0], **row} for row in worst.examples]
    return Finding(False, summary, worst.is_warning, worst.figures, examples)


def _failed_earlier(instance: dg.DagsterInstance, asset: str, check: str) -> dict[str, Finding]:
    key, storage = dg.AssetCheckKey(dg.AssetKey(asset), check), instance.event_log_storage
    latest = storage.get_asset_check_partition_info([key])
    failed = {i.partition_key for i in latest if i.latest_execution_status.value == "FAILED"} - {
        None
    }
    found: dict[str, Finding] = {}
    for record in (
        storage.get_asset_check_execution_history(key, _MOST_EVALUATIONS) if failed else ()
    ):
        if record.partition and record.partition in failed and (said := record.evaluation):
            is_warning = said.severity == dg.AssetCheckSeverity.WARN
            found.setdefault(record.partition, Finding(False, said.description or "", is_warning))
    return found


def up_to_date_spec(asset: str) -> dg.AssetCheckSpec:
    description = "It follows from today's inputs, settings and code, and is in the home."
    return dg.AssetCheckSpec(UP_TO_DATE, asset=asset, description=description)


def up_to_date_result(builder: Builder, audits: Sequence[Audit]) -> dg.AssetCheckResult:
    last = audits[-1].stored
    if any(_waits(builder, audit) for audit in audits):
        finding = Finding(False, _WAITS, is_warning=True)
    else:
        finding = Status(builder.recipes, builder.inputs, (S3, MONGODB), last.origin).of(last.table)
    return dg.AssetCheckResult(check_name=UP_TO_DATE, **_outcome(finding))


def _outcome(finding: Finding) -> dict[str, Any]:
    shown: dict[str, Any] = dict(finding.figures)
    if finding.examples:
        shown["details"] = _table(finding.examples)
    severity = dg.AssetCheckSeverity.WARN if finding.is_warning else dg.AssetCheckSeverity.ERROR
    return {
        "passed": finding.passed,
        "description": finding.summary,
        "severity": severity,
        "metadata": shown,
    }


def _table(rows: Sequence[Mapping[str, Any]]) -> dg.TableMetadataValue:
    """Not Markdown: a title from the data is shown as the text that it is."""
    return dg.MetadataValue.table(
        [dg.TableRecord({name: _cell(value) for name, value in row.items()}) for row in rows],
        dg.TableSchema([dg.TableColumn(name) for name in rows[0]]),
    )


def _cell(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_cell, value))[:120]
    if isinstance(value, float):
        return str(round(value, 3))
    return "" if value is None else str(value).removeprefix("https://openalex.org/")[:200]
