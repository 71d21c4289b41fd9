"""The one action that refreshes everything, and the sensors that notice when it is needed."""

import json
import time
from typing import Any

import dagster as dg
from pydantic import Field

from oca_assets.core.errors import OcaError
from oca_assets.core.files import digest
from oca_assets.core.settings import SOURCES, Settings
from oca_assets.defs.assets.publishing import publishing_assets, show_earlier_results
from oca_assets.defs.errors import as_failure
from oca_assets.defs.freshness import MONGODB, S3, Status
from oca_assets.defs.project import resources
from oca_assets.defs.resources import HomeResource
from oca_assets.defs.run import refresh
from oca_assets.publishing.summary import summarise

_INPUTS = dg.AssetSpec(
    "inputs",
    description="The snapshot, the other inputs and the settings, as `watch_inputs` sees them.",
    group_name="refresh",
)
_REFRESH = "refresh"
_FIRST_WAIT_SECONDS = 600
_LONGEST_WAIT_SECONDS = 86_400


def automation(settings: Settings, is_sample: bool) -> dg.Definitions:
    class Years(dg.Config):
        start_year: int = Field(settings.start_year, description="The first year to refresh.")
        end_year: int = Field(settings.end_year, description="The last year to refresh.")

    @dg.asset(deps=[_INPUTS], group_name="refresh", backfill_policy=dg.BackfillPolicy.single_run())
    def all_results(
        context: dg.AssetExecutionContext, config: Years, home: HomeResource
    ) -> dg.MaterializeResult[None]:
        """Every table, the report and the search index. Materializing it is a refresh: it builds
        whatever is out of date, and publishes all of it or nothing."""
        with as_failure():
            if config.start_year > config.end_year:
                raise OcaError(f"the start year {config.start_year} is after the end year")
            chosen = home.settings.model_copy(update=config.model_dump())
            if context.job_name != _REFRESH:
                # On a cluster this step then holds a worker, and must not wait for another.
                chosen = chosen.model_copy(update={"celery_broker": None})
            outcome = refresh(chosen, is_sample, context.instance)
            summary = summarise(outcome, chosen).strip()
        context.log.info(summary)
        given = home.settings
        if set(given.years) <= set(chosen.years) or not Status(given).needs_refresh:
            dg.materialize(
                publishing_assets(given),
                resources=resources(given, is_sample),
                instance=context.instance,
            )
        else:
            context.log.warning("The report and the index wait until every year is up to date")
        return dg.MaterializeResult(metadata={"built": outcome.rebuilt, "summary": summary})

    job = dg.define_asset_job(
        _REFRESH,
        [all_results],
        description="Builds whatever is out of date, and publishes all of it or nothing.",
        executor_def=dg.in_process_executor,  # it only starts other runs, which may use a cluster
    )

    @dg.sensor(
        default_status=dg.DefaultSensorStatus.RUNNING,
        minimum_interval_seconds=900 if _reads_from(settings, S3) else 30,
    )
    def watch_inputs(context: dg.SensorEvaluationContext) -> dg.SensorResult | dg.SkipReason:
        """Shows on each asset whether it is out of date. It builds nothing."""
        status = Status(settings, skip=(MONGODB,))
        # A run reports on its own assets, so all is said again after each.
        runs = [(run.run_id, run.status.value) for run in context.instance.get_runs(limit=1)]
        is_due = status.needs_refresh or show_earlier_results(settings, context.instance)
        state = digest(status.findings, is_due, runs)
        if state == context.cursor or not status.findings:
            return dg.SkipReason("Nothing has changed")
        # A new version of `inputs` is what makes Dagster offer `all_results` as unsynced.
        version = {"dagster/data_version": state}
        events: list[Any] = [
            *status.evaluations(),
            dg.AssetMaterialization(_INPUTS.key, tags=version),
        ]
        if not is_due:  # whatever brought it up to date, such as `oca run`
            provenance = {
                "dagster/code_version": "1",
                "dagster/input_data_version/inputs": state,
                "dagster/input_event_pointer/inputs": "NULL",
            }
            events.append(
                dg.AssetMaterialization(
                    all_results.key, "Every table is up to date", tags=version | provenance
                )
            )
        return dg.SensorResult(asset_events=events, cursor=state)

    @dg.sensor(
        job=job,
        default_status=dg.DefaultSensorStatus.STOPPED,
        minimum_interval_seconds=3600 if _reads_from(settings, MONGODB, S3) else 120,
    )
    def refresh_on_new_inputs(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Launches `refresh` when anything is out of date, and again if that fails."""
        last = context.instance.get_run_records(dg.RunsFilter(job_name=job.name), limit=1)
        if last and not last[0].dagster_run.is_finished:
            return dg.SkipReason("A refresh is under way")
        status = Status(settings)
        if status.error and not is_sample:
            return dg.SkipReason(str(status.error))
        # The tables can be published although the report or the index then failed.
        has_failed = bool(last) and not last[0].dagster_run.is_success
        is_due = status.needs_refresh or show_earlier_results(settings, context.instance)
        if not (is_due or has_failed):
            return dg.SkipReason("Every table is up to date")

        inputs, before = digest(status.facts), json.loads(context.cursor or "{}")
        failures = before["tries"] if has_failed and before.get("inputs") == inputs else 0
        if failures > 1:  # the first may have been an accident
            wait = min(_FIRST_WAIT_SECONDS * 2 ** (failures - 2), _LONGEST_WAIT_SECONDS)
            if (left := (last[0].end_time or 0) + wait - time.time()) > 0:
                return dg.SkipReason(
                    f"The refresh failed {failures} times on these inputs, last in run "
                    f"{last[0].dagster_run.run_id[:8]}. The next try is in {left / 60:.0f} minutes,"
                    " or when an input changes"
                )
        context.update_cursor(json.dumps({"inputs": inputs, "tries": failures + 1}))
        return dg.RunRequest(job_name=job.name)

    return dg.Definitions(
        assets=[_INPUTS, all_results], jobs=[job], sensors=[watch_inputs, refresh_on_new_inputs]
    )


def _reads_from(settings: Settings, *places: str) -> bool:
    return any(str(getattr(settings, name)).startswith(places) for name in SOURCES)
