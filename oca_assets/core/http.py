"""The HTTP client of every web service: timeouts, pacing, retries, and errors that hold no key."""

import json
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlencode

import requests
import tenacity
from pydantic import AliasPath, Field, TypeAdapter, ValidationError
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from oca_assets import __version__
from oca_assets.core.errors import OcaError, without_credentials
from oca_assets.core.progress import log

T = TypeVar("T")
Params = Mapping[str, str | int]

TIMEOUT_SECONDS = (15.0, 120.0)  # to connect, and of silence within a reply
ATTEMPTS = 6
FIRST_WAIT_SECONDS = 1.0  # each further wait is twice as long
LONGEST_WAIT_SECONDS = 300  # a server that asks for more is better left for later

_LONGEST_VALUE_SHOWN = 200
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524)
_BROKEN_CONNECTION = (
    requests.ConnectionError,
    requests.Timeout,
    requests.exceptions.ChunkedEncodingError,
    requests.exceptions.ContentDecodingError,
)


class HttpError(OcaError):
    """`status` is that of the server's refusal, or None where there was no usable reply."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class TransientError(HttpError):
    """A failure that another attempt may not meet."""

    retry_after = 0.0


def found_at(*path: str, **options: Any) -> Any:
    """A field of a reply's shape. Without a `default`, a reply that lacks it is an error."""
    return Field(validation_alias=AliasPath(*path), **options)


def request_name(method: str, path: str, params: Params | None = None) -> str:
    """A request as messages name it, such as `GET /works?cursor=*`. Long values are cut."""
    shown = {name: str(value)[:_LONGEST_VALUE_SHOWN] for name, value in (params or {}).items()}
    return f"{method} /{path}?{urlencode(shown, safe=':,|*/()=')}".removesuffix("?")


