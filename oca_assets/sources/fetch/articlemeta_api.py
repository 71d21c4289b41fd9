"""ArticleMeta's public API: all the documents of a journal.

Its pages are ordered by the processing date alone, so documents of one date can repeat or be
skipped from page to page. If some are missing, the list of identifiers says which ones to ask for
singly.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import ceil
from typing import Any

from pydantic import BaseModel

from oca_assets.core.errors import OcaError
from oca_assets.core.files import digest
from oca_assets.core.http import Client, Params
from oca_assets.core.settings import Settings
from oca_assets.sources.articlemeta.document import FIELDS
from oca_assets.sources.fetch.folder import Replies

Json = dict[str, Any]
Key = tuple[str, str]  # code and collection

PAGE = 100
# Each further pass cuts the pages elsewhere, and so skips other identifiers.
_IDENTIFIER_PAGES = (1000, 877, 761, 613, 499, 97, 83, 47)
# By default the API leaves out what was processed after the start of its own day.
_ANY_DATE = {"until": "2999-12-31"}


class _Meta(BaseModel):
    total: int


class _Document(BaseModel, extra="allow"):
    code: str | None = None
    collection: str | None = None


class _Page(BaseModel):
    meta: _Meta
    objects: list[_Document]


def articlemeta_client(settings: Settings) -> Client:
    return Client(settings.articlemeta_api_url, per_second=10)


class ArticleMetaApi:
    def __init__(self, client: Client, replies: Replies) -> None:
        self._client, self._replies = client, replies

    def count(self, issn: str) -> int:
        return self._get("articles/", issn, 1, 0).meta.total

    def documents(self, issns: Iterable[str], on_page: Callable[[int, int], None]) -> list[Json]:
        """Each once, with only the fields that the method reads."""
        found: dict[Key, Json] = {}
        for issn in issns:
            total = self._replies.kept(("total", issn), partial(self.count, issn))
            # A journal's other ISSN mostly lists the same documents again.
            own = {key for key, each in found.items() if issn in (each.get("code_title") or ())}
            if total - len(own) >= ceil(total / PAGE):
                for document in self._paged(issn, total, on_page):
                    found[_key(document)] = document
                    own.add(_key(document))
            if len(own) < total:
                found |= self._skipped(issn, own)
        return [found[key] for key in sorted(found)]

    def _paged(self, issn: str, total: int, on_page: Callable[[int, int], None]) -> Iterator[Json]:
        offset = 0
        while offset < total:
            page = self._replies.kept((issn, offset), partial(self._page, issn, offset))
            offset = offset + len(page) if page else total
            on_page(min(offset, total), total)
            yield from page

    def _skipped(self, issn: str, known: set[Key]) -> dict[Key, Json]:
        found = {}
        for key in sorted(self._identifiers(issn, known) - known):
            if (document := self._replies.kept(key, partial(self._document, *key))) is None:
                self._replies.forget(key)
                raise OcaError(
                    f"{self._client.name}: lists {':'.join(key)} but does not give it. "
                    "Repeat the command later"
                )
            found[key] = document
        return found

    def _identifiers(self, issn: str, known: set[Key]) -> set[Key]:
        keys = set(known)
        for limit in _IDENTIFIER_PAGES:
            offset, total = 0, 1
            while offset < total:
                page = self._get("article/identifiers/", issn, limit, offset)
                keys |= {_key(dict(each)) for each in page.objects}
                total = page.meta.total
                # The server may give fewer than it was asked for.
                offset = offset + len(page.objects) if page.objects else total
            if len(keys) >= total:
                return keys
        raise OcaError(
            f"{self._client.name}: lists {len(keys):,} of the {total:,} records that it counts for "
            f"{issn}. Repeat the command later"
        )

    def _page(self, issn: str, offset: int) -> list[Json]:
        return [_trimmed(each) for each in self._get("articles/", issn, PAGE, offset).objects]

    def _document(self, code: str, collection: str) -> Json | None:
        params = {"code": code, "collection": collection}
        document: _Document | None = self._client.get("article/", params, _Document | None)  # type: ignore[arg-type]
        return _trimmed(document) if document else None

    def _get(self, path: str, issn: str, limit: int, offset: int) -> _Page:
        params: Params = {"issn": issn, "limit": limit, "offset": offset, **_ANY_DATE}
        return self._client.get(path, params, _Page)


def _key(document: Json) -> Key:
    """Some old documents lack the one or the other, and can only be told by their content."""
    return document.get("code") or digest(document), document.get("collection") or ""


def _trimmed(document: _Document) -> Json:
    whole = document.model_dump(exclude_unset=True)
    return _only(whole, [field.split(".") for field in FIELDS])


def _only(value: Json, paths: list[list[str]]) -> Json:
    kept = {}
    for key, inner in value.items():
        if below := [path[1:] for path in paths if path[0] == key]:
            kept[key] = _only(inner, below) if all(below) and isinstance(inner, dict) else inner
    return kept
