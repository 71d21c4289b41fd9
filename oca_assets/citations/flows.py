"""The links, summed by journal and year at both ends."""

from oca_assets.citations.shares import Shares, in_buckets
from oca_assets.core.database import Relation
from oca_assets.schema.citations import BUCKETS


def journal_citation_flows(shares: Shares, links: Relation) -> Relation:
    """Few links have all four in common, so the sums too are made a share at a time."""
    db = shares.db
    by_journal = shares.regroup(
        "links_by_journal",
        links,
        lambda some: db.query("citations/links_by_journal.sql", links=some, buckets=BUCKETS),
    )
    files = shares.build(
        "flows",
        shares.ranges(db.count(by_journal)),
        lambda buckets: db.query("citations/flows.sql", links=in_buckets(by_journal, buckets)),
    )
    return db.parquet(*files).select(
        "*, openalex_url('S', citing_journal_number) AS citing_journal_id,"
        " openalex_url('S', cited_journal_number) AS cited_journal_id,"
        f" cited_journal_number % {BUCKETS} AS bucket"
    )
