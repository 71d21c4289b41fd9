"""A refresh: every table for every year, all or nothing.

A Dagster run takes only one partitioning, so a refresh is several runs, one after the other. Their
partitions wait unpublished until the last has succeeded.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from oca_assets.core.atomic import scratch_folder
from oca_assets.core.database import Database
from oca_assets.core.errors import OcaError, first_line
from oca_assets.core.settings import Settings
from oca_assets.defs import freshness
from oca_assets.defs.forecast import forecast
from oca_assets.defs.inputs import refuse_forgotten
from oca_assets.defs.instance import local_instance
from oca_assets.defs.origins import current_facts
from oca_assets.defs.partitions import partitions_of, range_tags
from oca_assets.defs.project import environment_settings, executor, resources, table_assets
from oca_assets.defs.resources import open_for_writing
from oca_assets.indicators.empty_run import why_no_indicators
from oca_assets.publishing.summary import Outcome
from oca_assets.schema.columns import Table
from oca_assets.schema.indicators import METRICS, PARTIAL_JOURNALS
from oca_assets.schema.observatory import ENTITY_METRICS
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.schema.tables import TABLES_BY_NAME, tables_of
from oca_assets.sources.preflight import check_sources_exist
from oca_assets.storage import commits
from oca_assets.storage.home import Home
from oca_assets.storage.method import method_changes
from oca_assets.storage.origins import name_facts
from oca_assets.storage.partitions import WHOLE, Partition, describe
from oca_assets.storage.queries import read

SILENT = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def run_pipeline(settings: Settings, is_sample: bool = False) -> Outcome:
    """In this process."""
    with local_instance() as instance:
        return refresh(settings.model_copy(update={"celery_broker": None}), is_sample, instance)


def refresh(settings: Settings, is_sample: bool, instance: dg.DagsterInstance) -> Outcome:
    if not is_sample:
        check_sources_exist(settings)
    if Home.exists(settings.home):
        home = Home.open_or_create(settings.home, is_sample)
        refuse_forgotten(home.manifest().tables(), settings)
    outcome = Outcome(open_for_writing(settings, is_sample))
    with outcome.home.alone():
        outcome.method_changes = method_changes(outcome.home.manifest().tables(), settings)
        if not is_sample:
            forecast(settings, outcome.home)
        assets = table_assets(settings)
        try:
            for tables in _runs(assets, settings):
                _run(settings, is_sample, instance, assets, tables, outcome)
            _publish(settings, outcome)
        except OcaError:
            # The steps that succeeded told Dagster that their tables are new. None of them is yet.
            for evaluation in _evaluations_after_failure(settings, instance):
                instance.report_runless_asset_event(evaluation)
            raise
    return outcome


def _evaluations_after_failure(
    settings: Settings, instance: dg.DagsterInstance
) -> list[dg.AssetCheckEvaluation]:
    if instance.is_ephemeral:
        return []
    return freshness.Status(settings, skip=(freshness.MONGODB,)).evaluations()


def _runs(assets: Sequence[dg.AssetsDefinition], settings: Settings) -> Iterator[list[Table]]:
    """The small inputs go first, so that a fault in one is found before hours of scanning."""
    waiting = {
        TABLES_BY_NAME[asset.key.path[-1]]: {key.path[-1] for key in asset.dependency_keys}
        for asset in assets
    }
    run = [table for table, needs in waiting.items() if not needs and table is not OPENALEX_SCAN]
    done: set[str] = set()
    while waiting:
        yield run
        done |= {table.name for table in run}
        waiting = {table: needs for table, needs in waiting.items() if table not in run}
        run = _next_run(waiting, done, settings)


def _next_run(waiting: dict[Table, set[str]], done: set[str], settings: Settings) -> list[Table]:
    """As many tables as can be built in one run."""
    keys = {table: tuple(partitions_of(table, settings)) for table in waiting}
    run: list[Table] = []
    while ready := [
        table
        for table, needs in waiting.items()
        if table not in run
        and needs <= done | {each.name for each in run}
        and len({keys[each] for each in (*run, table)} - {(WHOLE,)}) <= 1
    ]:
        run.append(ready[0])
    assert run or not waiting
    return run


def _job(
    settings: Settings, is_sample: bool, assets: Sequence[dg.AssetsDefinition], names: list[str]
) -> dg.JobDefinition:
    job = dg.define_asset_job("part_of_refresh", dg.AssetSelection.assets(*names))
    definitions = dg.Definitions(
        assets,
        jobs=[job],
        resources=resources(settings, is_sample, in_refresh=True),
        executor=executor(settings),
    )
    return definitions.resolve_job_def(job.name)


def job_for_worker(names: list[str], changes: dict[str, Any]) -> dg.JobDefinition:
    """A Celery worker builds the job again, from its own environment and what the run changes."""
    settings, is_sample = environment_settings()
    settings = Settings(**settings.model_dump() | changes)
    return _job(settings, is_sample, table_assets(settings), names)


def _run(
    settings: Settings,
    is_sample: bool,
    instance: dg.DagsterInstance,
    assets: Sequence[dg.AssetsDefinition],
    tables: list[Table],
    outcome: Outcome,
) -> None:
    names = [table.name for table in tables]
    tags = {tag: key for table in tables for tag, key in range_tags(table, settings).items()}
    given: dict[str, Any] = {"instance": instance, "tags": tags, "run_config": SILENT}
    if settings.celery_broker is None:
        job = _job(settings, is_sample, assets, names)
        events = job.execute_in_process(raise_on_error=False, **given).all_events
    else:
        usual = environment_settings()[0].model_dump(mode="json")
        changes = {n: v for n, v in settings.model_dump(mode="json").items() if v != usual[n]}
        remote = dg.build_reconstructable_job(
            __name__, "job_for_worker", reconstructable_kwargs={"names": names, "changes": changes}
        )
        with dg.execute_job(remote, **given) as result:
            events = result.all_events
    if not any(event.is_job_success for event in events):
        raise error_of(events)
    for event in events:
        found = event.event_specific_data
        if event.is_step_materialization:
            made = event.step_materialization_data.materialization
            rebuilt = bool(made.metadata["rebuilt"].value)
            if rebuilt and (year := Partition(made.partition or "").year):
                outcome.years_rebuilt.add(year)
            outcome.rebuilt += rebuilt
            outcome.unchanged += not rebuilt
        elif isinstance(found, dg.AssetCheckEvaluation) and not found.passed:
            name = found.asset_key.path[-1]
            # The overall result of a range only repeats those of its partitions.
            if found.partition or TABLES_BY_NAME[name].partitioned_by == "none":
                place = f"{name} {found.partition or ''}".strip()
                outcome.warnings.append(f"{place}: {found.description}")


def error_of(events: Sequence[dg.DagsterEvent]) -> Exception:
    errors = [
        error for event in events if (error := getattr(event.event_specific_data, "error", None))
    ]
    for error in errors:
        cause = error
        while cause and cause.cls_name != "Failure":
            cause = cause.cause
        if cause:
            return OcaError(first_line(cause.message).partition("Failure: ")[2])
    if any("Interrupt" in (error.cls_name or "") for error in errors):
        return OcaError("Interrupted. What is finished is kept, and the next run goes on from it")
    return RuntimeError("A step failed:\n" + "\n".join(error.to_string() for error in errors[:1]))


def _publish(settings: Settings, outcome: Outcome) -> None:
    home = outcome.home
    tables = home.manifest().tables(with_pending=True)
    wanted = {table.name: partitions_of(table, settings) for table in tables_of(settings)}
    current = current_facts(tables, settings)
    if overtaken := tables.outdated(wanted, current)[0]:
        raise OcaError(
            f"Another run replaced {describe(overtaken)} meanwhile. Nothing was published; "
            "run it again"
        )
    built = [s for name in wanted for s in tables.of(name) if s.partition in wanted[name]]
    with scratch_folder(home.path) as scratch:
        if not any(s.rows for s in built if s.table in (METRICS.name, ENTITY_METRICS.name)):
            db = Database.connect(settings, scratch / "spill")
            with db.connection:
                partial = read(db, home, [s for s in built if s.table == PARTIAL_JOURNALS.name])
                # The works of partial journals still have their scores, and a warning says why.
                if not db.count(partial.filter("works_count > 0")):
                    live = read(db, home, tables.of(OPENALEX_SCAN.name))
                    raise OcaError(why_no_indicators(db, live, settings))
        built.sort(key=lambda stored: stored.place)
        published = commits.publish(home, built, scratch, is_refresh=True).tables()
    # The code and settings of a group that is switched off are no reason to call it out of date.
    known = published.latest_facts() | current
    outdated, facts = published.outdated(published.partitions(), known)
    if outdated:
        outcome.warnings.insert(
            0,
            f"outside this run and out of date ({name_facts(facts)}): {describe(outdated)}",
        )
