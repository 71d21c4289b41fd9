"""`journal_indicators` ("Journal indicators" in docs/citations.md)."""

from functools import partial

import pyarrow as pa

from oca_assets.citations.measures.journals import journal_titles
from oca_assets.citations.measures.network import network_scores
from oca_assets.citations.measures.recent_links import by_citing_years, last_citing_year
from oca_assets.citations.shard_files import Shards, ranges_of
from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import in_buckets
from oca_assets.schema.citations import BUCKETS
from oca_assets.schema.columns import Periods

_YEARS = 5  # the longest that an output counts


def journal_indicators(
    shards: Shards, nodes: Relation, links: Relation, identities: Relation, periods: Periods
) -> Relation:
    db = shards.db
    last_year = last_citing_year(db, nodes, periods)
    sizes = db.store(
        db.query("citations/measures/citable_outputs.sql", nodes=nodes, last_year=last_year)
    )
    return db.query(
        "citations/measures/journal_indicators.sql",
        sizes=sizes,
        of_one_year=by_citing_years(
            shards, "yearly_figures", links, _YEARS, last_year, partial(_of_one_year, db, sizes)
        ),
        of_several_years=_of_several_years(shards, links),
        titles=journal_titles(identities),
        periods=periods,
    )


def _of_one_year(db: Database, sizes: Relation, links: Relation, years: list[int]) -> Relation:
    pairs = db.store(db.query("citations/measures/journal_pairs.sql", links=links))
    sizes = db.store(sizes.filter(f"citing_year BETWEEN {years[0]} AND {years[-1]}"))
    network = pa.concat_tables(network_scores(db, pairs, sizes, year) for year in years)
    return db.query(
        "citations/measures/of_one_year.sql",
        links=links,
        pairs=pairs,
        sizes=sizes,
        network=db.store_arrow(network),
    )


def _of_several_years(shards: Shards, links: Relation) -> Relation:
    """An output's links are in one shard, and then a journal's outputs are."""
    db = shards.db
    outputs = shards.regroup(
        "cited_outputs",
        links,
        lambda some: db.query("citations/measures/output_links.sql", links=some, buckets=BUCKETS),
    )
    files = shards.build(
        "figures_over_years",
        ranges_of(db, _YEARS * db.count(outputs)),
        lambda buckets: db.query(
            "citations/measures/of_several_years.sql", outputs=in_buckets(outputs, buckets)
        ),
    )
    return db.parquet(*files)
