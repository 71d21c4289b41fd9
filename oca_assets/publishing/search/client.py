"""A connection that verifies certificates and keeps credentials out of every message."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.http import Client, request_name
from oca_assets.core.settings import Settings
from oca_assets.publishing.search.replies import shape_of

try:
    from opensearchpy import OpenSearch, Transport, exceptions, helpers
except ImportError:
    raise OcaError("The search index needs the extra `search`: pip install '.[search]'") from None

__all__ = ["OpenSearch", "connect", "exceptions", "helpers"]

# It logs a traceback for each attempt that fails; the error below says it once.
logging.getLogger("opensearch").setLevel(logging.CRITICAL)


class _CheckingTransport(Transport):
    """Every reply passes here, also those that the library's own helpers ask for."""

    def __init__(self, hosts: Any, server: Client, **options: Any) -> None:
        super().__init__(hosts, **options)
        self._server = server

    def perform_request(self, method: str, url: str, *more: Any, **options: Any) -> Any:
        request = request_name(method, url.lstrip("/"))
        try:
            reply = super().perform_request(method, url, *more, **options)
        except exceptions.SerializationError:
            raise self._server.bad_reply(request, "is not JSON") from None
        self._server.checked(reply, shape_of(method, url, options.get("body")), request)
        return reply


@contextmanager
def connect(url: str, settings: Settings) -> Iterator[OpenSearch]:
    if not url.startswith(("http://", "https://")):
        raise OcaError("The search server's URL must start with https:// or http://")
    try:
        parts = urlsplit(url)
        if "@" in parts.path + parts.query + parts.fragment:
            raise ValueError
        user = parts.username and (unquote(parts.username), unquote(parts.password or ""))
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        raise InputError(
            url, "is not a URL; percent-encode special characters in the password"
        ) from None
    client = OpenSearch(
        [{"host": parts.hostname, "port": port, "url_prefix": parts.path}],
        use_ssl=parts.scheme == "https",
        verify_certs=True,
        ca_certs=settings.search_ca_file and str(settings.search_ca_file),
        http_auth=user or None,
        timeout=120,
        max_retries=3,
        retry_on_timeout=True,
        transport_class=_CheckingTransport,
        server=Client(url),
    )
    try:
        yield client
    except helpers.BulkIndexError as error:
        (failure,) = error.errors[0].values()
        raise InputError(url, f"refused a document: {failure.get('error')}") from None
    except exceptions.SSLError:
        cause = "its certificate cannot be verified; OCA_SEARCH_CA_FILE names a private authority"
        raise InputError(url, cause) from None
    except exceptions.ConnectionError:
        raise InputError(url, "cannot be reached") from None
    except exceptions.TransportError as error:
        raise InputError(url, f"answered {error.status_code}: {error.error}") from None
    except exceptions.OpenSearchException as error:
        raise InputError(url, error) from None
    finally:
        client.close()
