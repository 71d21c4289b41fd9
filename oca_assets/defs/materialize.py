"""One step of a run: build what is out of date, check it, and only then let it be committed."""

import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import dagster as dg

from oca_assets.defs import events
from oca_assets.defs.recipe import Built, Deferred, Recipe, Step, call
from oca_assets.defs.standard_checks import checks_of
from oca_assets.engine import Relation
from oca_assets.progress import SECONDS_BETWEEN_LINES, log
from oca_assets.schema.checks import Finding
from oca_assets.sources.files import digest
from oca_assets.storage.io_manager import as_failure
from oca_assets.storage.origins import settings_facts
from oca_assets.storage.partitions import WHOLE, Partition, read_record
from oca_assets.storage.warehouse import Staged, Warehouse


def materialize(
    context: dg.OpExecutionContext, recipe: Recipe, inputs: Mapping[str, Relation]
) -> Iterator[Any]:
    warehouse: Warehouse = context.resources.warehouse
    table = recipe.table
    origin, versions = warehouse.take_inputs()
    origin |= settings_facts(warehouse.settings, table.settings)
    staged = Staged(table, versions)
    partitions = [WHOLE]
    if table.partitioned_by != "none":
        partitions = sorted(Partition.parse(key) for key in context.partition_keys)

    findings: dict[Partition, dict[str, Finding]] = {}
    with as_failure(), logging_to(context):
        deferred = None
        if table.inputs:
            deferred = call(recipe.function, inputs, Step(warehouse, table, origin, partitions))
            origin |= deferred.facts
        for _, of_year in groupby(partitions, key=lambda partition: partition.year):
            step = Step(warehouse, table, origin, list(of_year))
            with warehouse.db.scope():
                rebuilt = _stage_stale(step, recipe, inputs, deferred, staged)
            for partition in step.partitions:
                built = _open(warehouse, staged, partition)
                one = Step(warehouse, table, built.record.origin, [partition])
                with warehouse.db.scope():
                    findings[partition] = {
                        check.name: call(check.function, inputs, one, built)
                        for check in checks_of(recipe)
                    }
                events.describe(context, recipe, partition, built, partition in rebuilt)

    failed = [
        f"{table.name}{'' if partition == WHOLE else ' ' + partition.key}: the {name} check failed:"
        f" {finding.summary}"
        for partition, found in findings.items()
        for name, finding in found.items()
        if finding.blocks
    ]
    if failed:
        # A blocking check stops only its own run. With no output, a backfill stops as well, and
        # the last good partitions stay in place.
        yield from events.evaluations(context, recipe, findings)
        more = f" (and {len(failed) - 1} more failures)" if len(failed) > 1 else ""
        raise dg.Failure(failed[0] + more, allow_retries=False)
    yield dg.Output(staged, data_version=dg.DataVersion(digest(sorted(origin.items()))))
    yield from events.results(context, recipe, findings)


def _stage_stale(
    step: Step,
    recipe: Recipe,
    inputs: Mapping[str, Relation],
    deferred: Deferred | None,
    staged: Staged,
) -> list[Partition]:
    warehouse, table, origin = step.warehouse, step.table, step.origin
    stale = [p for p in step.partitions if not warehouse.is_current(table, p, origin)]
    if not stale:
        return []
    if not staged.moves:
        log.info(f"Building {table.name}")
    started = time.monotonic()
    rows: Any = (
        deferred.rows()
        if deferred
        else call(recipe.function, inputs, Step(warehouse, table, origin, stale))
    )
    for partition in stale:
        warehouse.stage(
            staged, partition, rows[partition.level] if partition.level else rows, origin
        )
    if stale[0].year and (seconds := time.monotonic() - started) > SECONDS_BETWEEN_LINES:
        log.info(f"Built {table.name} {stale[0].year} in {seconds:.0f} s")
    return stale


def _open(warehouse: Warehouse, staged: Staged, partition: Partition) -> Built:
    """The staged file if there is one. A current partition is checked again where it stands."""

    def latest(target: Path) -> Path:
        return staged.moves.get(target, target)

    file = latest(warehouse.home.file(staged.table, partition))
    record = read_record(file)
    assert record is not None
    rows = warehouse.rows(staged.table, [file])
    return Built(
        rows, warehouse.db.count(rows), record, latest(warehouse.home.rejects_file(staged.table))
    )


class _RunLog(logging.Handler):
    def __init__(self, context: dg.OpExecutionContext) -> None:
        super().__init__()
        self._log = context.log

    def emit(self, record: logging.LogRecord) -> None:
        self._log.log(record.levelno, record.getMessage())


@contextmanager
def logging_to(context: dg.OpExecutionContext) -> Iterator[None]:
    """Copy the package's progress lines to the run's log."""
    handler = _RunLog(context)
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
