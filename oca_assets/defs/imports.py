"""Imports in Dagster: the group, its job and its schedule. It is loaded only if they are on."""

from collections.abc import Collection, Sequence
from typing import Any

import dagster as dg
import pyarrow as pa

from oca_assets.build.builder import Builder
from oca_assets.core.settings import Settings
from oca_assets.defs.assets.imports import complete, review_package
from oca_assets.defs.errors import as_failure
from oca_assets.defs.io_manager import HomeIOManager
from oca_assets.defs.project import assets_in
from oca_assets.defs.resources import HomeResource
from oca_assets.defs.run import run_job
from oca_assets.imports import months
from oca_assets.imports.config import load_config
from oca_assets.imports.workspace import FOLDER, open_workspace
from oca_assets.schema.imports import HARVESTED_RECORDS, IMPORT_TABLES_BY_NAME
from oca_assets.storage.home import CATALOG
from oca_assets.storage.partitions import Partition

# For the earlier months of the schedule. The month under way is asked for again every day.
_MAX_AGE_DAYS = 7
_COMPLETE = "complete"


class ImportsHome(HomeResource):
    """The folder `imports/` in the home, and imports.toml as it is when a run starts."""

    def load(self, table: str, partitions: Sequence[Partition]) -> pa.Table:
        """Those of the months that have been harvested."""
        rows = self.builder.extras["space"].rows(IMPORT_TABLES_BY_NAME[table])
        if table == HARVESTED_RECORDS.name:
            rows = rows.filter(f"month IN {[partition.key for partition in partitions]}")
        return rows.to_arrow_table()

    def _open(self) -> Builder:
        space = self._closing.enter_context(open_workspace(self.settings, self.is_sample))
        return Builder({}, self.inputs, space.writer, extras={"space": space})


def imports_definitions(
    settings: Settings, is_demo: bool = False, leaving_out: Collection[str] = ()
) -> dg.Definitions:
    """imports.toml is not read yet, so that a mistake in it cannot take the indicators down."""
    assets = [asset.definition(settings, "imports", None) for asset in assets_in("imports")]
    assets.append(review_package)
    job = dg.define_asset_job(
        "prepare_imports",
        [asset for asset in assets if asset.key.path[-1] not in leaving_out],
        description="Harvests some months, and prepares everything for review. It never deposits.",
    )

    @dg.schedule(job=job, cron_schedule="0 4 * * *", execution_timezone="UTC")
    def keep_imports_current(context: dg.ScheduleEvaluationContext) -> dg.RunRequest:
        """Harvests the latest months again, since databases index late."""
        assert settings.imports
        with as_failure():
            count = load_config(settings.imports).schedule.months
        now = context.scheduled_execution_time.strftime(months.FORMAT)
        first = max(months.shifted(now, 1 - count), f"{settings.imports_start_year}-01")
        return dg.RunRequest(
            tags=_tags_of_range(first, now), run_config={"ops": _ages(_MAX_AGE_DAYS)}
        )

    home = ImportsHome.of(settings, is_demo)
    io_manager = HomeIOManager(database=str(settings.home / FOLDER / CATALOG), home=home)
    return dg.Definitions(
        assets,
        asset_checks=[] if _COMPLETE in leaving_out else [complete],
        jobs=[job],
        schedules=[keep_imports_current],
        resources={"imports": home, "imports_io_manager": io_manager},
    )


def prepare(
    settings: Settings,
    span: tuple[str, str] | None,
    again: bool = False,
    is_demo: bool = False,
    leaving_out: Collection[str] = (),
) -> None:
    """Harvests the first to the last month of `span`, and prepares all.

    It is for the caller to say what is missing, after it has said what was done.
    """
    tags, ops, leaving_out = {}, {}, {*leaving_out, _COMPLETE}
    if span:
        year = min(settings.imports_start_year, months.first_day(span[0]).year)
        settings = settings.model_copy(update={"imports_start_year": year})
        tags, ops = _tags_of_range(*span), _ages(0 if again else None)
    else:
        leaving_out = {*leaving_out, HARVESTED_RECORDS.name}
    job = imports_definitions(settings, is_demo, leaving_out).resolve_job_def("prepare_imports")
    run_job(job, ops, tags=tags)


def _ages(max_age_days: int | None) -> dict[str, Any]:
    return {HARVESTED_RECORDS.name: {"config": {"max_age_days": max_age_days}}}


def _tags_of_range(first: str, last: str) -> dict[str, str]:
    return {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last}
