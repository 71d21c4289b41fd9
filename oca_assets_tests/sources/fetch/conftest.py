import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from oca_assets.core import http
from oca_assets.imports.demo.apis import KEY
from oca_assets_tests.support.articlemeta_stand_in import ArticleMetaStandIn
from oca_assets_tests.support.openalex_stand_in import OpenAlexStandIn
from oca_assets_tests.support.web import serving


@pytest.fixture(autouse=True)
def _no_waiting_and_no_live_service(monkeypatch):
    monkeypatch.setattr(http, "time", SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: 0))
    monkeypatch.setattr(http, "FIRST_WAIT_SECONDS", 0)
    # A URL with no host, which no request can be sent to.
    monkeypatch.setenv("OCA_OPENALEX_API_URL", "http://")
    monkeypatch.setenv("OCA_ARTICLEMETA_API_URL", "http://")
    monkeypatch.setenv("OCA_OPENALEX_API_KEY", KEY)


@pytest.fixture
def serve(monkeypatch):
    """Starts both stand-ins, and points the settings at them."""
    with ExitStack() as stack:

        def start(works, documents=(), is_unstable=False, **options):
            openalex = stack.enter_context(serving(OpenAlexStandIn(works, **options)))
            articlemeta = stack.enter_context(serving(ArticleMetaStandIn(documents, is_unstable)))
            monkeypatch.setenv("OCA_OPENALEX_API_URL", openalex.url)
            monkeypatch.setenv("OCA_ARTICLEMETA_API_URL", f"{articlemeta.url}/api/v1/")
            return openalex, articlemeta

        yield start
