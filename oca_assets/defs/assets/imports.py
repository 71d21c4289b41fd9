"""From the world's databases into the institution's repository. No asset writes to it.

The harvest is partitioned by month. What follows it looks at all months at once, since a work's
records reach the databases in different months.
"""

import dagster as dg
from pydantic import Field

from oca_assets.core.settings import Settings
from oca_assets.defs.errors import reporting_to
from oca_assets.defs.imports.materialize import GROUP, IO_MANAGER, materialize, options
from oca_assets.defs.imports.resource import ImportsResource
from oca_assets.defs.materialize import Events
from oca_assets.imports import steps
from oca_assets.schema import imports as tables

Context = dg.AssetExecutionContext


class KeptReplies(dg.Config):
    max_age_days: int | None = Field(
        None, ge=0, description="Ask again for replies that are older. 0 asks for all of them."
    )


def import_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    @dg.asset(**options(tables.HARVESTED_RECORDS, settings))
    def harvested_records(
        context: Context, imports: ImportsResource, config: KeptReplies
    ) -> Events:
        yield from materialize(
            context,
            imports,
            lambda space, month: steps.harvested_records(space, month, config.max_age_days),
        )

    @dg.asset(**options(tables.EXPORTED_RECORDS, settings))
    def exported_records(context: Context, imports: ImportsResource) -> Events:
        yield from materialize(context, imports, lambda space, _: steps.exported_records(space))

    @dg.asset(**options(tables.REPOSITORY_RECORDS, settings))
    def repository_records(context: Context, imports: ImportsResource) -> Events:
        yield from materialize(context, imports, lambda space, _: steps.repository_records(space))

    @dg.asset(**options(tables.STAFF, settings))
    def staff(context: Context, imports: ImportsResource) -> Events:
        yield from materialize(context, imports, lambda space, _: steps.staff(space))

    @dg.asset(
        deps=[harvested_records, exported_records, repository_records],
        **options(tables.RECORD_GROUPS, settings),
    )
    def record_groups(context: Context, imports: ImportsResource) -> Events:
        yield from materialize(context, imports, lambda space, _: steps.record_groups(space))

    @dg.asset(deps=[record_groups, staff], **options(tables.PUBLICATIONS, settings))
    def publications(context: Context, imports: ImportsResource) -> Events:
        yield from materialize(context, imports, lambda space, _: steps.publications(space))

    @dg.asset(deps=[publications], **options(tables.PUBLICATION_AUTHORS, settings))
    def publication_authors(context: Context, imports: ImportsResource) -> Events:
        yield from materialize(context, imports, lambda space, _: steps.publication_authors(space))

    @dg.asset(
        deps=[publications],
        group_name=GROUP,
        io_manager_key=IO_MANAGER,
        backfill_policy=dg.BackfillPolicy.single_run(),
    )
    def review_package(context: Context, imports: ImportsResource) -> dg.MaterializeResult[None]:
        """The review spreadsheet, the Simple Archive Format zip and the CSV of missing fields."""
        with reporting_to(context.log), imports.opened() as space:
            files = steps.review_package(space)
        return dg.MaterializeResult(metadata={f.name: dg.MetadataValue.path(f) for f in files})

    return [
        harvested_records,
        exported_records,
        repository_records,
        staff,
        record_groups,
        publications,
        publication_authors,
        review_package,
    ]
