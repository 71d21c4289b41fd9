"""One step of a run. Its partitions are committed only if they all pass their checks."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import dagster as dg

from oca_assets.core.database import Relation
from oca_assets.core.files import digest
from oca_assets.core.progress import log
from oca_assets.defs import events
from oca_assets.defs.build import Build
from oca_assets.defs.recipe import Recipe
from oca_assets.storage.home import describe
from oca_assets.storage.io_manager import as_failure
from oca_assets.storage.partitions import WHOLE, Partition


def materialize(
    context: dg.OpExecutionContext, recipe: Recipe, inputs: Mapping[str, Relation]
) -> Iterator[Any]:
    partitions = [WHOLE]
    if recipe.table.partitioned_by != "none":
        partitions = sorted(Partition.parse(key) for key in context.partition_keys)
    with as_failure(), logging_to(context):
        build = Build(context.resources.warehouse, recipe, inputs)
        outcomes = build.run(partitions)
    for partition, outcome in outcomes.items():
        events.describe(context, recipe, partition, outcome)
    findings = {partition: outcome.findings for partition, outcome in outcomes.items()}

    failed = [
        f"{describe({recipe.table.name: [partition]})}: the {name} check failed: {finding.summary}"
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
    yield dg.Output(build.staged, data_version=dg.DataVersion(digest(sorted(build.origin.items()))))
    yield from events.results(context, recipe, findings)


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
