"""OpenAlex's API: lists by cursor, groups and single records, each checked against its total."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar
from urllib.parse import quote, quote_plus

import requests
from pydantic import BaseModel

from oca_assets.core.errors import OcaError
from oca_assets.core.http import Client, HttpError, Params
from oca_assets.core.settings import Settings
from oca_assets.sources.fetch.folder import Replies

Json = dict[str, Any]

PAGE = 100  # also the most values in a filter, and the most authors that a list gives a work
_LONGEST_FILTER = 6000  # bytes; a request's whole first line may have 8,190
_ATTEMPTS = 3  # at a list that changed while it was read, or at a search that timed out


class _Meta(BaseModel):
    count: int
    next_cursor: str | None = None
    timed_out: bool = False


class _Entity(BaseModel, extra="allow"):
    id: str


class _Counted(BaseModel):
    meta: _Meta


class _Page(_Counted):
    results: list[_Entity]


class _Group(BaseModel, coerce_numbers_to_str=True):
    key: str
    count: int


class _GroupsPage(_Counted):
    group_by: list[_Group]


Counted = TypeVar("Counted", bound=_Counted)


def openalex_client(settings: Settings) -> Client:
    key = settings.openalex_api_key

    def explain(reply: requests.Response) -> str | None:
        if reply.status_code == 401 and key:
            return "the key in OCA_OPENALEX_API_KEY was refused"
        if reply.status_code == 429 and "insufficient budget" in reply.text.lower():
            advice = "" if key else ", or now with a free key in OCA_OPENALEX_API_KEY"
            return f"today's budget is spent. The same command resumes after midnight UTC{advice}"
        return None

    return Client(
        settings.openalex_api_url,
        secret_headers={"Authorization": f"Bearer {key}"} if key else None,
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
    def __init__(self, client: Client, replies: Replies) -> None:
        self._client, self._replies = client, replies

    def count(self, filter: str) -> int:
        params: Params = {"filter": filter, "select": "id", "per_page": 1}
        return self._get("works", params, _Counted).meta.count

    def accepts(self, filter: str) -> bool:
        try:
            self.count(filter)
        except HttpError as error:
            if error.status != 400:
                raise
            return False
        return True

    def record(self, path: str, select: str) -> Json | None:
        """None if OpenAlex has none. Single records cost nothing of the budget."""

        def ask() -> Json | None:
            try:
                return self._client.get(quote(path, "/:"), {"select": select}, _Entity).model_dump()
            except HttpError as error:
                if error.status == 404:
                    return None
                raise

        return self._replies.kept((path, select), ask)

    def listing(
        self, entity: str, params: Params, on_page: Callable[[int, int], None] = lambda *_: None
    ) -> Iterator[Json]:
        """Every record. None is given before all have arrived; `on_page` hears how many have."""
        for _ in range(_ATTEMPTS):
            asked: list[Params] = []
            ids: set[str] = set()
            totals: list[int] = []
            cursor: str | None = "*"
            while cursor:
                asked.append({**params, "per_page": PAGE, "cursor": cursor})
                page, before = self._page(entity, asked[-1]), len(ids)
                ids.update(record["id"] for record in page["results"])
                totals.append(page["meta"]["count"])
                on_page(len(ids), totals[-1])
                # A full last page still has a cursor, and following it would cost a request.
                is_whole = len(ids) == min(totals) == max(totals)
                cursor = None if is_whole or len(ids) == before else page["meta"]["next_cursor"]
            # The index is live, so a work that came or went meanwhile may or may not be here.
            if len(ids) >= min(totals):
                return (record for each in asked for record in self._page(entity, each)["results"])
            for each in asked:
                self._replies.forget((entity, each))
        raise self._incomplete(len(ids), totals[-1], params["filter"])

    def groups(self, filter: str, by: str) -> dict[str, int]:
        """How many works have each value of `by`, which every one of them must have."""

        def ask() -> dict[str, int]:
            for _ in range(_ATTEMPTS):
                groups, total = self.some_groups(filter, by)
                if sum(groups.values()) == total:
                    return groups
            raise self._incomplete(sum(groups.values()), total, filter)

        return self._replies.kept((filter, by), ask)

    def some_groups(self, filter: str, by: str) -> tuple[dict[str, int], int]:
        """The groups, and the number of works, including those that are in none."""
        params: Params = {"filter": filter, "group_by": by}
        groups: dict[str, int] = {}
        cursor: str | None = "*"
        while cursor:
            page = self._get("works", {**params, "cursor": cursor}, _GroupsPage)
            before = len(groups)
            # A short page is filled up with empty groups, which may repeat those of other pages.
            groups |= {group.key: group.count for group in page.group_by if group.count}
            is_last = len(groups) == before or sum(groups.values()) >= page.meta.count
            cursor = None if is_last else page.meta.next_cursor
        return groups, page.meta.count

    def _page(self, entity: str, params: Params) -> Json:
        return self._replies.kept(
            (entity, params), lambda: self._get(entity, params, _Page).model_dump()
        )

    def _get(self, entity: str, params: Params, shape: type[Counted]) -> Counted:
        """A search that times out answers with a part of the works, and with a total to match."""
        for _ in range(_ATTEMPTS):
            if not (reply := self._client.get(entity, params, shape)).meta.timed_out:
                return reply
        raise OcaError(
            f"{self._client.name}: its search timed out in each of {_ATTEMPTS} attempts at "
            f"{str(params['filter'])[:200]}. Repeat the command later"
        )

    def _incomplete(self, found: int, total: int, filter: object) -> OcaError:
        return OcaError(
            f"{self._client.name}: gave {found:,} records where it counts {total:,}, in each of "
            f"{_ATTEMPTS} attempts at {str(filter)[:200]}. Repeat the command later"
        )
