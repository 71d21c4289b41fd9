"""The citation graph's measures of some outputs, without Dagster."""

from functools import cached_property, reduce

from oca_assets.citations.measures.indicators import journal_indicators
from oca_assets.citations.measures.patterns import citation_patterns
from oca_assets.citations.measures.scores import journal_graph_scores
from oca_assets.core.database import Relation, records
from oca_assets.schema import citation_measures as tables
from oca_assets_tests.support.citations_reference import Output, inputs
from oca_assets_tests.support.graph import Graph
from oca_assets_tests.support.inputs import URL

LEVELS = ("field", "topic")


def number(journal_id):
    return int(journal_id.removeprefix(f"{URL}S"))


def by_journal(rows, year):
    found = records(rows)
    keyed = {(number(row["journal_id"]), row[year]): row for row in found}
    assert len(keyed) == len(found)
    return keyed


class World:
    """Outputs of one work each."""

    def __init__(self):
        self.outputs = []

    def add(self, journal, year, *cited, **more):
        self.outputs.append(output := Output([len(self.outputs) + 1], year, journal, **more))
        output.cite(*cited)
        return output


class Measures(Graph):
    def __init__(self, db, outputs):
        super().__init__(db, *inputs(outputs), start_year=2018, end_year=2024)

    @cached_property
    def indicators(self):
        rows = journal_indicators(
            self.shards, self.nodes, self.citation_links, self.identities, self.periods
        )
        return self._table(tables.JOURNAL_INDICATORS, rows)

    def patterns(self, min_links=20):
        graph = (self.nodes, self.citation_links, self.identities)
        rows = citation_patterns(self.shards, *graph, min_links, self.periods)
        return self._table(tables.CITATION_PATTERNS, rows)

    @cached_property
    def journal_scores(self):
        return self.db.store(reduce(Relation.union, self.scores(*LEVELS, year=None).values()))

    @cached_property
    def graph_scores(self):
        given = (self.nodes, self.citation_links, self.merged, self.journal_scores)
        return {
            level: self._table(
                tables.JOURNAL_GRAPH_SCORES,
                journal_graph_scores(self.db, *given, self.settings.years, level, "release"),
            )
            for level in LEVELS
        }
