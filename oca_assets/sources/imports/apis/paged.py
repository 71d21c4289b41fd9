"""Reading a list page by page, within the source's cap, until it is as long as the source says."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from oca_assets.core.errors import OcaError
from oca_assets.core.http import HttpError, Params
from oca_assets.sources.imports.apis.api import Api, Days, Json
from oca_assets.sources.imports.apis.replies import KeptReplies
from oca_assets.sources.imports.values import at

_ATTEMPTS = 3  # at a list that changed, or changed its order, while it was read


@dataclass(frozen=True)
class Place:
    """Where the next page begins, in each of the ways that sources count."""

    page: int = 1
    offset: int = 0
    cursor: str = "*"


@dataclass(frozen=True)
class Page:
    total: int
    entries: list[Any]
    next_cursor: str | None = None


class PagedApi(Api):
    path = ""
    id_field: str
    cap: int | None = None  # the most entries that one query gives

    @abstractmethod
    def params(self, query: str, days: Days, place: Place) -> Params: ...

    @abstractmethod
    def page(self, reply: Json) -> Page: ...

    def entries(self, query: str, days: Days, replies: KeptReplies) -> list[Any]:
        return _Listing(self, query, replies).entries(days)


class _Listing:
    def __init__(self, api: PagedApi, query: str, replies: KeptReplies) -> None:
        self._api, self._query, self._replies = api, query, replies
        self._asked: list[object] = []

    def entries(self, days: Days) -> list[Any]:
        found: list[Any] = []
        asked_before = len(self._asked)
        total = self._page(days, Place(), attempt=0).total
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
            cause = f"gave {given:,} records where it counts {total:,}. Repeat the command later"
            raise self._failure(days, cause, asked_before)
        return found

    def _pages(self, days: Days, attempt: int) -> Iterator[Page]:
        place, seen = Place(), set[str]()
        for number in count(2):
            page = self._page(days, place, attempt)
            yield page
            before, offset = len(seen), place.offset + len(page.entries)
            seen |= self._ids(page.entries)
            # Not by the cursor: Crossref can give the same one twice running.
            is_past_end = page.next_cursor is None and offset >= page.total
            is_past_cap = self._api.cap is not None and offset >= self._api.cap
            if len(seen) == before or len(seen) >= page.total or is_past_end or is_past_cap:
                return
            place = Place(number, offset, page.next_cursor or "*")

    def _page(self, days: Days, place: Place, attempt: int) -> Page:
        params = self._api.params(self._query, days, place)
        self._asked.append(key := (params, place.page, attempt))
        reply = self._replies.kept(key, partial(self._ask, params, place))
        return self._api.page(reply) if reply else Page(0, [])

    def _ask(self, params: Params, place: Place) -> Json | None:
        try:
            reply = self._api.client.get(self._api.path, params, Json)
        except HttpError as error:
            if place.cursor != "*" and error.status in (400, 404):
                return None  # the cursor lapsed, as it does before a harvest is resumed
            raise
        try:
            self._api.page(reply)  # before it is kept
        except (AttributeError, LookupError, TypeError, ValueError):
            raise HttpError(
                f"{self._api.client.name}: the reply is not a list from {self._api.title}"
            ) from None
        return reply

    def _ids(self, entries: list[Any]) -> set[str]:
        """An entry that has no id still counts, and is rejected later."""
        return {str(at(entry, self._api.id_field) or entry) for entry in entries}

    def _failure(self, days: Days, cause: str, asked_before: int) -> OcaError:
        """The replies that led to it are dropped, or else it would come again for ever."""
        for key in self._asked[asked_before:]:
            self._replies.forget(key)
        return OcaError(f"{self._api.title}, {days}: {cause}")
