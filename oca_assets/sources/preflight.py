"""A look at every input before a run changes anything."""

from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.files import Location, SourceFile
from oca_assets.core.settings import OBSERVATORY_SOURCES, Settings
from oca_assets.sources.articlemeta.records import open_articlemeta
from oca_assets.sources.lines import line_blocks
from oca_assets.sources.openalex.layout import find_snapshot


def check_sources_exist(settings: Settings) -> None:
    if settings.openalex is None:
        raise OcaError(
            "Give the OpenAlex snapshot with --openalex or OCA_OPENALEX, or try `oca demo`"
        )
    location = Location.parse(settings.openalex, settings.s3_anonymous)
    _refuse_blank(
        location, [item.file for item in find_snapshot(location).files if item.kind == "works"]
    )
    if settings.scielo:
        dump = open_articlemeta(settings.scielo, settings.s3_anonymous)
        if next(dump.documents(), None) is None:
            raise InputError(dump, "holds no records")
    for name in ("journals", "corrections", *OBSERVATORY_SOURCES):
        if path := getattr(settings, name):
            if name in OBSERVATORY_SOURCES and not settings.observatory:
                raise InputError(path, "is only read by the observatory; add --observatory")
            location = Location.parse(path, settings.s3_anonymous)
            _refuse_blank(location, location.files())


def _refuse_blank(location: Location, files: list[SourceFile]) -> None:
    for file in files:
        with file.open() as stream:
            if any(block.strip() for block in line_blocks(file, stream)):
                return
    raise InputError(location, "holds no records")
