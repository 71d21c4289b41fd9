"""The stand-in for DSpace as a web server on loopback, with DSpace's login and CSRF rules."""

import json
import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit

API = "/server/api"


@dataclass
class Request:
    method: str
    path: str  # below the API's root
    params: dict[str, str]
    headers: Message
    body: bytes
    is_logged_in: bool = False
    embeds: tuple[str, ...] = ()  # the parameter `embed`, which may repeat or be a list


@dataclass
class Reply:
    body: Any = None  # bytes as they are, None as nothing, anything else as JSON
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class Refusal(Exception):
    """DSpaceApiExceptionControllerAdvice.java, whose messages seldom give the cause."""

    def __init__(self, status: int, message: str = "An exception has occurred") -> None:
        self.reply = Reply({"status": status, "message": message}, status)


class Server:
    user = "importer@example.org"

    def __init__(self) -> None:
        self.password = secrets.token_urlsafe()
        self.tokens: set[str] = set()
        self.url = ""
        self._one_at_a_time = threading.Lock()

    def route(self, request: Request) -> Reply:
        raise NotImplementedError

    def answer(self, request: Request) -> Reply | None:
        """None closes the connection without a reply.

        The CSRF rules are those of DSpaceCsrfTokenRepository.java and CsrfRestController.java.
        """
        cookie = SimpleCookie(request.headers.get("Cookie", "")).get("DSPACE-XSRF-COOKIE")
        has_csrf = cookie and cookie.value == request.headers.get("X-XSRF-TOKEN")
        request.is_logged_in = request.headers.get("Authorization") in self.tokens
        try:
            if request.method != "GET" and not has_csrf:
                return _with_new_csrf(Refusal(403, "Access is denied. Invalid CSRF token.").reply)
            if request.path == "security/csrf":
                return _with_new_csrf(Reply(status=204))
            if (request.method, request.path) == ("POST", "authn/login"):
                return self._log_in(request)
            return self.route(request)
        except Refusal as refusal:
            return refusal.reply

    def _log_in(self, request: Request) -> Reply:
        """StatelessLoginFilter.java."""
        if dict(parse_qsl(request.body.decode())) != {"user": self.user, "password": self.password}:
            raise Refusal(401, "Authentication failed!")
        self.tokens.add(token := f"Bearer {secrets.token_urlsafe()}")
        return _with_new_csrf(Reply(headers={"Authorization": token}))

    def __enter__(self) -> Self:
        server = self

        class Handler(BaseHTTPRequestHandler):
            def respond(self) -> None:
                url = urlsplit(self.path)
                path = unquote(url.path).removeprefix(API).strip("/")
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                params = parse_qsl(url.query)
                request = Request(self.command, path, dict(params), self.headers, body)
                embeds = ",".join(value for name, value in params if name == "embed")
                request.embeds = tuple(embeds.split(","))
                with server._one_at_a_time:
                    if (reply := server.answer(request)) is None:
                        return
                    content = b"" if reply.body is None else reply.body
                    if not isinstance(content, bytes):
                        content = json.dumps(content).encode()
                self.send_response(reply.status)
                usual = {"Content-Type": "application/hal+json", "Content-Length": len(content)}
                for name, value in (usual | reply.headers).items():
                    self.send_header(name, str(value))
                with suppress(ConnectionError):  # the client has gone
                    self.end_headers()
                    self.wfile.write(content)

            do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = respond

            def log_message(self, format: str, *args: object) -> None:
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}{API}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._http.shutdown()
        self._http.server_close()


def _with_new_csrf(reply: Reply) -> Reply:
    token = secrets.token_hex(16)
    reply.headers["DSPACE-XSRF-TOKEN"] = token
    reply.headers["Set-Cookie"] = f"DSPACE-XSRF-COOKIE={token}; Path=/server; HttpOnly"
    return reply
