"""What the citation graph says of each journal. These exist only when the graph is switched on."""

from oca_assets.build.batch import Batch
from oca_assets.citations.measures import checks, indicators, patterns, scores
from oca_assets.citations.shard_files import Shards
from oca_assets.core.database import Relation
from oca_assets.core.settings import Level
from oca_assets.defs.table_asset import table_asset
from oca_assets.indicators.cohorts import reference_set
from oca_assets.schema import citation_measures as tables
from oca_assets.schema.columns import Periods


@table_asset(
    tables.JOURNAL_INDICATORS,
    code_version="1",
    checks={
        "conservation": checks.check_indicator_totals,
        "normalisation": checks.check_indicator_normalisation,
    },
    preview=("journal_title", "citing_year", "impact_2y", "impact_5y", "h5_index"),
)
def journal_indicators(
    shards: Shards,
    citation_nodes: Relation,
    citation_links: Relation,
    journal_identities: Relation,
    periods: Periods,
) -> Relation:
    graph = citation_nodes, citation_links, journal_identities
    return indicators.journal_indicators(shards, *graph, periods)


@table_asset(
    tables.JOURNAL_GRAPH_SCORES,
    code_version="2",
    checks={"conservation": checks.check_score_totals, "normalisation": checks.check_score_means},
    preview=("journal_title", "mncs_distinct", "mncs_without_self"),
)
def journal_graph_scores(
    batch: Batch,
    level: Level,
    citation_nodes: Relation,
    citation_links: Relation,
    merged_data: Relation,
    journal_scores: Relation,
) -> Relation:
    upstream = citation_nodes, citation_links, merged_data, journal_scores
    # The links are counted among the works at hand, whatever the other scores are measured by.
    kind = reference_set({"is_whole_release": batch.origin["is_whole_release"]})
    return scores.journal_graph_scores(
        batch.db, *upstream, batch.years, level, kind, batch.settings.observatory
    )


@table_asset(
    tables.CITATION_PATTERNS, code_version="1", checks={"conservation": checks.check_pattern_links}
)
def citation_patterns(
    batch: Batch,
    shards: Shards,
    citation_nodes: Relation,
    citation_links: Relation,
    journal_identities: Relation,
) -> Relation:
    graph = citation_nodes, citation_links, journal_identities
    return patterns.citation_patterns(
        shards, *graph, batch.settings.pattern_min_links, batch.periods
    )
