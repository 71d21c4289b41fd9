"""OpenAlex's API over a list of works, as its documentation and its server's code describe it."""

import base64
import json
from collections import Counter

from oca_assets_tests.support.inputs import URL
from oca_assets_tests.support.web import Reply, Service

_PARAMETERS = {"filter", "select", "sort", "per_page", "cursor", "group_by", "corpus"}
_SELECTABLE = """
    id doi title display_name publication_year publication_date ids language primary_location type
    open_access authorships is_authors_truncated cited_by_count is_retracted is_paratext is_xpac
    primary_topic locations best_oa_location awards funders counts_by_year updated_date
    referenced_works issn issn_l lineage ror country_code
"""
_FILTERS = {
    "works": """
        doi type publication_year is_retracted authors_count locations.source.id
        primary_location.source.id primary_location.source.type
        locations.source.type primary_topic.id primary_topic.subfield.id primary_topic.field.id
        primary_topic.domain.id authorships.countries authorships.institutions.lineage
        authorships.institutions.country_code
    """,
    "sources": "issn",
    "institutions": "lineage country_code",
}


class _Refused(Exception):
    pass


def _values(value, path):
    if isinstance(value, list):
        return [found for item in value for found in _values(item, path)]
    if value is None or not path:
        return [] if value is None else [value]
    return _values(value.get(path[0]), path[1:])


def _plain(value):
    text = str(value).lower()
    if text.startswith((URL, "https://ror.org/")):
        return text.rpartition("/")[2]
    return text.removeprefix("https://doi.org/")


def _matches(record, name, wanted):
    if name == "authorships.countries":  # indexed from the cut list
        record = {"authorships": record.get("authorships", [])[:100]}
    defaults = {"is_retracted": False}
    record = defaults | {"authors_count": len(record.get("authorships", []))} | record
    found = _values(record, name.split("."))
    if name in ("publication_year", "authors_count"):
        return any(_is_within(value, text) for value in found for text in wanted)
    return not wanted.isdisjoint(map(_plain, found))


def _is_within(value, text):
    if text.startswith(">"):
        return value > int(text[1:])
    first, _, last = text.partition("-")
    return int(first) <= value <= int(last or first)


def _cursor(value):
    return base64.b64encode(json.dumps(value).encode()).decode()


class OpenAlexStandIn(Service):
    def __init__(self, works, institutions=(), key=None):
        super().__init__()
        self.key, self.budget = key, None  # lists left today; None is no limit
        sources = {source["id"]: source for source in _values(works, ["locations", "source"])}
        self.works, self.sources, self.institutions = works, list(sources.values()), institutions

    def answer(self, request):
        token = request.headers.get("Authorization")
        if token and token != f"Bearer {self.key}":
            return Reply(
                {"error": "Invalid or missing API key", "message": "API key not found"}, 401
            )
        entity, _, name = request.path.strip("/").partition("/")
        try:
            if len(request.target) > 8170:
                raise _Refused("Request URL too long")
            if unknown := request.params.keys() - _PARAMETERS:
                raise _Refused(f"{unknown} is not a valid parameter")
            if int(request.params.get("per_page", 25)) > 100:
                raise _Refused("per-page parameter must be between 1 and 100")
            if name:
                return self._one(entity, name, request.params)
            return self._list(entity, request.params)
        except _Refused as error:
            return Reply({"error": "Invalid query parameters error.", "message": str(error)}, 400)

    def _one(self, entity, name, params):
        field, wanted = name.split(":", 1) if ":" in name else ("id", name.lower())
        for record in getattr(self, entity):
            if _plain(record[field]) == wanted:
                return Reply(self._selected(record, params))
        return Reply(b"Not Found", 404)

    def _list(self, entity, params):
        if self.budget == 0:
            message = "Insufficient budget. This request costs $0.0001 but you only have $0 left."
            body = {"error": "Rate limit exceeded", "message": message}
            return Reply(body, 429, {"Retry-After": 120})
        self.budget = self.budget and self.budget - 1
        records = getattr(self, entity)
        if params.get("corpus") != "all":
            records = [record for record in records if not record.get("is_xpac")]
        for condition in params["filter"].split(","):
            name, _, text = condition.partition(":")
            if name not in _FILTERS[entity].split() or not text:
                raise _Refused(f"{name} is not a valid field")
            if text.count("|") >= 100:
                raise _Refused(f"Maximum number of values exceeded for {name}")
            wanted = set(map(_plain, text.split("|")))
            records = [record for record in records if _matches(record, name, wanted)]
        return Reply((self._groups if "group_by" in params else self._page)(records, params))

    def _page(self, records, params):
        size = int(params.get("per_page", 25))
        page = self._after({record["id"]: record for record in records}, params)[:size]
        cursor = _cursor(page[-1][0]) if len(page) == size and "cursor" in params else None
        results = [self._selected(self._cut(record), params) for _, record in page]
        return {"meta": {"count": len(records), "next_cursor": cursor}, "results": results}

    def _groups(self, records, params):
        if "select" in params:
            raise _Refused("select does not work with group_by")
        path = params["group_by"].split(".")
        counts = Counter(value for record in records for value in _values(record, path))
        size = int(params.get("per_page", 200))
        page = self._after(counts, params)[:size]
        # Even a short page has a cursor, and is filled up with empty groups of other values.
        cursor = _cursor(page[-1][0]) if page and page[-1][0] and "cursor" in params else None
        known = sorted(set(_values(self.works, path)) - dict(page).keys())
        page += [(key, 0) for key in known[: min(3, size - len(page))]]
        groups = [{"key": str(key), "key_display_name": str(key), "count": n} for key, n in page]
        return {"meta": {"count": len(records), "next_cursor": cursor}, "group_by": groups}

    def _after(self, by_key, params):
        cursor = params.get("cursor", "*")
        last = None if cursor == "*" else json.loads(base64.b64decode(cursor))
        return [(key, by_key[key]) for key in sorted(by_key) if last is None or key > last]

    def _cut(self, record):
        if len(record.get("authorships", [])) <= 100:
            return record
        return record | {"authorships": record["authorships"][:100], "is_authors_truncated": True}

    def _selected(self, record, params):
        names = params["select"].split(",") if "select" in params else record
        if "select" in params and (unknown := set(names) - set(_SELECTABLE.split())):
            raise _Refused(f"{unknown} is not a valid select field")
        return {name: record[name] for name in names if name in record}
