"""Reading a list page by page, within the source's cap, until it is as long as the source says."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from pydantic import BaseModel

from oca_assets.core.errors import OcaError
from oca_assets.core.http import HttpError, Params, request_name
from oca_assets.imports.sources.apis.api import Api, Days, Json
from oca_assets.imports.sources.apis.replies import KeptReplies
from oca_assets.imports.sources.values import at

_ATTEMPTS = 3  # at a list that changed, or changed its order, while it was read


@dataclass(frozen=True)
class Position:
    """Where the next page begins, in each of the ways that sources count."""

    page: int = 1
    offset: int = 0
    cursor: str = "*"


class Page(BaseModel):
    """Each source has a subclass, which says where in its replies these are `found_at`."""

    total: int
    entries: list[Any]
    next_cursor: str | None = None


class PagedApi(Api):
    path = ""
    id_field: str
    page_shape: type[Page]
    cap: int | None = None  # the most entries that one query gives

    @abstractmethod
    def params(self, query: str, days: Days, position: Position) -> Params: ...

    def entries(self, query: str, days: Days, replies: KeptReplies) -> list[Any]:
        return _Listing(self, query, replies).entries(days)


class _Listing:
    def __init__(self, api: PagedApi, query: str, replies: KeptReplies) -> None:
        self._api, self._query, self._replies = api, query, replies
        self._asked: list[object] = []

    def entries(self, days: Days) -> list[Any]:
        found: list[Any] = []
        asked_before = len(self._asked)
        total = self._page(days, Position(), attempt=0).total
        if self._api.cap and total > self._api.cap:
            if days.first == days.last:
                raise self._failure(
                    days,
                    f"counts {total:,} records on one day, and gives at most {self._api.cap:,}. "
                    "Narrow the query, or split it into a list of queries",
                    asked_before,
                )
            found = [entry for half in days.halves() for entry in self.entries(half)]
        else:
            for attempt in range(_ATTEMPTS):
                pages = list(self._pages(days, attempt))
                found += [entry for page in pages for entry in page.entries]
                total = max(page.total for page in pages)
                if len(self._ids(found)) >= total:
                    break
        if (given := len(self._ids(found))) < total:
            request = self._name(self._api.params(self._query, days, Position()))
            cause = (
                f"{request} gave {given:,} records where it counts {total:,}. "
                "Repeat the command later"
            )
            raise self._failure(days, cause, asked_before)
        return found

    def _pages(self, days: Days, attempt: int) -> Iterator[Page]:
        position, seen = Position(), set[str]()
        for number in count(2):
            page = self._page(days, position, attempt)
            yield page
            before, offset = len(seen), position.offset + len(page.entries)
            seen |= self._ids(page.entries)
            # A cursor that repeats is no sign of the end, but a list whose cursors stop has ended.
            is_past_end = offset >= page.total or (position.cursor != "*" and not page.next_cursor)
            is_past_cap = self._api.cap is not None and offset >= self._api.cap
            if len(seen) == before or len(seen) >= page.total or is_past_end or is_past_cap:
                return
            position = Position(number, offset, page.next_cursor or "*")

    def _page(self, days: Days, position: Position, attempt: int) -> Page:
        params = self._api.params(self._query, days, position)
        self._asked.append(key := (params, position.page, attempt))
        # A cursor can lapse before a harvest is resumed. The last attempt has only fresh ones.
        may_lapse = position.cursor != "*" and attempt < _ATTEMPTS - 1
        reply = self._replies.kept(key, partial(self._ask, params, may_lapse))
        return Page(total=0, entries=[]) if reply is None else self._checked(reply, params)

    def _ask(self, params: Params, may_lapse: bool) -> Json | None:
        try:
            reply = self._api.client.get(self._api.path, params, Json)
        except HttpError as error:
            if may_lapse and error.status in (400, 404):
                return None
            raise
        self._checked(reply, params)  # before it is kept
        return reply

    def _checked(self, reply: Json, params: Params) -> Page:
        return self._api.client.checked(reply, self._api.page_shape, self._name(params))

    def _name(self, params: Params) -> str:
        return request_name("GET", self._api.path, params)

    def _ids(self, entries: list[Any]) -> set[str]:
        """An entry that has no id still counts, and is rejected later."""
        return {str(at(entry, self._api.id_field) or entry) for entry in entries}

    def _failure(self, days: Days, cause: str, asked_before: int) -> OcaError:
        """The replies that led to it are dropped, or else it would come again for ever."""
        for key in self._asked[asked_before:]:
            self._replies.forget(key)
        return OcaError(f"{self._api.title}, {days}: {cause}")
