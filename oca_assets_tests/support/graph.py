"""The citation graph's tables, without Dagster."""

from functools import cached_property

from oca_assets.citations import flows, graph
from oca_assets.citations.shard_files import Shards
from oca_assets.schema.citations import CITATION_LINKS, CITATION_NODES, JOURNAL_CITATION_FLOWS
from oca_assets.sources.openalex.scanned_files import ScannedFiles
from oca_assets.storage.queries import rows_in_shards
from oca_assets_tests.support.inputs import URL, work
from oca_assets_tests.support.method import Method


def citing(number, *cited_numbers, **more):
    return work(number, referenced_works=[f"{URL}W{n}" for n in cited_numbers], **more)


class Graph(Method):
    def __init__(self, db, works=(), dump=(), **settings):
        super().__init__(db, works, dump, citations=True, **settings)

    @property
    def shards(self):
        return Shards(self.db, self.folder / "shards", self.folder, "origin")

    @cached_property
    def scanned_files(self):
        assert self.scanned is not None  # it writes the list of dropped copies
        files = [self.folder / "cache" / name for name in self.scan.row_files]
        return ScannedFiles(self.folder / "dropped.parquet", files, self.cache)

    @cached_property
    def loaded_nodes(self):
        return graph.citation_nodes(
            self.shards, self.scanned_files, self.identities, self.links, self.settings
        )

    @cached_property
    def nodes(self):
        return self._in_shards(CITATION_NODES, self.loaded_nodes)

    @cached_property
    def loaded_links(self):
        versions = self.db.parquet(self.folder / "shards" / self.loaded_nodes.cache_files[-1])
        return graph.citation_links(
            self.shards, self.scanned_files, self.identities, self.nodes, versions, self.settings
        )

    @cached_property
    def citation_links(self):
        return self._in_shards(CITATION_LINKS, self.loaded_links)

    @cached_property
    def flows(self):
        rows = flows.journal_citation_flows(self.shards, self.citation_links)
        return self._table(JOURNAL_CITATION_FLOWS, rows)

    def _in_shards(self, table, loaded):
        files = [self.folder / "shards" / name for name in loaded.row_files]
        return self.db.connection.sql(rows_in_shards(table, files))
