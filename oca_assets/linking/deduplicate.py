"""ArticleMeta records to articles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, product

import pyarrow as pa

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Strategy
from oca_assets.core.shards import all_of, count_shards, in_shards
from oca_assets.linking.clusters import Clusters
from oca_assets.linking.titles import generic_titles
from oca_assets.sources.corrections import RECORD_ACTIONS, Corrections

_JOINS = pa.schema({"a": pa.int64(), "b": pa.int64(), "strategy": pa.string()})
_MOVED = pa.schema({"record_number": pa.int64(), "cluster": pa.int64()})
_BYTES_A_RECORD = 3000  # in the lists that gather an article's values, which DuckDB cannot spill


def deduplicate(
    db: Database, records: Relation, strategies: Sequence[Strategy], corrections: Corrections
) -> Relation:
    pairs = list(_corrected_pairs(db, records, corrections))
    clusters = Clusters(apart=[pair for action, pair in pairs if action == "separate"])
    generic = generic_titles(db, records)
    groups = db.query(
        "linking/groups.sql",
        records=records,
        strategies=strategies,
        generic_titles=generic,
    ).fetchall()
    decided = [("correction", pair) for action, pair in pairs if action == "join"]
    joins = [
        {"a": a, "b": b, "strategy": strategy}
        for strategy, members in chain(decided, groups)
        for a, b in clusters.join_group(members)
    ]
    moved = clusters.moved()
    clustered = db.sql(
        "SELECT *, coalesce(cluster, record_number) AS article_number"
        " FROM {{ records }} LEFT JOIN {{ moved }} USING (record_number)",
        records=records,
        moved=db.store_arrow(pa.table([list(moved), list(moved.values())], schema=_MOVED)),
    )
    joined = db.store_arrow(pa.Table.from_pylist(joins, _JOINS))
    shards = count_shards(db, db.count(records) * _BYTES_A_RECORD)
    articles = (
        db.query("linking/articles.sql", clustered=some, generic_titles=generic, joins=joined)
        for some in in_shards(clustered, "article_number", shards)
    )
    return with_article_ids(db, all_of(db, map(db.store, articles)))


def with_article_ids(db: Database, articles: Relation) -> Relation:
    """`articles` are numbered by `article_number`, in an order that follows from their content."""
    return db.query("linking/article_ids.sql", articles=articles)


def _corrected_pairs(
    db: Database, records: Relation, corrections: Corrections
) -> Iterator[tuple[str, tuple[int, int]]]:
    entries = corrections.of(*RECORD_ACTIONS)
    if not entries:
        return
    named: dict[str, list[int]] = defaultdict(list)
    for name, number in db.sql(
        """
        FROM (SELECT unnest(as_set([pid, reference])) AS name, record_number FROM {{ records }})
        WHERE name IN (SELECT unnest({{ names }})) ORDER BY ALL
        """,
        records=records,
        names=[name for entry in entries for name in (entry.pid, entry.other_pid)],
    ).fetchall():
        named[name].append(number)
    for entry in entries:
        for a, b in product(named[entry.pid], named[entry.other_pid]):
            if a != b:
                yield entry.action, (min(a, b), max(a, b))
