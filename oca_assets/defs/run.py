"""`oca run`: every asset for every year, through Dagster, in this process."""

import os

import dagster as dg
from filelock import Timeout

from oca_assets.core.errors import OcaError, first_line
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.defs.partitions import range_tags
from oca_assets.defs.project import build_assets, build_resources, recipes
from oca_assets.publishing.summary import Outcome
from oca_assets.sample.home import prepare_sample
from oca_assets.schema.columns import Table
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.preflight import check_sources_exist
from oca_assets.storage.home import Home

_SILENT = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def run_pipeline(settings: Settings, is_sample: bool = False) -> Outcome:
    if not is_sample:
        check_sources_exist(settings)
    outcome = Outcome(Home.open_or_create(settings.home, is_synthetic=is_sample))
    if is_sample:
        prepare_sample(outcome.home)
    lock = outcome.home.lock("run")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        log.info(f"Waiting for another run in {outcome.home.path}")
        lock.acquire()
    try:
        # With DAGSTER_HOME set, the run shows in the UI like any other.
        saved = os.environ.get("DAGSTER_HOME")
        with dg.DagsterInstance.get() if saved else dg.DagsterInstance.ephemeral() as instance:
            _run_stages(settings, is_sample, instance, outcome)
    finally:
        lock.release()
    return outcome


def _stages(settings: Settings) -> list[list[Table]]:
    """Each is a run, which starts only if the one before succeeded.

    The small inputs go first, so that a fault in one is found before hours of scanning, and no
    result is touched until every input has been read.
    """
    roots = [recipe.table for recipe in recipes(settings) if not recipe.upstream]
    others = [recipe.table for recipe in recipes(settings) if recipe.upstream]
    return [
        [table for table in roots if table is not OPENALEX_SCAN],
        [OPENALEX_SCAN],
        [table for table in others if table.partitioned_by != "level_year"],
        [table for table in others if table.partitioned_by == "level_year"],
    ]


def _run_stages(
    settings: Settings, is_sample: bool, instance: dg.DagsterInstance, outcome: Outcome
) -> None:
    assets, resources = build_assets(settings), build_resources(settings, is_sample)
    for tables in _stages(settings):
        kinds = {table.partitioned_by for table in tables}
        result = dg.materialize(
            assets,
            selection=[table.name for table in tables],
            resources=resources,
            instance=instance,
            tags=None if kinds == {"none"} else range_tags(settings, "level_year" in kinds),
            run_config=_SILENT,
            raise_on_error=False,
        )
        if not result.success:
            raise _error_of(result)
        for event in result.get_asset_materialization_events():
            rebuilt = bool(
                event.step_materialization_data.materialization.metadata["rebuilt"].value
            )
            outcome.rebuilt += rebuilt
            outcome.unchanged += not rebuilt
        partitioned = {asset.key for asset in assets if asset.partitions_def}
        outcome.warnings += [
            " ".join([*check.asset_key.path, check.partition or ""]).strip()
            + f": {check.description}"
            for check in result.get_asset_check_evaluations()
            if not check.passed and (check.partition or check.asset_key not in partitioned)
        ]


def _error_of(result: dg.ExecuteInProcessResult) -> Exception:
    errors = [
        error
        for event in result.all_events
        if (error := getattr(event.event_specific_data, "error", None))
    ]
    for error in errors:
        cause = error
        while cause and cause.cls_name != "Failure":
            cause = cause.cause
        if cause:
            return OcaError(first_line(cause.message).partition("Failure: ")[2])
    if any("Interrupt" in (error.cls_name or "") for error in errors):
        return OcaError(
            "Interrupted. Finished partitions are kept, and the next run goes on from them"
        )
    return RuntimeError("A step failed:\n" + "\n".join(error.to_string() for error in errors[:1]))
