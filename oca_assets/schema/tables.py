"""All tables. To declare one in a module that is named here is to list it."""

from types import ModuleType

from oca_assets.core.settings import Settings
from oca_assets.schema import (
    articles,
    citation_measures,
    citations,
    indicators,
    linked,
    observatory,
    people,
    profiles,
    sources,
)
from oca_assets.schema.columns import Table
from oca_assets.schema.entities import OPENALEX_ENTITY_TABLES


def _declared_in(*modules: ModuleType, besides: tuple[Table, ...] = ()) -> tuple[Table, ...]:
    values = (value for module in modules for value in vars(module).values())
    return tuple(dict.fromkeys(v for v in values if isinstance(v, Table) and v not in besides))


JOURNAL_TABLES = _declared_in(sources, articles, profiles, indicators)
OBSERVATORY_TABLES = _declared_in(linked, people, observatory, besides=JOURNAL_TABLES)
CITATION_TABLES = _declared_in(citations, citation_measures, besides=JOURNAL_TABLES)
TABLES = (*JOURNAL_TABLES, *OPENALEX_ENTITY_TABLES, *OBSERVATORY_TABLES, *CITATION_TABLES)
TABLES_BY_NAME = {table.name: table for table in TABLES}


def tables_of(settings: Settings) -> list[Table]:
    """Those that are assets under these settings."""
    tables = (*JOURNAL_TABLES, *(OBSERVATORY_TABLES if settings.observatory else ()))
    tables += OPENALEX_ENTITY_TABLES if settings.entities else ()
    tables += CITATION_TABLES if settings.citations else ()
    return [table for table in tables if table is not sources.REJECTED_RECORDS]
