"""A look at every input before a run changes anything."""

from oca_assets.errors import InputError, OcaError
from oca_assets.settings import OBSERVATORY_SOURCES, Settings
from oca_assets.sources.articlemeta.records import open_articlemeta
from oca_assets.sources.files import Location
from oca_assets.sources.openalex.layout import find_snapshot


def check_sources_exist(settings: Settings) -> None:
    if settings.openalex is None:
        raise OcaError(
            "Give the OpenAlex snapshot with --openalex or OCA_OPENALEX, or try `oca demo`"
        )
    find_snapshot(Location.parse(settings.openalex, settings.s3_anonymous))
    if settings.scielo:
        open_articlemeta(settings.scielo, settings.s3_anonymous)
    for name in ("journals", "corrections", *OBSERVATORY_SOURCES):
        if path := getattr(settings, name):
            if name in OBSERVATORY_SOURCES and not settings.observatory:
                raise InputError(path, "is only read by the observatory; add --observatory")
            Location.parse(path, settings.s3_anonymous).files()
