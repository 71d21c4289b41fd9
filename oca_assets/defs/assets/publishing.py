"""The assets that show the results elsewhere: the report and the search index."""

import dagster as dg

from oca_assets.core.files import digest
from oca_assets.core.settings import Settings
from oca_assets.defs.errors import reporting_to
from oca_assets.defs.resources import HomeResource
from oca_assets.publishing.report.site import write_home_report
from oca_assets.schema.tables import tables_of
from oca_assets.storage.home import Home
from oca_assets.storage.results import open_results, selection_of

_VERSION = "results_version"


def publishing_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    indicators = [
        "metrics",
        "journal_scores",
        *(["entity_metrics"] if settings.observatory else []),
    ]
    partners = ["entity_collaborations"] if settings.observatory else []
    citations = ["journal_indicators", "journal_citation_flows"] if settings.citations else []
    policy = dg.BackfillPolicy.single_run()

    @dg.asset(
        deps=[*indicators, "coverage", *partners, *citations],
        group_name="publishing",
        backfill_policy=policy,
    )
    def report(context: dg.AssetExecutionContext, home: HomeResource) -> dg.MaterializeResult[None]:
        """A static site with rankings and a printable page for each journal, in the home."""
        with reporting_to(context.log):
            version = _results_version(home.settings)
            index = dg.MetadataValue.path(write_home_report(home.settings).absolute())
        return dg.MaterializeResult(metadata={"index": index, _VERSION: version})

    @dg.asset(deps=indicators, group_name="publishing", backfill_policy=policy)
    def search_index(
        context: dg.AssetExecutionContext, home: HomeResource
    ) -> dg.MaterializeResult[None]:
        """The indicators in OpenSearch or Elasticsearch, each index behind a stable alias."""
        with reporting_to(context.log):
            from oca_assets.publishing.search.publish import publish

            given, version = home.settings, _results_version(home.settings)
            with open_results(given.home, given, selection_of(given)) as results:
                return dg.MaterializeResult(metadata={**publish(results, given), _VERSION: version})

    return [report, search_index] if settings.search_url else [report]


def show_earlier_results(settings: Settings, instance: dg.DagsterInstance) -> bool:
    """Whether the tables have changed under the report or the index, as `oca run` changes them."""
    events = [instance.get_latest_materialization_event(a.key) for a in publishing_assets(settings)]
    return any(
        made.metadata.get(_VERSION) != dg.MetadataValue.text(_results_version(settings))
        for event in events
        if event and (made := event.asset_materialization)
    )


def _results_version(settings: Settings) -> str:
    tables, selection = Home.open(settings.home).manifest().tables(), selection_of(settings)
    shown = [s for t in tables_of(settings) for s in tables.of(t.name) if s.partition in selection]
    origins = sorted((stored.place, digest(sorted(stored.origin.items()))) for stored in shown)
    return digest(origins, settings.report_language)[:12]
