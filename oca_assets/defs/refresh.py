"""A refresh, as the steps of one run: begin, a step for each table, publish, and show.

These steps tell Dagster of a table only once it is published. So a refresh that fails or is
terminated leaves every partition as it was, in the home and in the UI.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg
from pydantic import Field

from oca_assets.build import refresh
from oca_assets.build.audit import Audit
from oca_assets.build.outcome import Outcome
from oca_assets.build.recipes import partitions_of
from oca_assets.build.status import Status
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.defs import events
from oca_assets.defs.assets import scan
from oca_assets.defs.assets.publishing import shown_assets, write_and_log
from oca_assets.defs.errors import as_failure, reporting_to
from oca_assets.defs.project import recipes_of
from oca_assets.defs.resources import ALL_RESULTS, HomeResource
from oca_assets.defs.table_asset import checked
from oca_assets.publishing.summary import summarise
from oca_assets.schema.sources import OPENALEX_SCAN

Context = dg.OpExecutionContext

REFRESH = "refresh"
_PASSED_ON = dg.Out(dg.Any, io_manager_key=scan.BETWEEN_STEPS)


class Years(dg.Config):
    start_year: int | None = Field(None, description="The first year to refresh.")
    end_year: int | None = Field(None, description="The last year to refresh.")


@dg.op(ins={"after": dg.In(dg.Nothing)}, out=_PASSED_ON)
def begin(context: Context, config: Years, home: HomeResource) -> Any:
    """Look at every input and at the disk, before anything is changed."""
    years = config.model_dump(exclude_none=True)
    settings = home.settings.model_copy(update=years)
    with reporting_to(context.log):
        if not settings.years:
            raise OcaError(f"the start year {settings.start_year} is after the end year")
        if not home.is_sample:
            home.inputs.try_all()
        home.wait_for_other_refreshes()
        home.builder.is_staged = True
        refresh.begin(home.builder, settings)
    return years


@dg.op(ins={"after": dg.In(dg.Nothing)}, out=_PASSED_ON)
def build_table(context: Context, home: HomeResource, years: Any) -> Any:
    """Build and check those partitions that are out of date, and keep them unpublished."""
    home.builder.is_staged, recipe = True, home.builder.recipes[context.op.name]
    partitions = partitions_of(recipe.table, home.settings.model_copy(update=years))
    audits = checked(context, home, recipe, partitions)
    with as_failure():  # which also drops what an earlier attempt left in their stead
        home.builder.commit([audit.stored for audit in audits])
    return audits


@dg.op(out=_PASSED_ON)
def publish(context: Context, home: HomeResource, years: Any, built: list[Any]) -> Any:
    """Publish all the tables at once."""
    builder = home.builder
    builder.is_staged = True
    audits: dict[str, list[Audit]] = {each[0].stored.table: each for each in built}
    in_order = [audit for name in builder.recipes for audit in audits[name]]
    with reporting_to(context.log):
        outcome = refresh.publish(builder, home.settings.model_copy(update=years), in_order)
    for name, recipe in () if context.instance.is_ephemeral else builder.recipes.items():
        events.log_published(context, builder, recipe.table, audits[name])
    return outcome


def steps(settings: Settings, after: Sequence[Any] = ()) -> tuple[Any, Any]:
    """The years and the outcome, inside a graph."""
    years = begin(list(after)) if after else begin()
    built: dict[str, Any] = {}
    for number, (name, recipe) in enumerate(recipes_of(settings).items()):
        before = [built[table.name] for table in recipe.upstream(settings)]
        if recipe.table is OPENALEX_SCAN:
            before = [scan.read_files([years, *built.values()])]
        step = build_table.alias(name).tag({"dagster/priority": str(-number)})
        built[name] = step(years=years, **{"after": before} if before else {})
    return years, publish(years, list(built.values()))


def all_results(settings: Settings, inputs: dg.AssetKey) -> dg.AssetsDefinition:
    recipes, spec = recipes_of(settings), events.up_to_date_spec(ALL_RESULTS)
    last = recipes.keys() - {
        t.name for recipe in recipes.values() for t in recipe.upstream(settings)
    }
    outputs = {"result": dg.Out(dg.Nothing), spec.get_python_identifier(): dg.Out(dg.Nothing)}

    @dg.op(out=outputs, code_version="1")
    def show(context: Context, home: HomeResource, years: Any, outcome: Any) -> Iterator[Any]:
        """Write the report and the search index."""
        assert isinstance(outcome, Outcome)
        with reporting_to(context.log):
            summary = summarise(outcome, home.settings.model_copy(update=years)).strip()
        context.log.info(summary)
        is_whole = not (years and Status(recipes, home.inputs).needs_refresh)
        for name in shown_assets(home.settings) if is_whole else ():
            write_and_log(context, home.settings, name)
        yield dg.Output(None, metadata={"built": outcome.rebuilt, "summary": summary})
        waits = "The report and the index wait until every year is up to date"
        yield dg.AssetCheckResult(
            passed=is_whole,
            description="Up to date" if is_whole else waits,
            severity=dg.AssetCheckSeverity.WARN,
        )

    @dg.graph_asset(
        name=ALL_RESULTS,
        description="Every table, the report and the search index. It builds whatever is out of "
        "date, and publishes all of it or nothing. Tables that are launched with it wait for it.",
        ins={
            name: dg.AssetIn(name, dagster_type=dg.Nothing)
            for name in (*inputs.path, *sorted(last))
        },
        config=dg.config_mapping(config_schema=Years.to_fields_dict())(
            lambda years: {"begin": {"config": years}}
        ),
        group_name=REFRESH,
        backfill_policy=dg.BackfillPolicy.single_run(),
        check_specs=[spec],
    )
    def asset(**upstream: Any) -> dict[str, Any]:
        return dict(zip(outputs, show(*steps(settings, list(upstream.values()))), strict=True))

    return asset
