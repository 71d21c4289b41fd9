"""The edition that a journal's page shows its change since."""

from typing import Any

from oca_assets.core.errors import OcaError
from oca_assets.core.progress import log
from oca_assets.publishing.citation import method_changes
from oca_assets.schema.indicators import METRICS
from oca_assets.storage.home import Home
from oca_assets.storage.manifest import PREVIOUS
from oca_assets.storage.results import Results


def earlier_results(results: Results) -> Results | None:
    """The last edition that was saved before these results. Nobody has published `previous`."""
    saved = [e for e in Home.open(results.home.path).manifest().editions if e.name != PREVIOUS]
    ids = [edition.provenance.id for edition in saved]
    own = results.provenance.id
    if not (before := saved[: ids.index(own)] if own in ids else saved):
        return None
    try:
        home = Home.open(results.home.path, before[-1].name)
        earlier = Results(home, results.db, results.selection)
        if not earlier.partitions(METRICS):
            return None
        earlier.require(METRICS)
        earlier.rows(METRICS)  # which verifies its files
    except OcaError as error:
        log.warning(f"The pages show no change since the edition {before[-1].name}: {error}")
        return None
    return earlier


def described(earlier: Results, results: Results) -> dict[str, Any]:
    assert earlier.home.edition
    changes = method_changes(earlier.provenance, results.provenance)
    return {"name": earlier.home.edition.name, "hasOtherMethod": bool(changes)}
