"""What Dagster's pages show of a step: metadata, and a check status for each partition."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import dagster as dg
from dagster._core.definitions.asset_checks.asset_check_evaluation import (
    AssetCheckEvaluationTargetMaterializationData,
)

from oca_assets.defs.build import Outcome
from oca_assets.defs.recipe import Recipe
from oca_assets.defs.standard_checks import checks_of
from oca_assets.schema.checks import Finding
from oca_assets.storage.partitions import WHOLE, Partition

Findings = Mapping[Partition, Mapping[str, Finding]]


def describe(
    context: dg.OpExecutionContext, recipe: Recipe, partition: Partition, outcome: Outcome
) -> None:
    metadata: dict[str, Any] = {
        "dagster/row_count" if partition == WHOLE else "dagster/partition_row_count": outcome.count,
        "rebuilt": outcome.rebuilt,
    }
    if outcome.preview:
        metadata["preview"] = _table(outcome.preview)
    # Such as the coverage and the accounts of an input, which belong on the asset's own page too.
    for name, finding in outcome.findings.items():
        if finding.figures or finding.examples:
            metadata[name] = finding.summary
        if finding.examples:
            metadata[f"{name}_details"] = _table(finding.examples)
    metadata["origin"] = dg.MetadataValue.json(outcome.record.origin)
    context.get_step_execution_context().add_asset_metadata(
        metadata,
        asset_key=dg.AssetKey(recipe.table.name),
        partition_key=None if partition == WHOLE else partition.key,
    )


def evaluations(
    context: dg.OpExecutionContext, recipe: Recipe, findings: Findings
) -> Iterator[dg.AssetCheckEvaluation]:
    key = dg.AssetKey(recipe.table.name)
    for partition, found in findings.items():
        partition_key = None if partition == WHOLE else partition.key
        target = _latest_materialization(context, key, partition_key)
        for check in checks_of(recipe):
            yield dg.AssetCheckEvaluation(
                asset_key=key,
                check_name=check.name,
                blocking=check.blocking,
                partition=partition_key,
                target_materialization_data=target,
                **_outcome(found[check.name]),
            )


def results(context: dg.OpExecutionContext, recipe: Recipe, findings: Findings) -> Iterator[Any]:
    is_range = recipe.table.partitioned_by != "none" and not context.has_partition_key
    if is_range:  # whose one result names no partition, and would leave each of them as "skipped"
        # Where nothing is kept, no page will show a status, and only the warnings are wanted.
        shown = {
            partition: found
            for partition, found in findings.items()
            if not (context.instance.is_ephemeral and all(f.passed for f in found.values()))
        }
        yield from evaluations(context, recipe, shown)
    for check in checks_of(recipe):
        each = {partition: found[check.name] for partition, found in findings.items()}
        finding = _overall(each) if is_range else next(iter(each.values()))
        yield dg.AssetCheckResult(
            asset_key=recipe.table.name, check_name=check.name, **_outcome(finding)
        )


def _overall(each: Mapping[Partition, Finding]) -> Finding:
    warned = [{"partition": p.key, "finding": f.summary} for p, f in each.items() if not f.passed]
    summary = f"{len(each) - len(warned)} of {len(each)} partitions pass"
    return Finding(not warned, summary, is_warning=bool(warned), examples=warned)


def _outcome(finding: Finding) -> dict[str, Any]:
    metadata: dict[str, Any] = dict(finding.figures)
    if finding.examples:
        metadata["details"] = _table(finding.examples)
    return {
        "passed": finding.passed,
        "description": finding.summary,
        "severity": dg.AssetCheckSeverity.WARN
        if finding.is_warning
        else dg.AssetCheckSeverity.ERROR,
        "metadata": metadata,
    }


def _latest_materialization(
    context: dg.OpExecutionContext, key: dg.AssetKey, partition_key: str | None
) -> AssetCheckEvaluationTargetMaterializationData | None:
    wanted = dg.AssetRecordsFilter(key, asset_partitions=[partition_key] if partition_key else None)
    for record in context.instance.fetch_materializations(wanted, limit=1).records:
        return AssetCheckEvaluationTargetMaterializationData(
            storage_id=record.storage_id, run_id=record.run_id, timestamp=record.timestamp
        )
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
