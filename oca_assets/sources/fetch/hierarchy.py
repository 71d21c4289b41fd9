"""Whether OpenAlex has moved topics to other subfields, fields or domains during a fetch.

Works from before such a move and cohorts from after it would be of different categories, under the
same ids.
"""

from collections.abc import Iterable

from oca_assets.core.database import Relation
from oca_assets.core.files import digest
from oca_assets.sources.fetch.openalex_api import Entity, Json, OpenAlex, any_of, short_id

# OpenAlex has some 4,500 topics, which are listed at the start of a fetch and at its end.
REQUESTS = 100
_ABOVE = ("subfield", "field", "domain")


class _Topic(Entity):
    subfield: Entity
    field: Entity
    domain: Entity


class _WithTopic(Entity):
    primary_topic: Json | None


def hierarchy_digest(openalex: OpenAlex) -> str:
    """Of every topic, because one that no fetched work has can still move into a cohort."""
    topics = openalex.listing("topics", {"select": ",".join(_Topic.model_fields)}, _Topic)
    return digest(sorted({_categories(topic) for topic in topics}))


def works_have_moved(openalex: OpenAlex, works: Relation) -> bool:
    """The works are indexed apart from the list of topics, and a move can reach them days later.
    So one work of each topic is asked for again. `works` has the columns of `openalex_scan`."""
    columns = ", ".join(f"{level}_id" for level in ("topic", *_ABOVE))
    rows = works.filter("topic_id IS NOT NULL").aggregate(f"min(work_number), {columns}").fetchall()
    earlier = {f"W{number}": _short_ids(categories) for number, *categories in rows}
    for some in any_of(sorted(earlier)):
        params = {"filter": f"openalex:{some}", "select": "id,primary_topic", "corpus": "all"}
        for work in openalex.listing("works", params, _WithTopic):
            now, then = _categories(work["primary_topic"] or {}), earlier.get(short_id(work["id"]))
            if then and now[0] == then[0] and now != then:
                return True
    return False


def _categories(topic: Json) -> tuple[str, ...]:
    return _short_ids([topic.get("id"), *((topic.get(level) or {}).get("id") for level in _ABOVE)])


def _short_ids(ids: Iterable[object]) -> tuple[str, ...]:
    return tuple(short_id(str(id or "")) for id in ids)
