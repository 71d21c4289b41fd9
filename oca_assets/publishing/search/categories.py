"""A name of its own for each category. SciELO's site tells categories apart by name alone."""

from collections import Counter
from typing import Any

from oca_assets.core.settings import LEVELS, Level
from oca_assets.publishing.search.client import OpenSearch
from oca_assets.schema.articles import MERGED_DATA
from oca_assets.schema.indicators import METRICS
from oca_assets.storage.results import Results

_MOST_CATEGORIES = 10_000  # OpenAlex has about 4,500 topics


def categories_in(client: OpenSearch, indices: list[str], query: Any) -> dict[str, dict[str, str]]:
    """The `category` of the documents that match, by OpenAlex id."""
    each = {
        "terms": {"field": "category.openalex_id", "size": _MOST_CATEGORIES},
        "aggs": {"one": {"top_hits": {"size": 1, "_source": ["category"]}}},
    }
    found = client.search(index=indices, body={"size": 0, "query": query, "aggs": {"each": each}})
    return {
        bucket["key"]: bucket["one"]["hits"]["hits"][0]["_source"]["category"]
        for bucket in found["aggregations"]["each"]["buckets"]
    }


def qualified_names(
    results: Results, level: Level, kept: dict[str, dict[str, str]]
) -> dict[str, str]:
    """By id, "Genetics (Medicine)" for each category that shares its name.

    `kept` are the categories of the years that stay in the index, which count too.
    """
    names = {id_: category.get("name", category["id"]) for id_, category in kept.items()}
    names |= (
        results.rows(METRICS, level)
        .aggregate("category_openalex_id, min(category_id)", "category_openalex_id")
        .fetchall()
    )
    uses = Counter(names.values())
    shared = [id_ for id_, name in names.items() if name and uses[name] > 1]
    if not shared:
        return {}
    qualified = {id_: kept[id_]["id"] for id_ in shared if id_ in kept}
    qualified |= {
        id_: f"{names[id_]} ({parent})" for id_, parent in _parents(results, level, shared)
    }
    # Where the parent is unknown or the same, only the id is left to tell them apart.
    uses = Counter(qualified.values())
    return {
        id_: name
        if (name := qualified.get(id_, names[id_])) != names[id_] and uses[name] == 1
        else f"{names[id_]} ({id_.rpartition('/')[2]})"
        for id_ in shared
    }


def _parents(results: Results, level: Level, ids: list[str]) -> list[tuple[str, str]]:
    if level == LEVELS[0] or not results.has(MERGED_DATA):
        return []
    return results.db.sql(
        """
        SELECT {{ id | name }}, min({{ parent | name }}) FROM {{ rows }}
        WHERE {{ id | name }} IN {{ ids }} AND {{ parent | name }} IS NOT NULL GROUP BY ALL
        """,
        id=f"{level}_id",
        parent=LEVELS[LEVELS.index(level) - 1],
        rows=results.rows(MERGED_DATA),
        ids=ids,
    ).fetchall()
