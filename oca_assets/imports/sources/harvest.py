"""The records of the configured APIs for a range of days."""

from collections.abc import Sequence
from contextlib import ExitStack
from datetime import date, datetime
from pathlib import Path

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.imports.institution import Institution
from oca_assets.imports.sources.apis.api import Api, Days
from oca_assets.imports.sources.apis.crossref import Crossref
from oca_assets.imports.sources.apis.openalex import OpenAlexWorks
from oca_assets.imports.sources.apis.scopus import Scopus
from oca_assets.imports.sources.apis.wos_expanded import WosExpanded
from oca_assets.imports.sources.apis.wos_starter import WosStarter
from oca_assets.imports.sources.apis.zenodo import Zenodo
from oca_assets.imports.sources.collect import joined
from oca_assets.imports.sources.config import Sources
from oca_assets.schema.import_records import Harvest

APIS: dict[str, type[Api]] = {
    api.name: api for api in (WosExpanded, WosStarter, Scopus, OpenAlexWorks, Crossref, Zenodo)
}


def harvest_apis(
    sources: Sources,
    institution: Institution,
    settings: Settings,
    first: date,
    last: date,
    replies: Path,
    not_before: datetime,
    orcids: Sequence[str] = (),
) -> Harvest:
    """Replies are kept under `replies`, and used again unless they are older than `not_before`.

    A source that fails gives no records at all, and the others go on.
    """

    def harvest(api: Api) -> Harvest:
        try:
            return api.harvest(Days(first, last), replies, not_before, orcids)
        except OcaError as error:
            cause = str(error) if str(error).startswith(api.title) else f"{api.title}: {error}"
            return Harvest(failures={api.name: cause})

    with ExitStack() as stack:
        apis = [
            APIS[name](options, institution, settings) for name, options in sources.apis.items()
        ]
        for api in apis:  # first, so that a missing key stops the run before any quota is spent
            stack.enter_context(api.client)
        return joined(list(map(harvest, apis)))
