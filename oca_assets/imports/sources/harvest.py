"""The records of the configured APIs for a range of days, and those of the export files."""

from contextlib import ExitStack
from datetime import date, datetime
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.core.settings import Settings
from oca_assets.imports.institution import Institution
from oca_assets.imports.sources.apis.api import Api, Days
from oca_assets.imports.sources.apis.crossref import Crossref
from oca_assets.imports.sources.apis.openalex import OpenAlexWorks
from oca_assets.imports.sources.apis.scopus import Scopus
from oca_assets.imports.sources.apis.wos_expanded import WosExpanded
from oca_assets.imports.sources.apis.wos_starter import WosStarter
from oca_assets.imports.sources.apis.zenodo import Zenodo
from oca_assets.imports.sources.collect import joined, nameless
from oca_assets.imports.sources.config import Sources
from oca_assets.imports.sources.exports.read import read_export
from oca_assets.schema.import_records import Harvest

__all__ = ["APIS", "export_files", "harvest_apis", "read_export", "read_exports"]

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
) -> Harvest:
    """Replies are kept under `replies`, and used again unless they are older than `not_before`."""
    with ExitStack() as stack:
        apis = [
            APIS[name](options, institution, settings) for name, options in sources.apis.items()
        ]
        for api in apis:  # first, so that a missing key stops the run before any quota is spent
            stack.enter_context(api.client)
        return joined([api.harvest(Days(first, last), replies, not_before) for api in apis])


def export_files(sources: Sources) -> list[Path]:
    """A folder stands for all that is in or below it, but for hidden files and Office's locks."""
    found: list[Path] = []
    for path in sources.files:
        if not path.exists():
            raise InputError(path, "there is no such file or folder (`files` in [sources])")
        found += (
            [path]
            if not path.is_dir()
            else sorted(
                file
                for file in path.rglob("*")
                if file.is_file()
                and file.name.lower() not in ("thumbs.db", "desktop.ini")
                and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
            )
        )
    return list(dict.fromkeys(found))


def read_exports(sources: Sources) -> Harvest:
    files = export_files(sources)
    harvest = joined(map(read_export, files), nameless)
    harvest.warnings += [
        f"{path} holds no export files"
        for path in sources.files
        if not any(file.is_relative_to(path) for file in files)
    ]
    return harvest
