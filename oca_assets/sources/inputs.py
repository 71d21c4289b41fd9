"""Every input of a run, in one list; and those inputs as they are now."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from oca_assets.core.database import Database, scratch_database
from oca_assets.core.environment import variable
from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.files import Location
from oca_assets.core.settings import OBSERVATORY_SOURCES, Settings
from oca_assets.schema import linked
from oca_assets.schema.articles import ARTICLE_LINKS, LINK_REVIEW, SCIELO_ARTICLES
from oca_assets.schema.columns import Table
from oca_assets.schema.entities import OPENALEX_ENTITY_TABLES
from oca_assets.schema.indicators import COHORT_BASELINES
from oca_assets.schema.sources import JOURNAL_IDENTITIES, JOURNALS, OPENALEX_SCAN
from oca_assets.schema.tables import tables_of
from oca_assets.sources.articlemeta.records import ArticleMetaReader
from oca_assets.sources.baselines import BaselinesReader, LabelReader
from oca_assets.sources.corrections import LINK_ACTIONS, RECORD_ACTIONS, CorrectionsReader
from oca_assets.sources.entities.folder import EntityFolder
from oca_assets.sources.funder_registry.dump import REGISTRY_DUMP
from oca_assets.sources.groups import load_groups
from oca_assets.sources.linked.dumps import LinkedDump
from oca_assets.sources.openalex.scan import Scan
from oca_assets.sources.orcid.dump import ORCID_DUMP
from oca_assets.sources.reader import Reader, SavedFile
from oca_assets.sources.workbook import WorkbookReader
from oca_assets.storage.home import Home
from oca_assets.storage.loaded import Loaded


@dataclass(frozen=True)
class Given:
    """What a reader is made from."""

    value: Any  # of the source's setting
    table: Table
    settings: Settings

    @property
    def location(self) -> Location:
        return Location.parse(self.value, self.settings.s3_anonymous)

    @property
    def cache(self) -> Path:
        return Home(self.settings.home.resolve(), False).cache(self.table.name)


@dataclass(frozen=True)
class Source:
    setting: str
    table: Table  # that reads it
    reader: Callable[[Given], Reader]
    # With this, the table is simply its records, and gets an asset without a function of its own.
    code_version: str | None = None
    named: str | None = None

    @property
    def fact(self) -> str:
        """The name of its fingerprint in origins."""
        return self.named or self.setting


def _dump(given: Given) -> Reader:
    return LinkedDump(given.table, given.location, given.cache)


def _folder(given: Given) -> Reader:
    return EntityFolder(given.table, given.settings, given.cache)


def _corrections(table: Table, actions: Sequence[str], fact: str) -> Source:
    """Each kind goes into the table that applies it, so the other kind leaves that table be."""
    return Source("corrections", table, lambda g: CorrectionsReader(g.value, actions), named=fact)


SOURCES = (
    Source("openalex", OPENALEX_SCAN, lambda g: Scan(g.settings, g.value, g.cache)),
    *(Source("openalex", t, _folder, "1", named=t.inputs[0]) for t in OPENALEX_ENTITY_TABLES),
    Source("scielo", SCIELO_ARTICLES, lambda g: ArticleMetaReader(g.value, g.settings, g.cache)),
    Source("journals", JOURNALS, lambda g: WorkbookReader(g.value), "2"),
    _corrections(SCIELO_ARTICLES, RECORD_ACTIONS, "record_corrections"),
    _corrections(ARTICLE_LINKS, LINK_ACTIONS, "link_corrections"),
    _corrections(JOURNAL_IDENTITIES, ["same_journal"], "journal_corrections"),
    _corrections(LINK_REVIEW, ["accept"], "review_corrections"),
    Source("baselines", COHORT_BASELINES, lambda g: BaselinesReader(g.value, g.settings)),
    Source("baselines", COHORT_BASELINES, lambda g: LabelReader(g.value), named="baselines_label"),
    Source("crossref", linked.CROSSREF, _dump, "1"),
    Source("unpaywall", linked.UNPAYWALL, _dump, "1"),
    Source("opencitations", linked.OPENCITATIONS, _dump, "1"),
    Source("crossref_events", linked.CROSSREF_EVENTS, _dump, "1"),
    Source("ror", linked.ROR, _dump, "1"),
    Source("orcid", linked.ORCID, lambda g: ORCID_DUMP.at(g.location), "1"),
    Source("funder_registry", linked.FUNDER_REGISTRY, lambda g: REGISTRY_DUMP.at(g.location), "1"),
    Source("groups", linked.INSTITUTION_GROUPS, lambda g: SavedFile(g.value, load_groups), "1"),
)
SOURCE_OF_FACT = {source.fact: source for source in SOURCES}


def sources_of(settings: Settings) -> list[Source]:
    """Those of the groups that are switched on, given or not."""
    tables = tables_of(settings)
    return [source for source in SOURCES if source.table in tables]


class Inputs:
    """Each input is looked at only once, so a run sees one state of it throughout."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._readers: dict[str, Reader] = {}
        self._fingerprints: dict[str, str | None] = {}

    def reader(self, fact: str) -> Reader | None:
        """None if the input is not given."""
        source = SOURCE_OF_FACT[fact]
        value = getattr(self.settings, source.setting)
        if value is None and source.setting == "openalex":
            raise OcaError(
                "Give the OpenAlex snapshot with --openalex or OCA_OPENALEX, or try `oca demo`"
            )
        if value is not None and fact not in self._readers:
            self._readers[fact] = source.reader(Given(value, source.table, self.settings))
        return self._readers.get(fact)

    def fingerprint(self, fact: str) -> str | None:
        if fact not in self._fingerprints:
            with _naming(SOURCE_OF_FACT[fact].setting):
                reader = self.reader(fact)
                self._fingerprints[fact] = reader.fingerprint() if reader else None
        return self._fingerprints[fact]

    def load(self, table: Table, db: Database, scratch: Path) -> Loaded | None:
        """The records of the table's first input, if that is given."""
        reader = self.reader(table.inputs[0])
        return reader.load(db, scratch) if reader else None

    def try_all(self) -> None:
        """Before a run changes anything."""
        for name in () if self.settings.observatory else OBSERVATORY_SOURCES:
            with _naming(name):
                if given := getattr(self.settings, name):
                    raise InputError(given, "is only read by the observatory; add --observatory")
        with scratch_database(self.settings) as (db, _):
            for source in sources_of(self.settings):
                with _naming(source.setting):
                    if reader := self.reader(source.fact):
                        reader.try_first_records(db)


@contextmanager
def _naming(setting: str) -> Iterator[None]:
    """An error starts with the file, and ends with the flag and the variable that named it."""
    try:
        yield
    except InputError as error:
        flag = "--" + setting.replace("_", "-")
        error.args = (f"{error} (given by {flag} or {variable(setting)})",)
        raise
