"""OpenAlex's API: lists by cursor, groups and single records, each checked against its total."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Generic, TypeVar
from urllib.parse import quote, quote_plus

import requests
from pydantic import BaseModel, create_model

from oca_assets.core.errors import OcaError
from oca_assets.core.http import Client, HttpError, Params, request_name
from oca_assets.core.settings import Settings
from oca_assets.sources.fetch.folder import Replies

Json = dict[str, Any]

PAGE = 100  # also the most values in a filter, and the most authors or locations of a listed work
HOW_TO_GET_A_KEY = "It is free: sign in at https://openalex.org/settings/api and copy it from there"

_LONGEST_FILTER = 6000  # bytes; a request's whole first line may have 8,190
_ATTEMPTS = 3  # at a page that counts too few, and at a list that does not reach its total
# By default OpenAlex hides retracted and withdrawn works, and pieces of other works, such as
# figures. The snapshot has them all, and it is for the method to say which of them count.
_HIDDEN_WORKS = {"include_pulled": "true", "include_parts": "true"}


class Entity(BaseModel, extra="allow"):
    """A record. A subclass adds the keys that its reader cannot do without."""

    id: str


class _Count(BaseModel):
    count: int


class _Counted(BaseModel):
    meta: _Count


class _Meta(_Count):
    next_cursor: str | None


class _Paged(BaseModel):
    meta: _Meta


Shape = TypeVar("Shape", bound=Entity)
Paged = TypeVar("Paged", bound=_Paged)


class _Page(_Paged, Generic[Shape]):
    results: list[Shape]


class _Group(BaseModel, coerce_numbers_to_str=True):
    key: str
    count: int


class _GroupsPage(_Paged):
    group_by: list[_Group]


def openalex_client(settings: Settings) -> Client:
    """Without a key OpenAlex gives no second page of any list, so none is begun."""
    if not (key := settings.openalex_api_key):
        raise OcaError(f"OpenAlex needs a key in OCA_OPENALEX_API_KEY. {HOW_TO_GET_A_KEY}")

    def explain(reply: requests.Response) -> str | None:
        if reply.status_code == 401:
            return f"the key in OCA_OPENALEX_API_KEY was refused. {HOW_TO_GET_A_KEY}"
        if reply.status_code == 429 and "insufficient budget" in reply.text.lower():
            return "today's budget is spent. The same command resumes after midnight UTC"
        return None

    return Client(
        settings.openalex_api_url,
        secret_headers={"Authorization": f"Bearer {key}"},
        per_second=50,
        explain=explain,
    )


def any_of(values: Iterable[str]) -> Iterator[str]:
    """The values joined by "or", in as few filters as the API allows."""
    batch: list[str] = []
    size = 0
    for value in values:
        length = len(quote_plus(f"{value}|"))
        if batch and (len(batch) == PAGE or size + length > _LONGEST_FILTER):
            yield "|".join(batch)
            batch, size = [], 0
        batch.append(value)
        size += length
    if batch:
        yield "|".join(batch)


def short_id(url: str) -> str:
    return url.rpartition("/")[2]


class OpenAlex:
    """A search that runs out of time answers with a part of its records and a count to match, and
    with nothing else to show it. So no reply is held against its own count alone."""

    def __init__(self, client: Client, replies: Replies) -> None:
        self._client, self._replies = client, replies

    def count(self, filter: str) -> int:
        return self._count("works", _of_all("works", {"filter": filter}))

    def accepts(self, filter: str) -> bool:
        try:
            self.count(filter)
        except HttpError as error:
            if error.status != 400:
                raise
            return False
        return True

    def record(self, path: str, select: str, shape: type[Entity] = Entity) -> Json | None:
        """None if OpenAlex has none. Single records cost nothing of the budget."""

        def ask() -> Json | None:
            try:
                return self._client.get(quote(path, "/:"), {"select": select}, shape).model_dump()
            except HttpError as error:
                if error.status == 404:
                    return None
                raise

        return self._replies.kept((path, select), ask)

    def uncut(self, work: Json) -> Json | None:
        """A listed work, with the authors and locations after the first hundred, which a list
        leaves out. None if OpenAlex has deleted it or merged it away since it listed it."""
        cut = [name for name in ("authorships", "locations") if len(work.get(name) or ()) >= PAGE]
        if not cut:
            return work
        lists: dict[str, Any] = dict.fromkeys(cut, (list, ...))
        shape = create_model("Uncut", __base__=Entity, **lists)
        alone = self.record(f"works/{short_id(work['id'])}", ",".join(["id", *cut]), shape)
        return work | alone if alone and alone["id"] == work["id"] else None

    def listing(
        self,
        entity: str,
        params: Params,
        shape: type[Entity] = Entity,
        on_page: Callable[[int, int], None] = lambda *_: None,
    ) -> Iterator[Json]:
        """Every record. None is given before all have arrived; `on_page` hears how many have."""
        params = _of_all(entity, params)
        count_key = ("count", entity, params)
        page_shape = _Page[shape]  # type: ignore[valid-type]

        def page_at(cursor: str, expected: int = 0) -> Json:
            asked = {**params, "per_page": PAGE, "cursor": cursor}
            return self._replies.kept(
                (entity, params, cursor),
                lambda: self._fullest(entity, asked, page_shape, expected).model_dump(),
            )

        for _ in range(_ATTEMPTS):
            totals = [self._replies.kept(count_key, partial(self._count, entity, params))]
            ids: set[str] = set()
            cursors: list[str] = []
            cursor: str | None = "*"
            while cursor:
                cursors.append(cursor)
                page, before = page_at(cursor, totals[-1]), len(ids)
                ids.update(record["id"] for record in page["results"])
                totals.append(page["meta"]["count"])
                on_page(len(ids), max(totals))
                # A full last page still has a cursor, and following it would cost a request.
                is_whole = len(ids) == min(totals) == max(totals)
                cursor = None if is_whole or len(ids) == before else page["meta"]["next_cursor"]
            if len(ids) >= max(totals):
                return (record for each in cursors for record in page_at(each)["results"])
            for key in (count_key, *((entity, params, each) for each in cursors)):
                self._replies.forget(key)
        raise self._incomplete(entity, params, len(ids), max(totals))

    def groups(self, filter: str, by: str) -> dict[str, int]:
        """How many works have each value of `by`, which every one of them must have."""

        def ask() -> dict[str, int]:
            for _ in range(_ATTEMPTS):
                total = self.count(filter)
                groups, highest = self.some_groups(filter, by, total)
                if (found := sum(groups.values())) == total == highest:
                    return groups
            params = {"filter": filter, "group_by": by}
            raise self._incomplete("works", params, found, highest if found == total else total)

        return self._replies.kept((filter, by), ask)

    def some_groups(self, filter: str, by: str, expected: int = 0) -> tuple[dict[str, int], int]:
        """The groups, unchecked, and the highest count of works, with those that are in none."""
        params = _of_all("works", {"filter": filter, "group_by": by})
        groups: dict[str, int] = {}
        cursor: str | None = "*"
        while cursor:
            page = self._fullest("works", {**params, "cursor": cursor}, _GroupsPage, expected)
            before, expected = len(groups), max(expected, page.meta.count)
            # A short page is filled up with empty groups, which may repeat those of other pages.
            groups |= {group.key: group.count for group in page.group_by if group.count}
            is_last = len(groups) == before or sum(groups.values()) >= expected
            cursor = None if is_last else page.meta.next_cursor
        return groups, expected

    def _count(self, entity: str, params: Params) -> int:
        asked = {**params, "select": "id", "per_page": 1}
        return self._client.get(entity, asked, _Counted).meta.count

    def _fullest(self, entity: str, params: Params, shape: type[Paged], expected: int) -> Paged:
        """A page that counts fewer than `expected` is asked for again, which costs less than
        reading its whole list again. If it goes on doing so, records may really have gone."""
        pages = [self._client.get(entity, params, shape)]
        while pages[-1].meta.count < expected and len(pages) < _ATTEMPTS:
            pages.append(self._client.get(entity, params, shape))
        return max(pages, key=lambda page: page.meta.count)

    def _incomplete(self, entity: str, params: Params, found: int, total: int) -> HttpError:
        named = {name: params[name] for name in ("filter", "group_by") if name in params}
        return self._client.bad_reply(
            request_name("GET", entity, named),
            f"gave {found:,} records where it counts {total:,}, in the last of {_ATTEMPTS} "
            "attempts. Repeat the command later",
        )


def _of_all(entity: str, params: Params) -> Params:
    """Only the list of works hides any, and the others refuse these parameters."""
    return {**params, **_HIDDEN_WORKS} if entity == "works" else params
