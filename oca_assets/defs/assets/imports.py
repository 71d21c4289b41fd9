"""From the world's databases into the institution's repository. No asset writes to it.

The harvest is partitioned by month. What follows it looks at all months at once, since a work's
records reach the databases in different months.
"""

import dagster as dg
from pydantic import Field

from oca_assets.defs.errors import reporting_to
from oca_assets.defs.table_asset import table_asset
from oca_assets.imports import gaps, steps
from oca_assets.imports.workspace import Workspace
from oca_assets.schema import imports as tables
from oca_assets.storage.loaded import Loaded

_PREVIEW = ("record_key", "title", "doi", "status", "name", "family", "given", "units")


class KeptReplies(dg.Config):
    max_age_days: int | None = Field(
        None, ge=0, description="Ask again for replies that are older. 0 asks for all of them."
    )


@table_asset(
    tables.HARVESTED_RECORDS, KeptReplies, code_version="2", preview=_PREVIEW, deps=[tables.STAFF]
)
def harvested_records(space: Workspace, month: str, max_age_days: int | None) -> Loaded:
    return steps.harvested_records(space, month, max_age_days)


@table_asset(tables.EXPORTED_RECORDS, code_version="2", preview=_PREVIEW)
def exported_records(space: Workspace) -> Loaded:
    return steps.exported_records(space)


@table_asset(tables.REPOSITORY_RECORDS, code_version="2", preview=_PREVIEW)
def repository_records(space: Workspace) -> Loaded:
    return steps.repository_records(space)


@table_asset(tables.STAFF, code_version="2", preview=_PREVIEW)
def staff(space: Workspace) -> Loaded:
    return steps.staff(space)


@table_asset(
    tables.RECORD_GROUPS,
    code_version="2",
    preview=_PREVIEW,
    deps=[
        tables.HARVESTED_RECORDS,
        tables.EXPORTED_RECORDS,
        tables.REPOSITORY_RECORDS,
        tables.STAFF,
    ],
)
def record_groups(space: Workspace) -> Loaded:
    return steps.record_groups(space)


@table_asset(
    tables.PUBLICATIONS,
    code_version="2",
    preview=_PREVIEW,
    deps=[tables.RECORD_GROUPS, tables.STAFF],
)
def publications(space: Workspace) -> Loaded:
    return steps.publications(space)


@table_asset(
    tables.PUBLICATION_AUTHORS, code_version="2", preview=_PREVIEW, deps=[tables.PUBLICATIONS]
)
def publication_authors(space: Workspace) -> Loaded:
    return steps.publication_authors(space)


@table_asset(tables.REPOSITORY_COVERAGE, code_version="1", deps=[tables.PUBLICATIONS])
def repository_coverage(space: Workspace) -> Loaded:
    return steps.repository_coverage(space)


@dg.asset(
    deps=[tables.PUBLICATIONS.name, tables.REPOSITORY_COVERAGE.name],
    group_name="imports",
    io_manager_key="imports_io_manager",
    required_resource_keys={"imports"},
    backfill_policy=dg.BackfillPolicy.single_run(),
)
def review_package(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
    """The review spreadsheet, the Simple Archive Format zip and the CSV of missing fields."""
    with reporting_to(context.log):
        files = steps.review_package(context.resources.imports.builder.extras["space"])
    return dg.MaterializeResult(metadata={f.name: dg.MetadataValue.path(f) for f in files})


@dg.asset_check(asset=review_package, blocking=True, required_resource_keys={"imports"})
def complete(context: dg.AssetCheckExecutionContext) -> dg.AssetCheckResult:
    """Every source answered and every export was read. The run fails only after the rest is
    done."""
    missing = gaps.missing(context.resources.imports.builder.extras["space"])
    return dg.AssetCheckResult(
        passed=not missing, description="; ".join(missing) or "Nothing is missing"
    )
