"""The readers of the sources in XML, by their setting. Each is imported when it is asked for."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from oca_assets.sources.linked.parsed_dump import ParsedDump

XML_SOURCES = ("orcid", "funder_registry")


def parsed_dump(setting: str) -> "ParsedDump":
    from oca_assets.sources.funder_registry.dump import REGISTRY_DUMP
    from oca_assets.sources.orcid.dump import ORCID_DUMP

    return {dump.name: dump for dump in (ORCID_DUMP, REGISTRY_DUMP)}[setting]
