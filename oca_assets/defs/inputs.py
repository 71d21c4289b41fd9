"""The inputs as they are now, as facts of an origin."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from oca_assets.core.errors import OcaError
from oca_assets.core.files import Location, fingerprint, single_file
from oca_assets.core.settings import Settings
from oca_assets.schema.columns import Table
from oca_assets.schema.entities import TABLE_OF_FOLDER_FACT
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.schema.tables import TABLES_BY_NAME, tables_of
from oca_assets.sources.articlemeta.records import open_articlemeta
from oca_assets.sources.baselines import read_baselines
from oca_assets.sources.corrections import LINK_ACTIONS, RECORD_ACTIONS, read_corrections
from oca_assets.sources.linked.dumps import LinkedDump
from oca_assets.sources.linked.xml_sources import XML_SOURCES, parsed_dump
from oca_assets.sources.openalex.layout import find_snapshot
from oca_assets.sources.openalex.scan import Scan
from oca_assets.storage.home import Home
from oca_assets.storage.manifest import Tables
from oca_assets.storage.method import refuse_forgotten_method

# Each kind of correction goes into the table that applies it, so the other kind leaves that be.
CORRECTIONS = {"record_corrections": RECORD_ACTIONS, "link_corrections": LINK_ACTIONS}


def setting_of(fact: str) -> str:
    if fact in TABLE_OF_FOLDER_FACT:
        return "openalex"
    return "corrections" if fact in CORRECTIONS else fact.removesuffix("_label")


@contextmanager
def naming(setting: str) -> Iterator[None]:
    """In Dagster there is no command line to show where a path came from."""
    try:
        yield
    except OcaError as error:
        raise OcaError(f"{error} (OCA_{setting.upper()})") from None


def look_at(fact: str, settings: Settings) -> str | None:
    """The fingerprint of an input; None if it is not given."""
    given = getattr(settings, setting_of(fact))
    if given is None:
        if fact == "openalex":
            raise OcaError("Set OCA_OPENALEX to the OpenAlex snapshot")
        return None
    cache = Home(settings.home, False).cache
    with naming(setting_of(fact)):
        if fact == "openalex":
            return Scan(settings, given, cache(OPENALEX_SCAN.name)).fingerprint()
        if table := TABLE_OF_FOLDER_FACT.get(fact):
            from oca_assets.sources.entities.folder import EntityFolder

            return EntityFolder(table, settings, cache(table.name)).fingerprint()
        if fact == "scielo":
            return open_articlemeta(given, settings.s3_anonymous).fingerprint()
        if fact in CORRECTIONS:
            return read_corrections(given).fingerprint(*CORRECTIONS[fact])
        if fact == "baselines_label":
            return read_baselines(given).label.model_dump_json()
        if isinstance(given, Path):
            return fingerprint([single_file(given)])
        location = Location.parse(given, settings.s3_anonymous)
        if fact in XML_SOURCES:
            return parsed_dump(fact).fingerprint(location)
        return LinkedDump(TABLES_BY_NAME[fact], location, cache(fact)).fingerprint()


def folder_warnings(table: Table, settings: Settings) -> list[str]:
    """Of the files beside a table's input that are not read.

    They come and go without changing a row, so they are looked for in every run, and not stored.
    """
    given = getattr(settings, table.source or "", None)
    if not isinstance(given, str):
        return []
    if table.source == "scielo":
        return list(open_articlemeta(given, settings.s3_anonymous).warnings)
    location = Location.parse(given, settings.s3_anonymous)
    if table is OPENALEX_SCAN:
        return find_snapshot(location).warnings
    if table.name in XML_SOURCES:
        return parsed_dump(table.name).contents.files(location)[1]
    return LinkedDump(table, location, Home(settings.home, False).cache(table.name)).warnings


def refuse_forgotten(published: Tables, settings: Settings) -> None:
    """A forgotten flag or variable must not replace good results."""
    refuse_forgotten_method(published, settings)
    built_with = published.input_facts()
    names = {
        setting_of(fact)
        for table in tables_of(settings)
        for fact in table.inputs
        if built_with.get(fact) is not None
    }
    if forgotten := sorted(
        name for name in names - {"openalex", *settings.without} if getattr(settings, name) is None
    ):
        flags = [name.replace("_", "-") for name in forgotten]
        given = ", ".join(f"--{f} (OCA_{n.upper()})" for f, n in zip(flags, forgotten, strict=True))
        raise OcaError(
            f"{settings.home} was built with {given}, which this run lacks. Nothing was changed. "
            f"Give {'it' if len(flags) == 1 else 'them'} again, or say "
            f"{' '.join(f'--without {flag}' for flag in flags)} (OCA_WITHOUT={','.join(forgotten)})"
        )
