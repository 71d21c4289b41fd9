"""The assets that show the results elsewhere: the report and the search index."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from oca_assets.build.status import LAUNCH
from oca_assets.core.files import digest
from oca_assets.core.settings import Settings
from oca_assets.defs.errors import reporting_to
from oca_assets.defs.events import UP_TO_DATE, Context, evaluations, up_to_date_spec
from oca_assets.defs.resources import ALL_RESULTS, HomeResource
from oca_assets.schema.checks import Finding
from oca_assets.schema.tables import tables_of
from oca_assets.storage.home import Home
from oca_assets.storage.results import open_results, selection_of

_VERSION = "results_version"
_CURRENT = Finding(True, "Up to date")


def report(settings: Settings) -> dict[str, Any]:
    """A static site with rankings and a printable page for each journal, in the home."""
    from oca_assets.publishing.report.site import write_home_report

    return {"index": dg.MetadataValue.path(write_home_report(settings).absolute())}


def search_index(settings: Settings) -> dict[str, Any]:
    """The indicators in OpenSearch or Elasticsearch, each index behind a stable alias."""
    from oca_assets.publishing.search.publish import publish

    with open_results(settings.home, settings, selection_of(settings)) as results:
        return dict(publish(results, settings))


_WRITERS = {writer.__name__: writer for writer in (report, search_index)}
_INDICATORS = ("metrics", "journal_scores", "entity_metrics")
_READS = {
    "report": (
        *_INDICATORS,
        "coverage",
        "entity_collaborations",
        "journal_indicators",
        "journal_citation_flows",
    ),
    "search_index": _INDICATORS,
}


def shown_assets(settings: Settings) -> list[str]:
    return ["report", "search_index"] if settings.search_url else ["report"]


def publishing_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    tables = {table.name for table in tables_of(settings)}
    return [
        _asset(name, [t for t in _READS[name] if t in tables]) for name in shown_assets(settings)
    ]


def _asset(name: str, tables: list[str]) -> dg.AssetsDefinition:
    @dg.asset(
        name=name,
        description=_WRITERS[name].__doc__,
        deps=[*tables, ALL_RESULTS],
        group_name="publishing",
        backfill_policy=dg.BackfillPolicy.single_run(),
        check_specs=[up_to_date_spec(name)],
    )
    def asset(context: dg.AssetExecutionContext, home: HomeResource) -> Iterator[Any]:
        # In a launch that has `all_results`, that has just written it.
        written = home.is_in_refresh and _last_metadata(context.instance, name)
        is_written = written and shown_findings(home.settings, context.instance)[name].passed
        yield dg.MaterializeResult(
            metadata=written if written and is_written else _write(context, home.settings, name),
            check_results=[dg.AssetCheckResult(passed=True, description=_CURRENT.summary)],
        )

    return asset


def write_and_log(context: Context, settings: Settings, name: str) -> None:
    """For the last step of a refresh."""
    context.log_event(dg.AssetMaterialization(name, metadata=_write(context, settings, name)))
    for evaluation in evaluations(context.instance, name, None, {UP_TO_DATE: _CURRENT}):
        context.log_event(evaluation)


def shown_findings(settings: Settings, instance: dg.DagsterInstance) -> dict[str, Finding]:
    """Of those that have been written. The tables can change under them, as `oca run` changes
    them."""
    version = dg.MetadataValue.text(_results_version(settings))
    earlier = Finding(False, f"It shows other results than the home has. {LAUNCH}", is_warning=True)
    return {
        name: _CURRENT if shown.get(_VERSION) == version else earlier
        for name in shown_assets(settings)
        if (shown := _last_metadata(instance, name))
    }


def _write(context: Context, settings: Settings, name: str) -> dict[str, Any]:
    with reporting_to(context.log):
        return {_VERSION: _results_version(settings), **_WRITERS[name](settings)}


def _last_metadata(instance: dg.DagsterInstance, name: str) -> dict[str, Any]:
    event = instance.get_latest_materialization_event(dg.AssetKey(name))
    return dict(made.metadata) if event and (made := event.asset_materialization) else {}


def _results_version(settings: Settings) -> str:
    if not Home.exists(settings.home):
        return "none"
    tables, selection = Home.open(settings.home).manifest().tables(), selection_of(settings)
    shown = [s for t in tables_of(settings) for s in tables.of(t.name) if s.partition in selection]
    origins = sorted((stored.address, digest(sorted(stored.origin.items()))) for stored in shown)
    return digest(origins, settings.report_language)[:12]
