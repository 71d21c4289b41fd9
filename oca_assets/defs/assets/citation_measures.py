"""What the citation graph says of each journal. These exist only when the graph is switched on."""

import dagster as dg

from oca_assets.citations.measures import checks, indicators, patterns, scores
from oca_assets.citations.measures.recent_links import last_citing_year
from oca_assets.core.database import Relation
from oca_assets.core.settings import Level, Settings
from oca_assets.defs.assets.citations import GROUP, shards_for
from oca_assets.defs.materialize import Events, materialize
from oca_assets.defs.options import options
from oca_assets.defs.partition_files import Batch
from oca_assets.defs.resources import HomeResource
from oca_assets.indicators.cohorts import cohort_rows
from oca_assets.schema import citation_measures as tables

Context = dg.AssetExecutionContext


def measure_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    @dg.asset(
        **options(
            tables.JOURNAL_INDICATORS,
            settings,
            GROUP,
            checks={
                "conservation": "In each year the journals' numerators add up to the links.",
                "normalisation": "The network's shares sum to 100, and its mean influence is 1.",
            },
        )
    )
    def journal_indicators(
        context: Context,
        home: HomeResource,
        citation_nodes: Relation,
        citation_links: Relation,
        journal_identities: Relation,
    ) -> Events:
        with shards_for(context, home) as shards:
            yield from materialize(
                context,
                home,
                lambda _: indicators.journal_indicators(
                    shards, citation_nodes, citation_links, journal_identities, home.periods
                ),
                checks={
                    "conservation": lambda it: checks.check_indicator_totals(
                        it.db,
                        it.rows,
                        citation_links,
                        last_citing_year(it.db, citation_nodes, it.periods),
                    ),
                    "normalisation": lambda it: checks.check_indicator_normalisation(
                        it.db, it.rows
                    ),
                },
                preview=("journal_title", "citing_year", "impact_2y", "impact_5y", "h5_index"),
            )

    @dg.asset(
        **options(
            tables.JOURNAL_GRAPH_SCORES,
            settings,
            GROUP,
            checks={
                "conservation": "Each journal has the rows that it has in `journal_scores`.",
                "normalisation": "Both mean scores are 1.",
            },
        )
    )
    def journal_graph_scores(
        context: Context,
        home: HomeResource,
        citation_nodes: Relation,
        citation_links: Relation,
        merged_data: Relation,
        journal_scores: Relation,
    ) -> Events:
        def rows(batch: Batch) -> dict[Level, Relation]:
            return scores.journal_graph_scores(
                batch.db,
                citation_nodes,
                citation_links,
                merged_data,
                batch.of(journal_scores),
                batch.years,
                batch.levels,
                "release" if home.current.get("is_whole_release") else "input",
            )

        yield from materialize(
            context,
            home,
            rows,
            checks={
                "conservation": lambda it: checks.check_score_totals(
                    it.db, it.rows, it.in_year(journal_scores), it.level
                ),
                "normalisation": lambda it: checks.check_score_means(
                    it.db, it.rows, cohort_rows(it.db, it.in_year(merged_data), it.level)
                ),
            },
            preview=("journal_title", "mncs_distinct", "mncs_without_self"),
        )

    @dg.asset(
        **options(
            tables.CITATION_PATTERNS,
            settings,
            GROUP,
            checks={"conservation": "Each pattern's links are those of `journal_citation_flows`."},
        )
    )
    def citation_patterns(
        context: Context,
        home: HomeResource,
        citation_nodes: Relation,
        citation_links: Relation,
        journal_identities: Relation,
        journal_citation_flows: Relation,
    ) -> Events:
        with shards_for(context, home) as shards:
            yield from materialize(
                context,
                home,
                lambda _: patterns.citation_patterns(
                    shards,
                    citation_nodes,
                    citation_links,
                    journal_identities,
                    home.settings.pattern_min_links,
                    home.periods,
                ),
                checks={
                    "conservation": lambda it: checks.check_pattern_links(
                        it.db, it.rows, journal_citation_flows
                    )
                },
            )

    return [journal_indicators, journal_graph_scores, citation_patterns]
