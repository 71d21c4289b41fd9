"""The assets that show the results elsewhere: the report and the search index."""

import dagster as dg

from oca_assets.core.settings import Settings
from oca_assets.defs.errors import reporting_to
from oca_assets.defs.resources import HomeResource
from oca_assets.publishing.report.site import write_home_report
from oca_assets.storage.results import open_results, selection_of


def publishing_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    indicators = [
        "metrics",
        "journal_scores",
        *(["entity_metrics"] if settings.observatory else []),
    ]
    partners = ["entity_collaborations"] if settings.observatory else []
    policy = dg.BackfillPolicy.single_run()

    @dg.asset(
        deps=[*indicators, "coverage", *partners], group_name="publishing", backfill_policy=policy
    )
    def report(context: dg.AssetExecutionContext, home: HomeResource) -> dg.MaterializeResult[None]:
        """A static site with rankings and a printable page for each journal, in the home."""
        with reporting_to(context.log):
            index = write_home_report(home.settings)
        return dg.MaterializeResult(metadata={"index": dg.MetadataValue.path(index.absolute())})

    @dg.asset(deps=indicators, group_name="publishing", backfill_policy=policy)
    def search_index(
        context: dg.AssetExecutionContext, home: HomeResource
    ) -> dg.MaterializeResult[None]:
        """The indicators in OpenSearch or Elasticsearch, each index behind a stable alias."""
        with reporting_to(context.log):
            from oca_assets.publishing.search.publish import publish

            given = home.settings
            with open_results(given.home, given, selection_of(given)) as results:
                return dg.MaterializeResult(metadata=publish(results, given))

    return [report, search_index] if settings.search_url else [report]
