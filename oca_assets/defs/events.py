"""What Dagster's pages show of a step: metadata, and a check status for each partition."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import dagster as dg

from oca_assets.schema.checks import Finding
from oca_assets.storage.manifest import StoredPartition
from oca_assets.storage.partitions import WHOLE, Partition

Context = dg.AssetExecutionContext | dg.OpExecutionContext


@dataclass(frozen=True)
class Audit:
    """What a step found out about one partition."""

    stored: StoredPartition
    findings: dict[str, Finding]  # by check
    preview: list[dict[str, Any]]
    is_new: bool = False

    @property
    def passes(self) -> bool:
        return not any(finding.blocks for finding in self.findings.values())


def metadata(audit: Audit) -> dict[str, Any]:
    count = (
        "dagster/row_count" if audit.stored.partition == WHOLE else "dagster/partition_row_count"
    )
    shown: dict[str, Any] = {count: audit.stored.rows, "rebuilt": audit.is_new}
    if audit.preview:
        shown["preview"] = _table(audit.preview)
    # Such as the coverage and the accounts of an input, which belong on the asset's own page too.
    for name, finding in audit.findings.items():
        if finding.figures or finding.examples:
            shown[name] = finding.summary
        if finding.examples:
            shown[f"{name}_details"] = _table(finding.examples)
    return shown | {"origin": dg.MetadataValue.json(audit.stored.origin)}


def check_events(context: Context, audits: Sequence[Audit], has_output: bool) -> Iterator[Any]:
    """A status for each partition, and last the overall one, which the asset's page shows."""
    is_range = audits[0].stored.partition != WHOLE and not context.has_partition_key
    for audit in audits if is_range else ():
        # Where nothing is kept, no page will show a status, and only the warnings are wanted.
        if not (context.instance.is_ephemeral and all(f.passed for f in audit.findings.values())):
            yield from _evaluations(context, audit.stored.partition, audit.findings)
    overall = audits[0].findings
    if is_range:
        overall = {name: _overall(audits, name) for name in overall}
    if has_output:
        for name, finding in overall.items():
            yield dg.AssetCheckResult(check_name=name, **outcome(finding))
    else:  # a result would be an output of the step, which must have none
        yield from _evaluations(context, WHOLE if is_range else audits[0].stored.partition, overall)


def _evaluations(
    context: Context, partition: Partition, findings: Mapping[str, Finding]
) -> Iterator[dg.AssetCheckEvaluation]:
    key = None if partition == WHOLE else partition.key
    target = _latest_materialization(context, key)
    for name, finding in findings.items():
        yield dg.AssetCheckEvaluation(
            context.assets_def.key,
            name,
            partition=key,
            target_materialization_data=target,
            **outcome(finding),
        )


def _overall(audits: Sequence[Audit], check: str) -> Finding:
    """The worst partition speaks for the range."""
    each = {audit.stored.key: audit.findings[check] for audit in audits}
    failed = sorted((key for key in each if not each[key].passed), key=lambda k: not each[k].blocks)
    summary = f"{len(each) - len(failed)} of {len(each)} partitions pass"
    if not failed:
        return Finding(True, summary)
    worst = each[failed[0]]
    summary += f"; not {', '.join(failed)}. {failed[0]}: {worst.summary}"
    examples = [{"partition": failed[0], **row} for row in worst.examples]
    return Finding(False, summary, worst.is_warning, worst.figures, examples)


def outcome(finding: Finding) -> dict[str, Any]:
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


def _latest_materialization(context: Context, partition_key: str | None) -> Any:
    """Dagster shows a partition's status only if it points to that partition's latest event."""
    keys = [partition_key] if partition_key else None
    wanted = dg.AssetRecordsFilter(context.assets_def.key, asset_partitions=keys)
    for record in context.instance.fetch_materializations(wanted, limit=1).records:
        # The pointer has no public class, but its stored form cannot change: event logs hold it.
        pointer = {name: getattr(record, name) for name in ("storage_id", "run_id", "timestamp")}
        name = "AssetCheckEvaluationTargetMaterializationData"
        return dg.deserialize_value(json.dumps({"__class__": name} | pointer))
    return None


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