class Client(AbstractContextManager["Client"]):
    """One service. Paths are below `base_url`, and the empty path is that URL itself.

    The values of `secret_headers` go to that host only, and never into a message.
    `explain` sees each refusal first. If it returns a cause, nothing is tried again.
    """

    def __init__(
        self,
        base_url: str,
        *,
        secret_headers: Mapping[str, str] | None = None,
        per_second: float | None = None,
        explain: Callable[[requests.Response], str | None] = lambda reply: None,
    ) -> None:
        self.name = without_credentials(base_url)
        self.requests_sent = 0
        self._base_url, self._explain = base_url, explain
        self._interval, self._next_start = 1 / per_second if per_second else 0.0, 0.0
        self._secrets = [value.split()[-1] for value in (secret_headers or {}).values()]
        self.session = _Session(secret_headers or {})

    def __exit__(self, *error: object) -> None:
        self.session.close()

    def get(self, path: str, params: Params, shape: type[T]) -> T:
        """A JSON reply, `checked` against `shape`."""
        request = request_name("GET", path, params)

        def read(reply: requests.Response) -> object:
            try:
                # Not pydantic's parser, which refuses half a surrogate pair.
                return json.loads(reply.content)
            except (ValueError, RecursionError):
                raise TransientError(str(self.bad_reply(request, "is not JSON"))) from None

        return self.checked(self.send("GET", path, read, params=params), shape, request)

    def checked(self, body: object, shape: type[T], request: str) -> T:
        """`body` as `shape`, which is a pydantic model or any type that pydantic can check.

        A shape gives no default to a key that the protocol promises, so that a reply without
        that key is an error and never passes for an empty answer.
        """
        try:
            return TypeAdapter(shape).validate_python(body)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"])) or "its top level"
            fault = "lacks" if first["type"] == "missing" else "is not of the expected form, at"
            raise self.bad_reply(request, f"{fault} {where}") from None

    def bad_reply(self, request: str, fault: str) -> HttpError:
        """The error for a reply that breaks the protocol. `request` is from `request_name`."""
        return HttpError(self._about(f"the reply to {request} {fault}"))

    def download(self, path: str, to: Path) -> None:
        def save(reply: requests.Response) -> None:
            with to.open("wb") as file:
                file.writelines(reply.iter_content(1 << 20))

        self.send("GET", path, save)

    def send(
        self,
        method: str,
        path: str,
        read: Callable[[requests.Response], T],
        accept: Collection[int] = (),
        **options: Any,
    ) -> T:
        """What `read` makes of a success, or of a reply whose status is in `accept`.

        `options` are those of `requests`. Only GET and HEAD are sent again, since a write that
        seemed to fail may have been carried out.
        """
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            stop=tenacity.stop_after_attempt(ATTEMPTS if method in ("GET", "HEAD") else 1),
            wait=_seconds_to_wait,
            before_sleep=_say_why,
            reraise=True,
        )
        return retrying(lambda: self._attempt(method, path, read, accept, options))

    def _attempt(
        self,
        method: str,
        path: str,
        read: Callable[[requests.Response], T],
        accept: Collection[int],
        options: Mapping[str, Any],
    ) -> T:
        if (early := self._next_start - time.monotonic()) > 0:
            time.sleep(early)
        self._next_start = time.monotonic() + self._interval
        self.requests_sent += 1
        url = f"{self._base_url.rstrip('/')}/{path}" if path else self._base_url
        # The text of an exception of `requests` is never shown: it quotes URLs and headers.
        try:
            with self.session.request(
                method, url, stream=True, timeout=TIMEOUT_SECONDS, **options
            ) as reply:
                if not reply.ok and reply.status_code not in accept:
                    raise self._refusal(reply)
                return read(reply)
        except requests.exceptions.SSLError:
            raise HttpError(self._about("no secure connection could be made (TLS)")) from None
        except _BROKEN_CONNECTION as error:
            cause = f"the connection failed ({type(error).__name__})"
            raise TransientError(self._about(cause)) from None
        except requests.RequestException as error:
            raise HttpError(self._about(f"cannot be asked ({type(error).__name__})")) from None

    def _refusal(self, reply: requests.Response) -> HttpError:
        status = reply.status_code
        if cause := self._explain(reply):
            return HttpError(self._about(cause), status)
        message = self._about(f"the server answered {status} {reply.reason}")
        if "json" in reply.headers.get("Content-Type", ""):
            message += f": {' '.join(self._without_secrets(reply.text).split())[:300]}"
        if status not in _PASSING_STATUSES:
            return HttpError(message, status)
        error = TransientError(message, status)
        error.retry_after = _retry_after(reply)
        if error.retry_after > LONGEST_WAIT_SECONDS:
            return HttpError(f"{message}; try again in {error.retry_after / 60:,.0f} min", status)
        return error

    def _about(self, cause: str) -> str:
        return self._without_secrets(f"{self.name}: {cause}")

    def _without_secrets(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text


class _Session(requests.Session):
    def __init__(self, secret_headers: Mapping[str, str]) -> None:
        super().__init__()
        self._secret_headers = secret_headers
        self.headers["User-Agent"] = f"oca-assets/{__version__}"
        if secret_headers:  # as `auth`, or else an entry in ~/.netrc would take their place
            self.auth = self._sign

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers.update(self._secret_headers)
        return request

    def rebuild_auth(
        self, prepared_request: requests.PreparedRequest, response: requests.Response
    ) -> None:
        """On a redirect to another host, `requests` itself drops only `Authorization`."""
        if self.should_strip_auth(response.url, prepared_request.url or ""):  # type: ignore[no-untyped-call]
            for name in self._secret_headers:
                prepared_request.headers.pop(name, None)
        super().rebuild_auth(prepared_request, response)  # type: ignore[no-untyped-call]


def _retry_after(reply: requests.Response) -> float:
    try:
        return Retry().parse_retry_after(reply.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0


def _failure(state: tenacity.RetryCallState) -> TransientError:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, TransientError)
    return error


def _seconds_to_wait(state: tenacity.RetryCallState) -> float:
    return max(_failure(state).retry_after, FIRST_WAIT_SECONDS * 2.0 ** (state.attempt_number - 1))


def _say_why(state: tenacity.RetryCallState) -> None:
    log.info(f"{_failure(state)}; trying again in {state.upcoming_sleep:.0f} s")
