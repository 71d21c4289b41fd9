"""OpenAlex's API over a list of works, as it answers with its default settings.

Comments name the file that a rule follows. Those in `src/` are of ourresearch/openalex-api-proxy,
those in `notebooks/` of openalex-walden, and all others of openalex-elastic-api.
"""

import base64
import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from oca_assets.imports.demo.apis import KEY
from oca_assets.imports.demo.loopback import RefusalError
from oca_assets_tests.support.openalex_filters import QueryError, has_id, matching, values_at

Json = dict[str, Any]
Params = Mapping[str, str]

# core/validate.py refuses a parameter that it does not know. These are the ones that work here.
_PARAMS = {"filter", "select", "sort", "cursor", "page", "per_page", "group_by", "api_key"}
_WORKS_PARAMS = _PARAMS | {"corpus", "include_pulled", "include_parts"}

# What `select` can name: from each entity's schemas.py.
_FIELDS = {
    "works": """
        id doi title display_name publication_year publication_date ids language primary_location
        type indexed_in open_access authorships countries_distinct_count institutions_distinct_count
        corresponding_author_ids corresponding_institution_ids apc_list apc_paid fwci
        is_authors_truncated cited_by_count biblio is_retracted is_pulled is_paratext is_xpac
        primary_topic topics keywords locations_count locations best_oa_location awards funders
        sustainable_development_goals referenced_works_count referenced_works related_works
        abstract_inverted_index counts_by_year updated_date created_date
    """,
    "topics": "id display_name subfield field domain",
    "sources": "id issn_l issn display_name type host_organization_name works_count is_oa ids",
    "institutions": """
        id ror display_name country_code type lineage works_count ids associated_institutions
        is_super_system
    """,
}
_FLAGS = ("is_retracted", "is_paratext", "is_xpac")


@dataclass
class OpenAlexApi:
    """Its other records are those that the works name, and those of `institutions`."""

    works: Sequence[Json]
    institutions: Sequence[Json] = ()
    key: str = KEY
    # Says of a request for works whether its search runs out of time.
    times_out: Callable[[Params], bool] = field(default=lambda params: False)

    def answer(self, path: str, params: Params, authorization: str | None) -> Json:
        self._check_key(params, authorization)
        entity, _, id = path.strip("/").partition("/")
        try:
            if entity not in _FIELDS:
                raise _not_found()
            return self._one(entity, id, params) if id else self._list(entity, params)
        except QueryError as error:  # app.py, core/exceptions.py
            body = {"error": "Invalid query parameters error.", "message": str(error)}
            raise RefusalError(400, body) from None

    def _check_key(self, params: Params, authorization: str | None) -> None:
        given = (authorization or "").removeprefix("Bearer ") or params.get("api_key")
        if given and given != self.key:  # src/index.ts
            body = {"error": "Invalid or missing API key", "message": "API key not found"}
            raise RefusalError(401, body)
        if not given and params.get("cursor", "") not in ("", "*"):  # src/cursorGate.ts
            body = {"error": "API key required for cursor paging", "message": "Get a free key."}
            raise RefusalError(401, body)

    def _records(self, entity: str) -> list[Json]:
        if entity == "works":
            return [dict.fromkeys(_FLAGS, False) | work for work in self.works]
        if entity == "topics":
            named = values_at(list(self.works), "primary_topic")
        elif entity == "sources":
            named = values_at(list(self.works), "locations.source")
        else:  # notebooks/institutions/CreateInstitutionsApi.ipynb
            named = [*values_at(list(self.works), "authorships.institutions"), *self.institutions]
            named = [{"is_super_system": False, "associated_institutions": []} | e for e in named]
        return list({each["id"]: each for each in named if each.get("id")}.values())

    def _one(self, entity: str, id: str, params: Params) -> Json:
        """ids/views.py: a single record hides nothing, and has all its authors."""
        scheme, _, value = id.partition(":") if ":" in id else ("openalex", "", id)
        for record in self._records(entity):
            if has_id(record, scheme, value):
                return _selected(entity, [record], params)[0]
        raise _not_found()

    def _list(self, entity: str, params: Params) -> Json:
        """core/shared_view.py, as core/schemas.py lets it out: `meta` never has `timed_out`."""
        if unknown := params.keys() - (_WORKS_PARAMS if entity == "works" else _PARAMS):
            raise QueryError(f"{min(unknown)} is not a valid parameter.")
        found = matching(entity, self._records(entity), params.get("filter", ""))
        if entity == "works":
            found = _in_view(found, params)
            if self.times_out(params):  # one shard of four has not answered in five seconds
                found = [work for work in found if _number(work) % 4]
        # core/paginate.py
        per_page = int(params.get("per_page", 200 if "group_by" in params else 25))
        if not 1 <= per_page <= 200:
            raise _paging_error("per-page must be from 1 to 200.")
        paged = _groups if "group_by" in params else _results
        body, last = paged(entity, found, params, per_page)
        meta: Json = {
            "count": len(found),
            "db_response_time_ms": 1,
            "page": None if "cursor" in params else int(params.get("page", 1)),
            "per_page": per_page,
            "groups_count": len(body["group_by"]) if "group_by" in params else None,
        }
        if "cursor" in params:  # core/cursor.py
            meta["next_cursor"] = _cursor(last) if last else None
        return {"meta": meta} | body


