"""The links to citable outputs of the last few years, a shard of the citing years at a time."""

from collections.abc import Callable

from oca_assets.citations.shard_files import Shards
from oca_assets.core.database import Database, Relation
from oca_assets.schema.columns import Periods


def last_citing_year(db: Database, nodes: Relation, periods: Periods) -> int:
    """The release's year. Outputs can be dated later, but such a year has barely begun to cite."""
    if periods.release_date:
        return periods.release_date.year
    (latest,) = db.row("SELECT max(publication_year) FROM {{ nodes }}", nodes=nodes)
    return int(latest or 0)


def by_citing_years(
    shards: Shards,
    name: str,
    links: Relation,
    max_age: int,
    last_year: int,
    rows_of: Callable[[Relation, list[int]], Relation],
) -> Relation:
    """`rows_of` is given all the recent links of some years, and those years."""
    db = shards.db
    recent = shards.regroup(
        f"links_{max_age}y",
        links,
        lambda some: db.query(
            "citations/measures/recent_links.sql", links=some, max_age=max_age, last_year=last_year
        ),
    ).select("*, bucket AS citing_year")
    sizes = dict(recent.aggregate("citing_year, count(*)").order("citing_year").fetchall())

    def shard_of(years: list[int]) -> Relation:
        return rows_of(recent.filter(f"citing_year BETWEEN {years[0]} AND {years[-1]}"), years)

    return db.parquet(*shards.build(name, shards.batches(sizes or {last_year: 0}), shard_of))
