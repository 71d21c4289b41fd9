"""`openalex_scan` as a graph: plan, read batches of files, commit. Batches spread over workers."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from oca_assets.core.settings import Settings
from oca_assets.defs.errors import as_failure, reporting_to
from oca_assets.defs.inputs import refuse_forgotten
from oca_assets.defs.materialize import Events, materialize
from oca_assets.defs.options import options
from oca_assets.defs.resources import HomeResource
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.openalex.checks import check_known_types
from oca_assets.sources.openalex.scan import Scan, serves

BATCH_NAMES = "batch_names"
_PREVIEW = ("work_number", "type", "publication_year", "doi", "title", "field")


class BatchNames(dg.ConfigurableIOManager):
    """A batch's name says which files it reads, so there is nothing to store or to clean up."""

    def handle_output(self, context: dg.OutputContext, obj: object) -> None:
        """Nothing is stored."""

    def load_input(self, context: dg.InputContext) -> str | None:
        return context.upstream_output.mapping_key if context.upstream_output else None


def _scan(home: HomeResource) -> Scan:
    return Scan(home.settings, str(home.settings.openalex), home.cache(OPENALEX_SCAN))


def scan_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    known = {"known_types": "Every work in a journal has a type that this version knows."}
    declared = options(OPENALEX_SCAN, settings, "sources", warnings=known)
    check_outputs = [spec.get_python_identifier() for spec in declared["check_specs"]]

    @dg.op(out=dg.DynamicOut(io_manager_key=BATCH_NAMES))
    def plan(home: HomeResource) -> Iterator[dg.DynamicOutput[str]]:
        """Split the files that are not cached into batches."""
        with as_failure():
            refuse_forgotten(home.manifest.tables(), home.settings)
            home.fingerprint("openalex")  # its errors name the variable
            uncached = _scan(home).uncached()
        for start in range(0, len(uncached), home.settings.scan_batch_files):
            batch = uncached[start : start + home.settings.scan_batch_files]
            name = f"files_{batch[0] + 1:05d}_{batch[-1] + 1:05d}"
            yield dg.DynamicOutput(name, mapping_key=name)

    @dg.op(out=dg.Out(io_manager_key=BATCH_NAMES))
    def read(context: dg.OpExecutionContext, home: HomeResource, batch: str) -> str:
        """Cache one batch of files."""
        first, last = map(int, batch.split("_")[1:])
        with reporting_to(context.log):
            _scan(home).read_files(home.db, home.scratch, range(first - 1, last))
        return batch

    @dg.op(
        out={"result": dg.Out()} | {name: dg.Out(dg.Nothing) for name in check_outputs},
        code_version=declared["code_version"],
    )
    def commit(context: dg.OpExecutionContext, home: HomeResource, batches: list[Any]) -> Events:
        """Choose the live works and record the list of files."""
        yield from materialize(
            context,
            home,
            lambda _: _scan(home).load(home.db, home.scratch),
            checks={"known_types": lambda it: check_known_types(it.db, it.rows)},
            preview=_PREVIEW,
            is_reusable=lambda stored: serves(home.settings, stored),
        )

    @dg.graph_asset(**declared)
    def openalex_scan() -> dict[str, Any]:
        outputs = commit(plan().map(read).collect())
        return dict(zip(["result", *check_outputs], outputs, strict=True))

    return [openalex_scan]
