"""How a table is declared, and the casts that follow from the declaration."""

import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import Literal

from oca_assets.core.database import Relation
from oca_assets.core.sql import Sql, identifier

FIRST_CITING_YEAR = 2012  # where OpenAlex's counts_by_year starts
TOP_PERCENTS = (1, 5, 10, 50)


@dataclass(frozen=True)
class Span:
    """A period that citations are counted over."""

    name: Sql  # all_time, window_2y
    column: Sql  # citations_total, citations_window_2y
    suffix: Sql  # nothing, _window_2y


@dataclass(frozen=True)
class Periods:
    """The windows and the release, which decide how many columns a table has."""

    windows: tuple[int, ...]
    last_citing_year: int = FIRST_CITING_YEAR
    release_date: date | None = None

    percents = TOP_PERCENTS
    first_citing_year = FIRST_CITING_YEAR

    @property
    def citing_years(self) -> range:
        return range(FIRST_CITING_YEAR, self.last_citing_year + 1)

    @property
    def spans(self) -> list[Span]:
        windows = [f"window_{years}y" for years in self.windows]
        return [Span(Sql("all_time"), Sql("citations_total"), Sql(""))] + [
            Span(Sql(name), Sql(f"citations_{name}"), Sql(f"_{name}")) for name in windows
        ]


@dataclass(frozen=True)
class Column:
    """A column, or a family of them where the name holds {year}, {w}, {span} or {q}."""

    name: str
    type: str
    meaning: str
    # In a table that is kept in shards: the SQL that gives it from the others, in place of a value.
    computed_as: str | None = None

    def of_any_year(self) -> "Column":
        meaning = f"{self.meaning} There is one for each year from {FIRST_CITING_YEAR} on."
        return Column(self.name.format(year="YYYY"), self.type, meaning.format(year="YYYY"))

    def expand(self, periods: Periods) -> Iterator["Column"]:
        choices = {
            "year": periods.citing_years,
            "w": periods.windows,
            "span": [span.name for span in periods.spans],
            "q": periods.percents,
        }
        holes = re.findall(r"\{(\w+)\}", self.name)
        for values in itertools.product(*(choices[hole] for hole in holes)):
            filled = dict(zip(holes, values, strict=True))
            yield Column(self.name.format(**filled), self.type, self.meaning.format(**filled))


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]
    key: tuple[str, ...]
    partitioned_by: Literal["none", "year", "level_year", "month"] = "none"
    format: Literal["parquet", "jsonl"] = "parquet"
    # Whether the workbook's own columns follow the declared ones.
    takes_workbook_columns: bool = False
    # What the table adds to the origin of its upstream tables: the settings that decide its rows,
    # the fingerprints of the inputs that it reads, and what it learns by reading them.
    settings: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    learns: tuple[str, ...] = ()
    # The setting that names the input whose records it accounts for.
    source: str | None = None
    # SQL for the number of those records that one row stands for.
    records_in_row: str = "1"
    # Whether its rows, too many to write twice, stay in the cache files that they were built in.
    is_in_shards: bool = False
    # Whether it stores numbers that come from DuckDB's `hash`, which another version may change.
    has_hashed_keys: bool = False
    # Columns that are filled only for one group of assets, each with a table that reads it.
    columns_for: Mapping[str, str] = field(default_factory=dict)
    # Whether a step that needs it computes what the home lacks, for its own use and without storing
    # it.
    is_on_demand: bool = False

    def expand(self, periods: Periods) -> list[Column]:
        return list(_expanded(self, periods))

    def types(self, periods: Periods | None = None) -> dict[str, str]:
        return {column.name: column.type for column in self.expand(periods or Periods(()))}

    def declares(self, name: str) -> bool:
        """Whether `name` is one of this table's columns under any windows or release."""
        return any(re.fullmatch(re.sub(r"\{\w+\}", _hole, c.name), name) for c in self.columns)

    def cast(self, rows: Relation, periods: Periods | None = None) -> Relation:
        """The declared columns that are stored, in order and of the declared types."""
        types = self.types(periods)
        computed = {column.name for column in self.columns if column.computed_as}
        columns = [
            f"{identifier(name)}::{kind} AS {identifier(name)}"
            for name, kind in types.items()
            if name not in computed
        ]
        if self.takes_workbook_columns:
            columns += [identifier(name) for name in rows.columns if name not in types]
        return rows.select(", ".join(columns))

    def declared(self, rows: Relation, periods: Periods, with_others: bool = False) -> Relation:
        """Stored rows as declared. A column that came after they were written is null."""
        types, present = self.types(periods), rows.columns
        others = [name for name in present if name not in types] if with_others else []
        if [*types, *others] == present:
            return rows
        columns = [
            identifier(name) if name in present else f"NULL::{kind} AS {identifier(name)}"
            for name, kind in types.items()
        ]
        return rows.select(", ".join([*columns, *map(identifier, others)]))


@cache  # each partition's checks ask again
def _expanded(table: Table, periods: Periods) -> tuple[Column, ...]:
    return tuple(column for family in table.columns for column in family.expand(periods))


def _hole(match: re.Match[str]) -> str:
    return r"(all_time|window_\d+y)" if match[0] == "{span}" else r"\d+"
