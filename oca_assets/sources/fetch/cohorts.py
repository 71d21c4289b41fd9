"""The world's citations in the cohorts of the fetched works, as OpenAlex's API counts them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import pyarrow as pa

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Level, Settings
from oca_assets.schema.indicators import COHORT_BASELINES
from oca_assets.sources.fetch.folder import Place
from oca_assets.sources.fetch.openalex_api import OpenAlex, short_id
from oca_assets.sources.fetch.query import Query
from oca_assets.sources.openalex.countable import is_countable
from oca_assets.sources.titles import normal_title


class Cohort(NamedTuple):
    level: Level
    year: int
    category: str  # OpenAlex's id, as a URL


def category_filter(level: Level) -> str:
    return "primary_topic.id" if level == "topic" else f"primary_topic.{level}.id"


def in_a_journal(place: Place) -> str:
    return f"{place}.source.type:journal"


def cohorts_of(
    db: Database, works: Relation, records: Relation, query: Query, settings: Settings
) -> list[Cohort]:
    db.define(normal_title)
    return [
        Cohort(level, year, category)
        for level in query.levels
        for year, category in db.query(
            "sources/fetch/cohorts.sql",
            works=works,
            records=records,
            is_countable=is_countable(settings),
            category=f"{level}_id",
            years=query.years,
        ).fetchall()
    ]


def count_cohorts(
    db: Database,
    openalex: OpenAlex,
    cohorts: Sequence[Cohort],
    query: Query,
    place: Place,
    progress: Callable[[str, int, int], None],
) -> Relation:
    """Rows of `cohort_baselines`."""
    empty = db.empty(COHORT_BASELINES.types()).to_arrow_table()
    tables = [empty]
    for number, cohort in enumerate(cohorts, 1):
        members = f"publication_year:{cohort.year},{_countable(query)},{in_a_journal(place)}"
        members += f",{category_filter(cohort.level)}:{short_id(cohort.category)}"
        rows = [
            {
                "category_level": cohort.level,
                "publication_year": cohort.year,
                "category_openalex_id": cohort.category,
                "span": "all_time",
                "citations": int(citations),
                "publications_count": count,
            }
            for citations, count in openalex.groups(members, "cited_by_count").items()
        ]
        tables.append(pa.Table.from_pylist(rows, empty.schema))
        progress("Baselines", number, len(cohorts))
    return db.store_arrow(pa.concat_tables(tables))


def _countable(query: Query) -> str:
    """The countable works, as a filter.

    The API leaves the expansion corpus out unasked, and its paratext has a type of its own.
    """
    types = {kind.lower().replace("journal-article", "article") for kind in query.counted_types}
    retracted = ",is_retracted:false" if query.exclude_retracted else ""
    return f"type:{'|'.join(sorted(types - {'paratext'}))}{retracted}"
