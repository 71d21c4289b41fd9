"""The group `imports`, its job and its schedule; and a run of it in this process."""

from collections.abc import Collection, Sequence
from typing import Any

import dagster as dg

from oca_assets.core.settings import Settings
from oca_assets.defs.assets.imports import import_assets
from oca_assets.defs.errors import as_failure
from oca_assets.defs.imports.materialize import IO_MANAGER
from oca_assets.defs.imports.resource import ImportsIOManager, ImportsResource
from oca_assets.defs.instance import local_instance
from oca_assets.defs.partitions import tags_of_range
from oca_assets.defs.run import SILENT, error_of
from oca_assets.imports import months
from oca_assets.imports.config import load_config
from oca_assets.schema.imports import HARVESTED_RECORDS

# For the earlier months of the schedule. The month under way is asked for again every day.
_MAX_AGE_DAYS = 7


def imports_definitions(
    settings: Settings, is_demo: bool = False, leaving_out: Collection[str] = ()
) -> dg.Definitions:
    """imports.toml is not read yet, so that a mistake in it cannot take the indicators down."""
    assets = import_assets(settings)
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
        return dg.RunRequest(tags=tags_of_range(first, now), run_config=_ages(_MAX_AGE_DAYS))

    imports = ImportsResource.of(settings, is_demo)
    return dg.Definitions(
        assets,
        jobs=[job],
        schedules=[keep_imports_current],
        resources={"imports": imports, IO_MANAGER: ImportsIOManager(imports=imports)},
    )


def run_imports(
    settings: Settings,
    span: tuple[str, str] | None,
    again: bool = False,
    is_demo: bool = False,
    leaving_out: Collection[str] = (),
) -> list[str]:
    """Harvests the first to the last month of `span`, and prepares all. Returns the warnings."""
    tags, run_config = {}, dict(SILENT)
    if span:
        year = min(settings.imports_start_year, months.first_day(span[0]).year)
        settings = settings.model_copy(update={"imports_start_year": year})
        tags, run_config = tags_of_range(*span), run_config | _ages(0 if again else None)
    else:
        leaving_out = {*leaving_out, HARVESTED_RECORDS.name}
    job = imports_definitions(settings, is_demo, leaving_out).resolve_job_def("prepare_imports")
    with local_instance() as instance:
        result = job.execute_in_process(run_config, instance, tags=tags, raise_on_error=False)
    if not result.success:
        raise error_of(result.all_events)
    return _warnings(result.all_events)


def _ages(max_age_days: int | None) -> dict[str, Any]:
    return {"ops": {HARVESTED_RECORDS.name: {"config": {"max_age_days": max_age_days}}}}


def _warnings(events: Sequence[dg.DagsterEvent]) -> list[str]:
    evaluations = (event.event_specific_data for event in events)
    failed = [e for e in evaluations if isinstance(e, dg.AssetCheckEvaluation) and not e.passed]
    # The overall result of a range only repeats those of its months.
    by_month = {each.asset_key for each in failed if each.partition}
    return [
        f"{each.asset_key.path[-1]} {each.partition or ''}".strip() + f": {each.description}"
        for each in failed
        if each.partition or each.asset_key not in by_month
    ]
