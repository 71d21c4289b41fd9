"""How an asset is written: a function from upstream relations to rows, and its checks.

The function's parameters after `step` name the upstream assets. For a partitioned table it is
called for one or more years at a time; for one that is also partitioned by level, it returns a
relation for each of `step.levels`.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Level, Settings
from oca_assets.schema.checks import Finding
from oca_assets.schema.columns import Periods, Table
from oca_assets.sources.accounting import Loaded
from oca_assets.storage.partitions import Origin, Partition, Record, periods_of
from oca_assets.storage.warehouse import Warehouse


@dataclass(frozen=True)
class Step:
    warehouse: Warehouse
    table: Table
    origin: Origin
    partitions: list[Partition]

    @property
    def db(self) -> Database:
        return self.warehouse.db

    @property
    def settings(self) -> Settings:
        return self.warehouse.settings

    @property
    def periods(self) -> Periods:
        return periods_of(self.origin)

    @property
    def years(self) -> list[int]:
        return sorted({partition.year for partition in self.partitions if partition.year})

    @property
    def year(self) -> int:
        """For a check, which sees one partition."""
        (year,) = self.years
        return year

    @property
    def levels(self) -> list[Level]:
        return sorted({partition.level for partition in self.partitions if partition.level})

    def in_years(self, rows: Relation) -> Relation:
        return rows.filter(f"publication_year IN {self.years}")


@dataclass(frozen=True)
class Built:
    """One partition, as its checks see it."""

    rows: Relation
    count: int
    record: Record
    rejects_file: Path


@dataclass(frozen=True)
class Deferred:
    """From a table that reads an input: the input's fingerprint now, its rows only if needed."""

    facts: Origin
    rows: Callable[[], Relation | Loaded]


@dataclass(frozen=True)
class Check:
    name: str
    description: str
    function: Callable[..., Finding]  # of the step, the built partition and upstream relations
    blocking: bool


@dataclass
class Recipe:
    table: Table
    function: Callable[..., Any]
    group: str
    preview: tuple[str, ...]
    checks: list[Check] = field(default_factory=list)

    def check(self, name: str, blocking: bool = True) -> Callable[[Callable[..., Finding]], None]:
        def add(function: Callable[..., Finding]) -> None:
            self.checks.append(Check(name, inspect.getdoc(function) or "", function, blocking))

        return add

    @property
    def upstream(self) -> list[str]:
        functions = [self.function, *(check.function for check in self.checks)]
        return sorted({name for function in functions for name in _upstream_of(function)})


def recipe(
    table: Table, group: str, preview: tuple[str, ...] = ()
) -> Callable[[Callable[..., Any]], Recipe]:
    return lambda function: Recipe(table, function, group, preview)


def call(function: Callable[..., Any], inputs: Mapping[str, Relation], *arguments: object) -> Any:
    return function(*arguments, **{name: inputs[name] for name in _upstream_of(function)})


def _upstream_of(function: Callable[..., Any]) -> list[str]:
    return [
        name for name in inspect.signature(function).parameters if name not in ("step", "built")
    ]
