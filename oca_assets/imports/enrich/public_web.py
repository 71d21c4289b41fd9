"""Requests to addresses that records name. They may reach the public internet and nothing else."""

import ipaddress
import socket
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests.utils import select_proxy
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.connectionpool import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.util import parse_url

from oca_assets import __version__

_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")


class PrivateAddressError(Exception):
    """Not an OSError, which urllib3 would turn into a failed connection."""


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(str(inner))
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _public_addresses(host: str) -> list[str]:
    found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(each[4][0]) for each in found))
    if not all(map(is_public, addresses)):
        raise PrivateAddressError
    return addresses


class _Connection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        """To the very address that was checked: a name can resolve to another the next time."""
        *others, last = _public_addresses(self.host)
        timeout = self.timeout if isinstance(self.timeout, int | float) else None
        for address in others:
            try:
                return socket.create_connection((address, self.port), timeout)
            except OSError:
                continue
        return socket.create_connection((last, self.port), timeout)


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


class _Anonymous(HTTPAdapter):
    """Every redirect passes through an adapter, as the first request does."""

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> Any:
        request.headers.pop("Authorization", None)  # from ~/.netrc
        reply = super().send(request, *args, **options)
        if reply.is_redirect:  # or else `requests` would read its body, however long
            reply.raw.close()
        return reply


class _PublicOnly(_Anonymous):
    def __init__(self) -> None:
        super().__init__()
        self.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> Any:
        url = request.url or ""
        if select_proxy(url, options.get("proxies")):  # which makes the connection for us
            _public_addresses(parse_url(url).host or "")
        return super().send(request, *args, **options)


def public_session(stand_in: str | None = None) -> requests.Session:
    """`stand_in` is the URL of the demo's own server, the one exception."""
    session = requests.Session()
    session.headers["User-Agent"] = f"oca-assets/{__version__}"
    session.max_redirects = 10
    session.mount("http://", _PublicOnly())
    session.mount("https://", _PublicOnly())
    if stand_in:
        session.mount(f"http://{urlsplit(stand_in).netloc}/", _Anonymous())
    return session
