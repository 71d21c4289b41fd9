"""The assets that show the results elsewhere: the report and the search index."""

import dagster as dg

from oca_assets.core.settings import Settings
from oca_assets.defs.materialize import logging_to
from oca_assets.publishing.report.site import write_home_report
from oca_assets.storage.io_manager import as_failure
from oca_assets.storage.results import open_results, selection_of


def build_publishing_assets(settings: Settings) -> list[dg.AssetsDefinition]:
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
    def report(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        """A static site with rankings and a printable page for each journal, in the home."""
        with as_failure(), logging_to(context.op_execution_context):
            index = write_home_report(settings)
        return dg.MaterializeResult(metadata={"index": dg.MetadataValue.path(index.absolute())})

    @dg.asset(deps=indicators, group_name="publishing", backfill_policy=policy)
    def search_index(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        """The indicators in OpenSearch or Elasticsearch, each index behind a stable alias."""
        with as_failure(), logging_to(context.op_execution_context):
            from oca_assets.publishing.search.publish import publish

            with open_results(settings.home, settings, selection_of(settings)) as results:
                return dg.MaterializeResult(metadata=publish(results, settings))

    return [report, search_index] if settings.search_url else [report]
