"""The job that refreshes everything, and the sensors that notice when it is needed."""

import json
import time
from collections.abc import Mapping

import dagster as dg

from oca_assets.build.status import LAUNCH, MONGODB, S3, Status, settings_at
from oca_assets.core.files import digest
from oca_assets.core.settings import Settings
from oca_assets.defs.assets.publishing import shown_findings
from oca_assets.defs.events import UP_TO_DATE, evaluations
from oca_assets.defs.project import recipes_of
from oca_assets.defs.refresh import REFRESH, all_results
from oca_assets.defs.resources import ALL_RESULTS
from oca_assets.schema.checks import Finding
from oca_assets.sources.inputs import Inputs
from oca_assets.storage.partitions import WHOLE, Partition

_INPUTS = dg.AssetKey("watched_inputs")
_FIRST_WAIT_SECONDS = 600
_LONGEST_WAIT_SECONDS = 86_400


def automation(settings: Settings, is_sample: bool) -> dg.Definitions:
    recipes = recipes_of(settings)

    def look(instance: dg.DagsterInstance) -> tuple[dict[str, Finding], str | None]:
        """The check `up_to_date` of each asset that has been built, and a version of the inputs if
        a refresh is due. A new version is what makes Dagster offer `all_results` as unsynced."""
        status = Status(recipes, Inputs(settings), skip=[MONGODB])
        findings = shown_findings(settings, instance)
        for name in recipes:
            known = _materialized(instance, name)
            if known or status.tables.of(name):
                findings[name] = status.of(name, known)
        is_due = status.needs_refresh or not _all_pass(findings)
        if _materialized(instance, ALL_RESULTS):
            summary = f"A table, the report or the index is out of date. {LAUNCH}"
            findings[ALL_RESULTS] = Finding(not is_due, summary if is_due else "Up to date", True)
        return findings, digest(findings, status.facts, _last_run(instance)) if is_due else None

    @dg.observable_source_asset(key=_INPUTS, group_name=REFRESH)
    def watched_inputs(context: dg.OpExecutionContext) -> dg.DataVersion:
        """The snapshot, the other inputs and the settings, as `watch_inputs` last saw them."""
        seen = context.instance.fetch_observations(_INPUTS, limit=1).records
        last = [r.asset_observation.data_version for r in seen if r.asset_observation]
        return dg.DataVersion(look(context.instance)[1] or (last and last[0]) or "unchanged")

    @dg.sensor(
        default_status=dg.DefaultSensorStatus.RUNNING,
        minimum_interval_seconds=900 if settings_at(settings, S3) else 30,
    )
    def watch_inputs(context: dg.SensorEvaluationContext) -> dg.SensorResult | dg.SkipReason:
        """Shows on each asset whether it is out of date. It builds nothing."""
        instance = context.instance
        findings, version = look(instance)
        # A run reports on its own assets, so all is said again after each.
        state = digest(findings, version, _last_run(instance))
        if state == context.cursor or not findings:
            return dg.SkipReason("Nothing has changed")
        said = [
            e for n, f in findings.items() for e in evaluations(instance, n, None, {UP_TO_DATE: f})
        ]
        if version:
            said.append(dg.AssetObservation(_INPUTS, tags={"dagster/data_version": version}))
        return dg.SensorResult(asset_events=said, cursor=state)

    job = dg.define_asset_job(
        REFRESH,
        [ALL_RESULTS],
        description="Builds whatever is out of date, and publishes all of it or nothing.",
    )

    @dg.sensor(
        job=job,
        default_status=dg.DefaultSensorStatus.STOPPED,
        minimum_interval_seconds=3600 if settings_at(settings, MONGODB, S3) else 120,
    )
    def refresh_on_new_inputs(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Launches `refresh` when anything is out of date, and again if that fails."""
        last = context.instance.get_run_records(dg.RunsFilter(job_name=job.name), limit=1)
        if last and not last[0].dagster_run.is_finished:
            return dg.SkipReason("A refresh is under way")
        status = Status(recipes, Inputs(settings))
        if status.error and not is_sample:
            return dg.SkipReason(str(status.error))
        # The tables can be published although the report or the index then failed.
        has_failed = bool(last) and not last[0].dagster_run.is_success
        is_due = status.needs_refresh or not _all_pass(shown_findings(settings, context.instance))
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
        assets=[watched_inputs, all_results(settings, _INPUTS)],
        jobs=[job],
        sensors=[watch_inputs, refresh_on_new_inputs],
    )


def _materialized(instance: dg.DagsterInstance, asset: str) -> list[Partition]:
    """The partitions that the UI shows as built."""
    key = dg.AssetKey(asset)
    if instance.get_latest_materialization_event(key) is None:
        return []
    return [Partition(each) for each in instance.get_materialized_partitions(key)] or [WHOLE]


def _last_run(instance: dg.DagsterInstance) -> list[tuple[str, bool]]:
    return [(run.run_id, run.is_finished) for run in instance.get_runs(limit=1)]


def _all_pass(findings: Mapping[str, Finding]) -> bool:
    return all(finding.passed for finding in findings.values())
