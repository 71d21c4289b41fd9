"""A web server on loopback, whose replies a function gives and a test can spoil."""

import json
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, unquote, urlsplit

from oca_assets.imports.demo.loopback import on_loopback


@dataclass
class Request:
    method: str
    target: str  # as it was sent
    path: str
    params: dict
    headers: dict


@dataclass
class Reply:
    body: object = None  # bytes as they are, anything else as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)
    is_cut: bool = False  # the connection closes half-way through the body


class Service:
    """Subclasses give `answer`. `fault` sees each request first, and may reply in its place."""

    def __init__(self):
        self.url, self.requests, self.fault = None, [], lambda request: None

    def answer(self, request):
        raise NotImplementedError


class Scripted(Service):
    """Gives these replies in turn, and the last one from then on."""

    def __init__(self, *replies):
        super().__init__()
        self.replies = replies

    def answer(self, request):
        return self.replies[min(len(self.requests), len(self.replies)) - 1]


@contextmanager
def serving(service):
    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            url = urlsplit(self.path)
            params = dict(parse_qsl(url.query))
            request = Request(self.command, self.path, unquote(url.path), params, self.headers)
            service.requests.append(request)
            reply = service.fault(request) or service.answer(request)
            body, kind = reply.body, "text/html"
            if not isinstance(body, bytes):
                body, kind = json.dumps(body).encode(), "application/json"
            self.send_response(reply.status)
            headers = {"content-type": kind, "content-length": len(body)} | reply.headers
            for name, value in headers.items():
                self.send_header(name, str(value))
            with suppress(ConnectionError):  # the client gave up waiting
                self.end_headers()
                self.wfile.write(body[: len(body) // 2] if reply.is_cut else body)

        do_GET = do_POST = respond

        def log_message(self, *arguments):
            pass

    with on_loopback(Handler) as service.url:
        yield service
