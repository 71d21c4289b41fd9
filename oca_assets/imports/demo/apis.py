"""The six APIs on loopback, with their keys, page sizes, caps and errors.

Each gives those of its records whose `date` is in the range that is asked for. It checks a
query's quotes and brackets, and does not interpret the rest of it.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, timedelta
from email.message import Message
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from oca_assets.imports.demo import api_forms as forms
from oca_assets.imports.demo.loopback import RefusalError, on_loopback
from oca_assets.schema.import_records import Record

KEY = "stand-in-key"
_DAY = r"(\d{4}-\d\d-\d\d)"
_EMPTY_SCOPUS = [{"@_fa": "true", "error": "Result set was empty"}]


@dataclass
class Request:
    source: str
    path: str
    params: dict[str, str]
    headers: Message


@dataclass
class ApiStandIn:
    """`records` are by the name of a section of [sources], whose `url` is `url_of(name)`."""

    records: Mapping[str, Sequence[Record]]
    key: str = KEY
    url: str = ""
    requests: list[Request] = field(default_factory=list)
    caps: dict[str, int] = field(
        default_factory=lambda: {"wos": 100_000, "scopus": 5000, "zenodo": 10_000}
    )
    # Sees each reply, and may change it or raise a refusal.
    fault: Callable[[Request, Any], None] = lambda request, reply: None

    def url_of(self, source: str) -> str:
        return f"{self.url}/{source}"

    @property
    def keys(self) -> dict[str, str]:
        """The settings that open it."""
        keyed = ("wos", "wos_starter", "scopus", "openalex")
        return {f"{source}_api_key": self.key for source in keyed}

    def answer(self, request: Request) -> Any:
        self.requests.append(request)
        try:
            reply = getattr(self, f"_{request.source}")(request)
            if request.source != "openalex":  # the only one that sends its nulls
                reply = forms.without_blanks(reply)
        except (AttributeError, LookupError, ValueError) as error:
            raise RefusalError(400, {"message": f"Invalid request: {error}"}) from None
        self.fault(request, reply)
        return reply

    def _dated(self, source: str, pattern: str, asked: str, margin: int = 0) -> list[Record]:
        """`margin` is 1 where the ends of a range are not in it."""
        (ends,) = re.findall(pattern, asked)
        first, last = map(date.fromisoformat, ends)
        span = str(first + timedelta(margin)), str(last - timedelta(margin))
        return [r for r in self.records.get(source, ()) if span[0] <= forms.day_of(r) <= span[1]]

    def _page(
        self, source: str, found: list[Record], start: int, size: int, most: int
    ) -> list[Record]:
        if start < 0 or size > most or start + size > self.caps.get(source, start + size):
            raise ValueError("the page is too large, or beyond what one query gives")
        return found[start : start + size]

    def _wos(self, request: Request) -> Any:
        asked = request.params
        self._check(request, "X-ApiKey", asked["usrQuery"])
        found = self._dated("wos", f"^{_DAY} {_DAY}$", asked["createdTimeSpan"])
        page = self._page("wos", found, int(asked["firstRecord"]) - 1, int(asked["count"]), 100)
        records = {"REC": list(map(forms.wos, page))} if page else ""
        return forms.collapsed(
            {"Data": {"Records": {"records": records}}, "QueryResult": {"RecordsFound": len(found)}}
        )

    def _wos_starter(self, request: Request) -> Any:
        asked, size = request.params, int(request.params["limit"])
        self._check(request, "X-ApiKey", asked["q"])
        found = self._dated("wos_starter", f"^{_DAY} {_DAY}$", asked["publishTimeSpan"])
        page = self._page("wos", found, (int(asked["page"]) - 1) * size, size, 50)
        return {"metadata": {"total": len(found)}, "hits": list(map(forms.wos_starter, page))}

    def _scopus(self, request: Request) -> Any:
        asked, is_complete = request.params, request.params["view"] == "COMPLETE"
        self._check(request, "X-ELS-APIKey", asked["query"])
        if request.headers["Accept"] != "application/json":
            raise ValueError("the reply would be XML")
        dates = r"ORIG-LOAD-DATE AFT (\d{8}) AND ORIG-LOAD-DATE BEF (\d{8})"
        found = self._dated("scopus", dates, asked["query"], margin=1)
        start = int(asked.get("start") or asked["cursor"].replace("*", "0"))
        cap = "scopus" if "start" in asked else "none"
        page = self._page(cap, found, start, int(asked["count"]), 25 if is_complete else 200)
        results = {
            "opensearch:totalResults": str(len(found)),
            "cursor": {"@next": str(start + len(page))} if "cursor" in asked else None,
            "entry": [forms.scopus(record, is_complete) for record in page] or _EMPTY_SCOPUS,
        }
        return {"search-results": results}

    def _openalex(self, request: Request) -> Any:
        """The institution, which has no parts, or its works in one page."""
        asked = request.params.get("filter", "")
        if request.path == "works":
            dates = f"from_publication_date:{_DAY},to_publication_date:{_DAY}"
            found = list(map(forms.openalex, self._dated("openalex", dates, asked)))
        else:
            id = request.path.partition("/")[2] or forms.openalex_institution(asked[-9:])
            found = [{"id": id, "is_super_system": False, "associated_institutions": []}]
        listing = {"meta": {"count": len(found), "next_cursor": None}, "results": found}
        return found[0] if "/" in request.path else listing

    def _crossref(self, request: Request) -> Any:
        asked = request.params
        dates = f"from-created-date:{_DAY},until-created-date:{_DAY}"
        found = self._dated("crossref", dates, asked["filter"])
        for ror in re.findall(r"ror-id:(\w+)", asked["filter"]):
            found = [record for record in found if _has_ror(record, ror)]
        # Since August 2026 a cursor says where its page begins, and the server remembers nothing.
        if not re.fullmatch(r"\*|\+=\d+", asked["cursor"]):
            raise RefusalError(404, {"status": "failed", "message": [{"type": "cursor-invalid"}]})
        start, size = int(asked["cursor"][2:] or 0), int(asked["rows"])
        page = self._page("crossref", found, start, size, 1000)
        cursor = f"+={start + size}" if len(page) == size else None
        message = {"total-results": len(found), "next-cursor": cursor}
        return {"status": "ok", "message": message | {"items": list(map(forms.crossref, page))}}

    def _zenodo(self, request: Request) -> Any:
        asked, size = request.params, int(request.params["size"])
        _check_syntax(asked["q"])
        found = self._dated("zenodo", rf"created:\[{_DAY} TO {_DAY}\]", asked["q"])
        for ror in re.findall(r"affiliations\.id:(\w+)", asked["q"]):
            found = [record for record in found if _has_ror(record, ror)]
        most = 100 if request.headers["Authorization"] else 25
        page = self._page("zenodo", found, (int(asked["page"]) - 1) * size, size, most)
        return {"hits": {"total": len(found), "hits": list(map(forms.zenodo, page))}}

    def _check(self, request: Request, key_header: str, query: str) -> None:
        if request.headers[key_header] != self.key:
            raise RefusalError(401, {"message": "Invalid authentication credentials"})
        _check_syntax(query)


def _has_ror(record: Record, ror: str) -> bool:
    return any(f"ror:{ror}" in place.ids for place in forms.affiliations_of(record))


def _check_syntax(query: str) -> None:
    outside = re.sub(r'"(?:[^"\\]|\\.)*"', "", query)
    if '"' in outside or outside.count("(") != outside.count(")"):
        raise ValueError("a quote or a bracket is not closed")


@contextmanager
def serving_apis(records: Mapping[str, Sequence[Record]]) -> Iterator[ApiStandIn]:
    stand_in = ApiStandIn(records)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            url = urlsplit(self.path)
            source, _, path = unquote(url.path).strip("/").partition("/")
            request = Request(source, path, dict(parse_qsl(url.query)), self.headers)
            headers: Mapping[str, str] = {}
            try:
                status, reply = 200, stand_in.answer(request)
            except RefusalError as refusal:
                status, reply, headers = refusal.status, refusal.body, refusal.headers
            self.send_response(status)
            kind = "text/html" if isinstance(reply, bytes) else "application/json"
            for name, value in {"Content-Type": kind, **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with on_loopback(Handler) as stand_in.url:
        yield stand_in