def _in_view(works: list[Json], params: Params) -> list[Json]:
    """works/views.py and core/default_view.py: what a list leaves out unless it is asked for."""
    named = {condition.partition(":")[0] for condition in params.get("filter", "").split(",")}
    brings_pulled = named & {"is_retracted", "is_pulled", "doi", "openalex"}
    has_pulled = params.get("include_pulled", "true" if brings_pulled else "false") == "true"
    has_expansion = params.get("corpus") == "all" or "is_xpac" in named
    has_parts = params.get("corpus") == "all" or params.get("include_parts") == "true"
    return [
        work
        for work in works
        if (has_expansion or not work["is_xpac"])
        and (has_pulled or not work.get("is_pulled", work["is_retracted"]))
        and (has_parts or not work.get("is_non_traditional_child"))
    ]


def _results(entity: str, found: list[Json], params: Params, size: int) -> tuple[Json, Any]:
    """core/cursor.py: a cursor holds the last record's sort key, and a short page has none."""

    def sort_key(record: Json) -> list[Any]:  # core/sort.py, then works/views.py
        asked = [record.get(params["sort"]) or ""] if "sort" in params else []
        return [*asked, -(record.get("cited_by_count") or 0), record["id"]]

    found, after = sorted(found, key=sort_key), _after(params)
    if after is not None:
        found = [record for record in found if sort_key(record) > after]
    end = size * int(params.get("page", 1))
    if end > 10_000:
        raise _paging_error("Records beyond 10,000 need a cursor.")
    page = found[end - size : end]
    results = _selected(entity, [_cut(record) for record in page], params)
    return {"results": results, "group_by": []}, len(page) == size and sort_key(page[-1])


def _groups(entity: str, found: list[Json], params: Params, size: int) -> tuple[Json, Any]:
    """core/group_by/buckets.py: in the order of their keys with a cursor, else the largest only.

    The reply has no `results`. Every page that has a group has a cursor, unless its last key is 0.
    """
    if "select" in params:
        raise QueryError("select does not work with group_by.")
    if params.get("page", "1") != "1":
        raise _paging_error("A group_by has no page but the first.")
    counts = Counter(key for each in found for key in set(values_at(each, params["group_by"])))
    after = _after(params)
    if "cursor" in params:
        page = sorted(item for item in counts.items() if after is None or item[0] > after)[:size]
    else:
        page = counts.most_common(size)
    last = page[-1][0] if page else None
    # core/group_by/results.py fills a short page with well-known keys and a count of 0, also
    # where an earlier page has counted them.
    if params["group_by"] == "cited_by_count":
        page += [(key, 0) for key in range(3) if key not in dict(page)]
    groups = [{"key": str(k), "key_display_name": str(k), "count": n} for k, n in page[:size]]
    return {"group_by": groups}, last


def _cut(record: Json) -> Json:
    """A list has 100 authors (works/schemas.py) and 100 locations (openalex-help, locations.md)."""
    cut = {
        k: record[k][:100] for k in ("authorships", "locations") if len(record.get(k) or ()) > 100
    }
    return record | cut | ({"is_authors_truncated": True} if "authorships" in cut else {})


def _selected(entity: str, records: list[Json], params: Params) -> list[Json]:
    """core/utils.py: top-level fields only. A field that a record lacks stays out of it."""
    if "select" not in params:
        return records
    names = params["select"].split(",")
    if unknown := set(names) - set(_FIELDS[entity].split()):
        raise QueryError(f"{min(unknown)} is not a valid select field.")
    return [{name: each[name] for name in names if name in each} for each in records]


def _number(work: Json) -> int:
    return int(work["id"].rpartition("W")[2])


def _cursor(last: Any) -> str:
    return base64.b64encode(json.dumps(last).encode()).decode()


def _after(params: Params) -> Any:
    if params.get("cursor", "*") == "*":
        return None
    try:
        return json.loads(base64.b64decode(params["cursor"]))
    except ValueError:
        raise _paging_error("Invalid cursor value") from None


def _paging_error(message: str) -> RefusalError:
    return RefusalError(400, {"error": "Pagination error.", "message": message})


def _not_found() -> RefusalError:
    """ids/views.py leaves this to Flask, so it is a page of HTML."""
    return RefusalError(404, b"<!doctype html><title>404 Not Found</title>")
