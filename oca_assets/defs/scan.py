"""`openalex_scan` as a graph: plan, read batches of files, commit. Batches spread over workers."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.defs.assets import IO_MANAGER, asset_options
from oca_assets.defs.materialize import logging_to, materialize
from oca_assets.defs.recipe import Deferred, Step, recipe
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.openalex.scan import Scan
from oca_assets.storage.io_manager import as_failure
from oca_assets.storage.warehouse import Warehouse

BATCH_NAMES = "batch_names"


class BatchNames(dg.IOManager):
    """A batch's name says which files it reads, so there is nothing to store or to clean up."""

    def handle_output(self, context: dg.OutputContext, obj: object) -> None:
        """Nothing is stored."""

    def load_input(self, context: dg.InputContext) -> str | None:
        return context.upstream_output.mapping_key if context.upstream_output else None


def _scan(warehouse: Warehouse) -> Scan:
    if warehouse.settings.openalex is None:
        raise OcaError("Set OCA_OPENALEX to the OpenAlex snapshot")
    return Scan(
        warehouse.settings, warehouse.settings.openalex, warehouse.home.cache(OPENALEX_SCAN)
    )


@recipe(
    OPENALEX_SCAN, "sources", ("work_number", "type", "publication_year", "doi", "title", "field")
)
def openalex_scan(step: Step) -> Deferred:
    scan = _scan(step.warehouse)
    return Deferred(scan.facts(), lambda: scan.load(step.db, step.warehouse.scratch))


def build_scan_asset(settings: Settings) -> dg.AssetsDefinition:
    options = asset_options(openalex_scan, settings)
    check_outputs = [spec.get_python_identifier() for spec in options["check_specs"]]

    @dg.op(out=dg.DynamicOut(io_manager_key=BATCH_NAMES), required_resource_keys={"warehouse"})
    def plan(context: dg.OpExecutionContext) -> Iterator[dg.DynamicOutput[str]]:
        """Split the files that are not cached into batches."""
        with as_failure():
            uncached = _scan(context.resources.warehouse).uncached()
        for start in range(0, len(uncached), settings.scan_batch_files):
            batch = uncached[start : start + settings.scan_batch_files]
            name = f"files_{batch[0] + 1:05d}_{batch[-1] + 1:05d}"
            yield dg.DynamicOutput(name, mapping_key=name)

    @dg.op(out=dg.Out(io_manager_key=BATCH_NAMES), required_resource_keys={"warehouse"})
    def read(context: dg.OpExecutionContext, batch: str) -> str:
        """Cache one batch of files."""
        warehouse: Warehouse = context.resources.warehouse
        first, last = map(int, batch.split("_")[1:])
        with as_failure(), logging_to(context):
            _scan(warehouse).read_files(warehouse.db, warehouse.scratch, range(first - 1, last))
        return batch

    @dg.op(
        out={"result": dg.Out(io_manager_key=IO_MANAGER)}
        | {name: dg.Out(dg.Nothing) for name in check_outputs},
        required_resource_keys={"warehouse"},
        code_version=options["code_version"],
    )
    def commit(context: dg.OpExecutionContext, batches: list[Any]) -> Iterator[Any]:
        """Choose the live works and record the list of files."""
        yield from materialize(context, openalex_scan, {})

    def graph() -> dict[str, Any]:
        outputs = commit(plan().map(read).collect())
        return dict(zip(["result", *check_outputs], outputs, strict=True))

    asset: dg.AssetsDefinition = dg.graph_asset(**options)(graph)
    return asset
