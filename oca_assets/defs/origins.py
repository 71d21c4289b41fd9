"""What a partition's origin would be if it were built now."""

from functools import cache

from oca_assets.core.code_version import code_version, defines
from oca_assets.core.files import digest
from oca_assets.core.settings import Settings
from oca_assets.core.sql import PACKAGE
from oca_assets.defs.inputs import look_at
from oca_assets.schema.columns import Periods, Table
from oca_assets.schema.indicators import COHORT_BASELINES
from oca_assets.schema.tables import tables_of
from oca_assets.sources.fetch.whole import is_by_unit
from oca_assets.storage.manifest import Tables
from oca_assets.storage.origins import Origin, code_fact, combined, settings_facts


def own_facts(table: Table, settings: Settings) -> Origin:
    return settings_facts(settings, table.settings) | {code_fact(table.name): _version(table)}


def current_facts(tables: Tables, settings: Settings) -> Origin:
    """These settings and this code, and the inputs as the tables that read them last saw them."""
    facts = combined(own_facts(t, settings) for t in tables_of(settings)) | tables.input_facts()
    # Each partition of `cohort_baselines` reads the file for itself, so none has the last word.
    return facts | {fact: look_at(fact, settings) for fact in COHORT_BASELINES.inputs}


@cache
def _version(table: Table) -> str:
    """Of its columns, and of the function in `assets/` that has its name."""
    (file,) = (f for f in PACKAGE.glob("defs/assets/*.py") if defines(f, table.name))
    code = code_version(file.relative_to(PACKAGE).as_posix(), table.name)
    if is_by_unit(table):
        code += code_version("sources/fetch/whole.py", "whole_units")
    return digest(code, table.types(Periods((1,))))[:12]
