"""How a table is made."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import duckdb

from oca_assets.core.arrow_rows import Parts
from oca_assets.core.database import Relation
from oca_assets.core.settings import Level, Settings
from oca_assets.schema.checks import Finding
from oca_assets.schema.columns import Table
from oca_assets.schema.imports import IMPORT_TABLES_BY_NAME
from oca_assets.schema.indicators import COHORT_BASELINES
from oca_assets.schema.tables import tables_of
from oca_assets.storage.loaded import Loaded
from oca_assets.storage.manifest import StoredPartition
from oca_assets.storage.origins import Origin, code_fact, settings_facts
from oca_assets.storage.partitions import WHOLE, Partition

# A query; the parts of one that is too large for the memory; or rows with the accounts of an input.
Rows = Relation | Parts | Loaded
Check = Callable[..., Finding]


@dataclass(frozen=True, eq=False)
class Recipe:
    """The parameters of `rows` and of the checks name upstream tables, or parts of a `Batch`."""

    table: Table
    rows: Callable[..., Rows]
    # Raise it whenever the code that `rows` reaches may give other rows. A test sees to that.
    code_version: str
    checks: Mapping[str, Check] = field(default_factory=dict)
    warnings: Mapping[str, Check] = field(default_factory=dict)  # these never stop a step
    preview: Sequence[str] = ()  # the columns to show; by default the first few
    deps: Sequence[Table] = ()  # upstream tables that no parameter names
    # Whether its queries have the bounded side of each join on the right; see `joins_as_written`.
    joins_as_written: bool = False
    # Whether two pieces of a batch may be built at once; see `pieces_of`. That pays where a year's
    # rows come from that year's files, and not from a pass over the whole scan or graph.
    in_pieces: bool = False
    # A stored partition whose origin is right may still lack what these settings call for.
    is_reusable: Callable[[Settings, StoredPartition], bool] = lambda *_: True

    @property
    def has_origin(self) -> bool:
        """The tables of imports come from services, which have no fingerprint. So they are built
        whenever they are asked for, and it is the kept replies that make a second time cheap."""
        return self.table.name not in IMPORT_TABLES_BY_NAME

    @cached_property
    def parameters(self) -> set[str]:
        functions = (self.rows, *self.checks.values(), *self.warnings.values())
        return {name for function in functions for name in parameters_of(function)}

    def upstream(self, settings: Settings) -> list[Table]:
        """A table of a group that is switched off is none of them, and its parameter is None."""
        named = (table for table in tables_of(settings) if table.name in self.parameters)
        return list(dict.fromkeys([*named, *self.deps]))

    def own_facts(self, settings: Settings) -> Origin:
        facts = settings_facts(settings, self.table.settings)
        facts |= {"duckdb": duckdb.__version__} if self.table.has_hashed_keys else {}
        return facts | {code_fact(self.table.name): self.code_version}


def parameters_of(function: Callable[..., object]) -> list[str]:
    return list(inspect.signature(function).parameters)


def levels_of(table: Table, settings: Settings) -> list[Level]:
    """`outputs` are scored by subfield, whichever levels the journals are scored at."""
    also: list[Level] = ["subfield"] if table is COHORT_BASELINES and settings.observatory else []
    return sorted({*settings.levels, *also})


def partitions_of(
    table: Table, settings: Settings, years: Sequence[int] = (), levels: Sequence[Level] = ()
) -> list[Partition]:
    """Those of some years and levels; by default, of all that the settings have."""
    if table.partitioned_by == "none":
        return [WHOLE]
    years = years or settings.years
    if table.partitioned_by == "year":
        return [Partition.of(year) for year in years]
    return [
        Partition.of(year, level)
        for year in years
        for level in levels or levels_of(table, settings)
    ]


def all_partitions(settings: Settings) -> dict[str, list[Partition]]:
    return {table.name: partitions_of(table, settings) for table in tables_of(settings)}
