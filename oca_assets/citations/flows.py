"""The links, summed by journal and year at both ends."""

from oca_assets.citations.shard_files import Shards, ranges_of
from oca_assets.core.database import Relation
from oca_assets.core.shards import in_buckets
from oca_assets.schema.citations import BUCKETS


def journal_citation_flows(shards: Shards, links: Relation) -> Relation:
    """Few links have all four in common, so the sums too are made a shard at a time."""
    db = shards.db
    by_journal = shards.regroup(
        "links_by_journal",
        links,
        lambda some: db.query("citations/links_by_journal.sql", links=some, buckets=BUCKETS),
    )
    files = shards.build(
        "flows",
        ranges_of(db, db.count(by_journal)),
        lambda buckets: db.query("citations/flows.sql", links=in_buckets(by_journal, buckets)),
    )
    return db.parquet(*files).select(
        "*, openalex_url('S', citing_journal_number) AS citing_journal_id,"
        " openalex_url('S', cited_journal_number) AS cited_journal_id,"
        f" cited_journal_number % {BUCKETS} AS bucket"
    )
