"""What must be true of the server before anything is loaded into it."""

import re
from fnmatch import fnmatchcase

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import LEVELS
from oca_assets.publishing.search.client import OpenSearch, exceptions

_SITE_PATTERN = "journal_metrics_by_*"
# The first versions that can move an alias on condition that it has not moved meanwhile.
_OLDEST = {"OpenSearch": (2, 12), "Elasticsearch": (7, 11)}


def refuse_an_old_server(client: OpenSearch) -> None:
    try:
        version = client.info()["version"]
    except exceptions.AuthorizationException:  # a user can have rights to indices only
        return
    product = "OpenSearch" if version.get("distribution") == "opensearch" else "Elasticsearch"
    if tuple(map(int, re.findall(r"\d+", version["number"]))) < _OLDEST[product]:
        oldest = " or ".join(f"{name} {major}.{minor}" for name, (major, minor) in _OLDEST.items())
        raise OcaError(f"The server is {product} {version['number']}; publishing needs {oldest}")


def refuse_other_matches(client: OpenSearch) -> None:
    """SciELO's site adds up every index and alias that matches its pattern."""
    own = {_SITE_PATTERN.replace("*", level) for level in LEVELS}
    matches = client.indices.get_alias(index=_SITE_PATTERN, expand_wildcards="open")
    others = {
        name
        for index, held in matches.items()
        for name in (index, *held["aliases"].keys() - own)
        if fnmatchcase(name, _SITE_PATTERN)
    }
    if others:
        raise OcaError(
            f"SciELO's site searches {_SITE_PATTERN}, so it would add {', '.join(sorted(others))} "
            "to these figures; delete that, or move it to a name that does not match"
        )
