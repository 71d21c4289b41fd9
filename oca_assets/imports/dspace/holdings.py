"""The works that the repository has already."""

from oca_assets.core.settings import Settings
from oca_assets.imports.dspace.client import NOT_FOR_US, DSpaceClient
from oca_assets.imports.dspace.config import Repository
from oca_assets.imports.dspace.items import Item, works_among
from oca_assets.imports.dspace.metadata_csv import exported_items
from oca_assets.imports.dspace.oai import oai_items
from oca_assets.imports.dspace.replies import Page
from oca_assets.imports.dspace.search import other_items, public_items
from oca_assets.schema.import_records import Harvest


def read_holdings(repository: Repository, settings: Settings) -> Harvest:
    items: list[Item] = []
    is_listed = bool(repository.csv or repository.oai_url)
    warning = (
        "drafts and items in review were not seen; they need `url` in [repository], "
        "OCA_DSPACE_USER and OCA_DSPACE_PASSWORD"
        if is_listed or repository.url
        else None
    )
    if repository.url:
        with DSpaceClient(repository.url, settings) as client:
            client.root()
            # These first: an item that is approved meanwhile is then in one list or the other.
            if client.has_login:
                items += other_items(client)
                warning = _warning_unless_administrator(client)
            if not is_listed:
                items += public_items(client)
    if repository.csv:
        items += exported_items(repository.csv)
    elif repository.oai_url:
        # OAI-PMH knows an item by its handle alone.
        handles = {item.handle for item in items if item.handle}
        items += (item for item in oai_items(repository.oai_url) if item.id not in handles)
    harvest = works_among(items, repository)
    harvest.warnings += [warning] if warning else []
    return harvest


def _warning_unless_administrator(client: DSpaceClient) -> str | None:
    if client.find("core/items", Page, {"size": 1}, NOT_FOR_US) is not None:
        return None
    return (
        "OCA_DSPACE_USER is not an administrator, so other people's drafts and items in review "
        "may not have been seen"
    )
