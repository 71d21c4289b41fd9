"""A look at every input before a run changes anything, and before the scan takes its hours."""

import codecs

from oca_assets.core.database import Database, scratch_database
from oca_assets.core.environment import variable
from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.files import Location, SourceFile
from oca_assets.core.settings import OBSERVATORY_SOURCES, SOURCES, Settings
from oca_assets.schema import linked
from oca_assets.schema.entities import OPENALEX_ENTITY_TABLES, folder_of
from oca_assets.sources.articlemeta import records as articlemeta
from oca_assets.sources.baselines import BaselinesFile, read_baselines
from oca_assets.sources.linked import dumps
from oca_assets.sources.linked.xml_sources import XML_SOURCES, parsed_dump
from oca_assets.sources.openalex.layout import find_entities, find_snapshot
from oca_assets.sources.workbook import load_workbook

_DUMPS = {
    table.name: table
    for table in (
        linked.CROSSREF,
        linked.UNPAYWALL,
        linked.OPENCITATIONS,
        linked.CROSSREF_EVENTS,
        linked.ROR,
    )
}


def check_sources_exist(settings: Settings) -> None:
    """An error starts with the file, and ends with the flag and the variable that named it."""
    if settings.openalex is None:
        raise OcaError(
            "Give the OpenAlex snapshot with --openalex or OCA_OPENALEX, or try `oca demo`"
        )
    with scratch_database(settings) as (db, _):
        for name in (name for name in SOURCES if getattr(settings, name)):
            try:
                _try(db, settings, name)
            except InputError as error:
                flag = "--" + name.replace("_", "-")
                error.args = (f"{error} (given by {flag} or {variable(name)})",)
                raise


def _try(db: Database, settings: Settings, name: str) -> None:
    given = getattr(settings, name)
    if name in OBSERVATORY_SOURCES and not settings.observatory:
        raise InputError(given, "is only read by the observatory; add --observatory")
    if name == "scielo":
        articlemeta.try_first_records(
            db, articlemeta.open_articlemeta(given, settings.s3_anonymous)
        )
        return
    if name == "baselines":
        _try_baselines(db, settings, read_baselines(given))
        return
    location = Location.parse(given, settings.s3_anonymous)
    if name == "openalex":
        snapshot = find_snapshot(location)
        _refuse_blank(location, [item.file for item in snapshot.files if item.kind == "works"])
        for table in OPENALEX_ENTITY_TABLES if settings.entities else ():
            find_entities(snapshot, folder_of(table))  # a download that is not whole shows here
    elif name == "journals":
        _refuse_blank(location, location.files())
        load_workbook(db, given)
    elif name in XML_SOURCES:
        parsed_dump(name).try_first_records(db, location)
    elif name in _DUMPS:
        dumps.try_first_records(db, _DUMPS[name], location)
    else:
        _refuse_blank(location, location.files())


def _try_baselines(db: Database, settings: Settings, file: BaselinesFile) -> None:
    file.refuse_unless_comparable(settings)
    snapshot = find_snapshot(Location.parse(str(settings.openalex), settings.s3_anonymous))
    if snapshot.release_date:  # without a manifest, only the scan finds the date
        file.refuse_unless_near(snapshot.release_date)
    file.rows(db, settings.levels, settings.years)


def _refuse_blank(location: Location, files: list[SourceFile]) -> None:
    for file in files:
        with file.open() as stream:
            while block := stream.read(4096):
                if block.removeprefix(codecs.BOM_UTF8).strip():
                    return
    raise InputError(location, "holds no records")
