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

from oca_assets.core.files import digest
from oca_assets.core.http import Client, Params, request_name
from oca_assets.core.settings import Settings
from oca_assets.sources.articlemeta.document import FIELDS
from oca_assets.sources.articlemeta.editorial import without_addresses
from oca_assets.sources.fetch.folder import Replies

Json = dict[str, Any]
Key = tuple[str, str]  # code and collection

PAGE = 100
PER_SECOND = 3  # what SciELO's own client says that the servers allow
# A record is sent with its references, which cannot be left out. Most weigh between these bytes.
RECORD_SIZES = (60_000, 200_000)
_IDENTIFIERS = "article/identifiers/"
# Each further pass cuts the pages elsewhere, and so skips other identifiers.
_IDENTIFIER_PAGES = (1000, 877, 761, 613, 499, 97, 83, 47)
# By default the API leaves out what was processed after the start of its own day.
_ANY_DATE = {"until": "2999-12-31"}


class _Meta(BaseModel):
    total: int


class _Document(BaseModel, extra="allow"):
    code: str | None = None
    collection: str | None = None
    article: Any


class _Page(BaseModel):
    meta: _Meta
    objects: list[_Document]


class _Identifier(BaseModel):
    code: str
    collection: str


class _IdentifiersPage(BaseModel):
    meta: _Meta
    objects: list[_Identifier]


def articlemeta_client(settings: Settings) -> Client:
    return Client(settings.articlemeta_api_url, per_second=PER_SECOND)


class ArticleMetaApi:
    def __init__(self, client: Client, replies: Replies) -> None:
        self._client, self._replies = client, replies

    def count(self, issn: str) -> int:
        return self._client.get("articles/", _params(issn, 1, 0), _Page).meta.total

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
                raise self._client.bad_reply(
                    request_name("GET", "article/", {"code": key[0], "collection": key[1]}),
                    "is empty, although the server lists that record. Repeat the command later",
                )
            found[key] = document
        return found

    def _identifiers(self, issn: str, known: set[Key]) -> set[Key]:
        keys = set(known)
        for limit in _IDENTIFIER_PAGES:
            offset, total = 0, 1
            while offset < total:
                params = _params(issn, limit, offset)
                page = self._client.get(_IDENTIFIERS, params, _IdentifiersPage)
                keys |= {(each.code, each.collection) for each in page.objects}
                total = page.meta.total
                # The server may give fewer than it was asked for.
                offset = offset + len(page.objects) if page.objects else total
            if len(keys) >= total:
                return keys
        raise self._client.bad_reply(
            request_name("GET", _IDENTIFIERS, {"issn": issn}),
            f"lists {len(keys):,} of the {total:,} records that it counts. "
            "Repeat the command later",
        )

    def _page(self, issn: str, offset: int) -> list[Json]:
        page = self._client.get("articles/", _params(issn, PAGE, offset), _Page)
        return [_trimmed(each) for each in page.objects]

    def _document(self, code: str, collection: str) -> Json | None:
        params = {"code": code, "collection": collection}
        document: _Document | None = self._client.get("article/", params, _Document | None)  # type: ignore[arg-type]
        return _trimmed(document) if document else None


def _params(issn: str, limit: int, offset: int) -> Params:
    return {"issn": issn, "limit": limit, "offset": offset, **_ANY_DATE}


def _key(document: Json) -> Key:
    """Some old documents lack the one or the other, and can only be told by their content."""
    return document.get("code") or digest(document), document.get("collection") or ""


def _trimmed(document: _Document) -> Json:
    whole = document.model_dump(exclude_unset=True)
    kept = _only(whole, [field.split(".") for field in FIELDS])
    article = kept.get("article")
    for tag in ("v10", "v70", "v240") if isinstance(article, dict) else ():
        if tag in kept["article"]:
            kept["article"][tag] = without_addresses(kept["article"][tag])
    return kept


def _only(value: Json, paths: list[list[str]]) -> Json:
    kept = {}
    for key, inner in value.items():
        if below := [path[1:] for path in paths if path[0] == key]:
            kept[key] = _only(inner, below) if all(below) and isinstance(inner, dict) else inner
    return kept
