from pathlib import Path

import pytest

from oca_assets.core import http
from oca_assets.imports.deposit.rest import deposit
from oca_assets.imports.dspace.config import Repository
from oca_assets_tests.support.dspace_stand_in import PDF, FaultyDSpace


@pytest.fixture(autouse=True)
def _pdf_and_no_waits(_own_working_folder, monkeypatch):
    monkeypatch.setattr(http, "FIRST_WAIT_SECONDS", 0)
    Path("text.pdf").write_bytes(PDF)


@pytest.fixture
def dspace(request):
    """With the default settings, unless a test passes others as this fixture's parameter."""
    with FaultyDSpace(**getattr(request, "param", {})) as server:
        server.articles = server.add_collection("Articles")
        yield server


@pytest.fixture
def send(dspace):
    def deposit_these(*publications, ledger="ledger", limit=None, compared=(), **repository):
        repository = Repository(url=dspace.url, **repository)
        return deposit(
            publications, repository, dspace.settings, Path(), Path(ledger), limit, compared
        )

    return deposit_these
