"""What OpenSearch and Elasticsearch promise in their replies.

Both answer 200 where only some shards answered, or where a change was not confirmed. A short count
would pass for years that the index does not have, and publishing would then drop them.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from oca_assets.core.http import found_at


class _FromAllShards(BaseModel):
    failed: Literal[0] = found_at("_shards", "failed")


class _Count(_FromAllShards):
    count: int


class _Hit(BaseModel):
    source: dict[str, Any] = Field(alias="_source")


class _Aggregation(BaseModel):
    buckets: list[dict[str, Any]]


class _Search(_FromAllShards):
    timed_out: Literal[False]
    hits: list[_Hit] = found_at("hits", "hits")


class _Aggregated(_Search):
    aggregations: Annotated[dict[str, _Aggregation], Field(min_length=1)]


class _Server(BaseModel):
    number: str = found_at("version", "number")


class _Acknowledged(BaseModel):
    acknowledged: Literal[True]


class _Aliases(BaseModel):
    aliases: dict[str, Any]


class _Mappings(BaseModel):
    mappings: dict[str, Any]


class _Bulk(BaseModel):
    items: list[dict[str, dict[str, Any]]]


class _Started(BaseModel):
    task: str


class _Task(BaseModel):
    completed: bool


_BY_ENDPOINT: dict[str, Any] = {
    "_count": _Count,
    "_search": _Search,
    "_aliases": _Acknowledged,
    "_alias": dict[str, _Aliases],
    "_mapping": Annotated[dict[str, _Mappings], Field(min_length=1)],  # asked only of what exists
    "_bulk": _Bulk,
    "_reindex": _Started,
    "_tasks": _Task,
}


def shape_of(method: str, path: str, body: object) -> Any:
    """`object` where nothing is read from the reply, or a later count shows whether it worked."""
    if method in ("HEAD", "DELETE"):
        return object
    if path == "/":
        return _Server
    if isinstance(body, dict) and "aggs" in body:
        return _Aggregated
    return next((_BY_ENDPOINT[part] for part in path.split("/") if part in _BY_ENDPOINT), object)
