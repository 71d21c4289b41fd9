"""DSpace's REST API: its login, CSRF tokens and pages."""

import json
import re
import time
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Any, Self, TypeVar
from urllib.parse import quote_plus, urlsplit

import requests

from oca_assets.core import http
from oca_assets.core.errors import OcaError
from oca_assets.core.http import Client, HttpError, Params, request_name
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.imports.dspace.replies import Page, Root
from oca_assets.imports.sources.values import at

T = TypeVar("T")
Json = dict[str, Any]

PAGE_SIZE = 100
# A token lasts 30 minutes by default. A search with an expired one is not refused: it is answered
# as for a visitor. So we log in again long before that.
SECONDS_OF_A_LOGIN = 300
NOT_FOR_US = (403, 404)


class LoginError(OcaError):
    """No further request can succeed."""


@dataclass(frozen=True)
class _Reply:
    request: str
    status: int
    content: bytes
    token: str | None


def solr_phrase(text: str) -> str:
    """Inside quotes, only a quote and a backslash mean anything to Solr."""
    return '"' + re.sub(r'(["\\])', r"\\\1", " ".join(text.split())) + '"'


class DSpaceClient(Client):
    """Each reply is checked against a shape from `replies`.

    It never logs out, since that would end the account's logins everywhere.
    """

    def __init__(self, url: str, settings: Settings) -> None:
        super().__init__(url, explain=_explain)
        self.url = url
        self._user, self._password = settings.dspace_user, settings.dspace_password
        if bool(self._user) != bool(self._password):
            raise LoginError("set both OCA_DSPACE_USER and OCA_DSPACE_PASSWORD, or neither")
        if self._password:
            # Also as a server might quote it back.
            in_json = json.dumps(self._password)[1:-1]
            self._secrets += [self._password, quote_plus(self._password), in_json]
        self._token: str | None = None
        self._csrf: str | None = None
        self._logged_in_at = 0.0
        # With an `auth` of its own, the session takes nothing from ~/.netrc.
        self.session.auth = self._sign
        self.session.hooks["response"].append(self._note_csrf)

    def __enter__(self) -> Self:
        return self

    @property
    def has_login(self) -> bool:
        return bool(self._user)

    def root(self) -> Root:
        """Asked without a login, so that the password goes to nothing but a DSpace."""
        reply = self._send("GET", "", (404,), {})
        try:
            root = json.loads(reply.content)
        except ValueError:
            root = None
        if not at(root, "dspaceVersion") and at(root, "type") != "root":
            raise OcaError(
                f"{self.name} is not the REST API of DSpace 7 or later; check `url` in [repository]"
            )
        return self.checked(root, Root, reply.request)

    def read(self, path: str, shape: type[T], params: Params | None = None) -> T:
        return self._as(shape, self._ask("GET", path, (), {"params": params}))

    def find(
        self,
        path: str,
        shape: type[T],
        params: Params | None = None,
        absent: Collection[int] = (404,),
    ) -> T | None:
        """None for a status in `absent`."""
        reply = self._ask("GET", path, absent, {"params": params})
        return None if reply.status in absent else self._as(shape, reply)

    def write(self, method: str, path: str, shape: type[T], **options: Any) -> T:
        """`shape` is `object` where the reply may have no body."""
        return self._as(shape, self._ask(method, path, (), options))

    def post_uris(self, path: str, shape: type[T], *resources: str, **options: Any) -> T:
        uris = "\n".join(f"{self.url}/{resource}" for resource in resources).encode()
        headers = {"Content-Type": "text/uri-list"}
        return self.write("POST", path, shape, data=uris, headers=headers, **options)

    def entries(
        self, path: str, name: str, shape: type[T], params: Params | None = None
    ) -> list[T]:
        """All of a list, which the server embeds as `name`.

        The server may shrink the page size, so only `totalPages` tells where the end is.
        """
        entries: list[T] = []
        number, count = 0, 1
        while number < count:
            asked = {**(params or {}), "page": number, "size": PAGE_SIZE}
            body, request = self.read(path, Json, asked), request_name("GET", path, asked)
            page, listed = self.checked(body, Page, request), at(body, "_embedded", name)
            # DSpace leaves out a list that is empty, but then it counts no entries.
            if page.total and not (listed and isinstance(listed, list)):
                raise self.bad_reply(request, f"lacks _embedded.{name}")
            entries += (self.checked(each, shape, request) for each in listed or ())
            number, count = number + 1, page.total_pages
        return entries

    def _ask(self, method: str, path: str, accept: Collection[int], options: Json) -> _Reply:
        is_stale = time.monotonic() - self._logged_in_at > SECONDS_OF_A_LOGIN
        if self.has_login and (not self._token or is_stale):
            self._log_in()
        reply = self._send(method, path, (*accept, 401), options)
        if reply.status == 401 and self.has_login:
            self._log_in()
            return self._send(method, path, accept, options)
        if reply.status == 401:
            raise LoginError(
                f"{self.name} asks for a login; set OCA_DSPACE_USER and OCA_DSPACE_PASSWORD"
            )
        return reply

    def _log_in(self) -> None:
        self._token = None
        if not self._csrf:  # before 7.5 there is no such path, and the first refusal brings one
            self._send("GET", "security/csrf", (401, *NOT_FOR_US, 405), {})
        form = {"user": self._user, "password": self._password}
        reply = self._send("POST", "authn/login", (401,), {"data": form})
        if reply.status == 401 or not reply.token:
            raise LoginError(
                f"{self.name} refused the login; check OCA_DSPACE_USER and OCA_DSPACE_PASSWORD"
            )
        self._token, self._logged_in_at = reply.token, time.monotonic()
        self._secrets.append(reply.token.split()[-1])

    def _send(self, method: str, path: str, accept: Collection[int], options: Json) -> _Reply:
        """A write is sent again only after a refusal that shows that it was not carried out."""
        read = partial(self._read, request_name(method, path, options.get("params")))
        renewed_csrf, attempt = False, 1
        while True:
            csrf = self._csrf
            try:
                # A redirect could take the password to another server.
                return self.send(method, path, read, accept, allow_redirects=False, **options)
            except HttpError as error:
                wait = getattr(error, "retry_after", None)
                if method == "GET":
                    raise
                if error.status == 403 and self._csrf != csrf and not renewed_csrf:
                    renewed_csrf = True
                elif error.status == 429 and wait is not None and attempt < http.ATTEMPTS:
                    wait = max(wait, http.FIRST_WAIT_SECONDS * 2 ** (attempt - 1))
                    log.info(f"{error}; trying again in {wait:.0f} s")
                    time.sleep(wait)
                    attempt += 1
                else:
                    raise

    def _read(self, request: str, reply: requests.Response) -> _Reply:
        if reply.is_redirect:
            cause = "redirects to another address; give that one as `url` in [repository]"
            raise HttpError(self._about(cause))
        return _Reply(request, reply.status_code, reply.content, reply.headers.get("Authorization"))

    def _as(self, shape: type[T], reply: _Reply) -> T:
        if not reply.content and shape is not object:
            raise self.bad_reply(reply.request, "is empty")
        try:
            body = json.loads(reply.content or "null")
        except (ValueError, RecursionError):
            raise self.bad_reply(reply.request, "is not JSON") from None
        return self.checked(body, shape, reply.request)

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._token:
            request.headers["Authorization"] = self._token
        if self._csrf:
            request.headers["X-XSRF-TOKEN"] = self._csrf
        return request

    def _note_csrf(self, reply: requests.Response, **options: object) -> None:
        self._csrf = reply.headers.get("DSPACE-XSRF-TOKEN") or self._csrf


def _explain(reply: requests.Response) -> str | None:
    if reply.status_code == 403 and "CSRF" in reply.text:
        return "the CSRF token was refused; a proxy may be dropping DSpace's cookie or header"
    if reply.status_code == 403:
        path = urlsplit(reply.url).path.partition("/api/")[2]
        return f"this account is not allowed to {reply.request.method} {path}"
    return None
