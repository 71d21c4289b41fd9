"""`openalex_scan` as a graph: plan, read batches of files, commit. Batches spread over workers."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from oca_assets.defs.errors import as_failure, reporting_to
from oca_assets.defs.resources import HomeResource
from oca_assets.defs.table_asset import materialize, table_asset
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.openalex.checks import check_known_types
from oca_assets.sources.openalex.scan import Scan, serves
from oca_assets.storage.loaded import Loaded

BETWEEN_STEPS = "between_steps"  # the IO manager of what is no table


@table_asset(
    OPENALEX_SCAN,
    code_version="2",
    warnings={"known_types": check_known_types},
    preview=("work_number", "type", "publication_year", "doi", "title", "field"),
    is_reusable=serves,
)
def openalex_scan(source: Loaded) -> Loaded:
    return source


def _scan(home: HomeResource) -> Scan:
    home.builder.inputs.fingerprint("openalex")  # its errors name the variable
    scan = home.inputs.reader("openalex")
    assert isinstance(scan, Scan)
    return scan


@dg.op(ins={"after": dg.In(dg.Nothing)}, out=dg.DynamicOut(io_manager_key=BETWEEN_STEPS))
def plan(home: HomeResource) -> Iterator[dg.DynamicOutput[range]]:
    """Split the files that are not cached into batches."""
    with as_failure():
        home.builder.refuse_forgotten()
        uncached = _scan(home).uncached()
    for start in range(0, len(uncached), home.settings.scan_batch_files):
        batch = uncached[start : start + home.settings.scan_batch_files]
        name = f"files_{batch[0] + 1:05d}_{batch[-1] + 1:05d}"
        yield dg.DynamicOutput(range(batch[0], batch[-1] + 1), mapping_key=name)


@dg.op(out=dg.Out(dg.Any, io_manager_key=BETWEEN_STEPS))
def read(context: dg.OpExecutionContext, home: HomeResource, files: Any) -> None:
    """Cache one batch of files."""
    with reporting_to(context.log):
        _scan(home).read_files(home.builder.writer.db, home.builder.writer.scratch, files)


@dg.op(out=dg.Out(dg.Nothing))
def all_read(batches: list[Any]) -> None:
    """Every file is in the cache."""


def read_files(after: Sequence[Any] = ()) -> Any:
    """Inside a graph."""
    return all_read((plan(list(after)) if after else plan()).map(read).collect())


def in_steps(options: dict[str, Any]) -> dg.AssetsDefinition:
    checks = [spec.get_python_identifier() for spec in options["check_specs"]]

    @dg.op(
        ins={"after": dg.In(dg.Nothing)},
        out={"result": dg.Out()} | {name: dg.Out(dg.Nothing) for name in checks},
        code_version=options["code_version"],
    )
    def commit(context: dg.OpExecutionContext, home: HomeResource) -> Iterator[Any]:
        """Choose the live works and record the list of files."""
        yield from materialize(context, home, openalex_scan.recipe)

    @dg.graph_asset(name=OPENALEX_SCAN.name, **options)
    def asset() -> dict[str, Any]:
        return dict(zip(["result", *checks], commit(read_files()), strict=True))

    return asset
