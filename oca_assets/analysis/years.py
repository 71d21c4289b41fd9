"""The years that a user means."""

import re
from collections.abc import Iterable
from typing import SupportsIndex

from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.text import years_text
from oca_assets.schema.columns import Table
from oca_assets.storage.results import Results

Years = SupportsIndex | str | Iterable[int]

_TYPED = re.compile(r"\s*([0-9]{4})\s*(?:(?:[-‐‑–—−:]|\.\.|to)\s*([0-9]{4})\s*)?")


def find_years(years: Years) -> range:
    """From 2021, "2020-2023", the pair (2020, 2023), or each of some consecutive years."""
    if isinstance(years, Iterable) and not isinstance(years, str):
        each = [_year(year) for year in years]
        if isinstance(years, tuple) and len(each) == 2:
            return find_years(f"{each[0]}-{each[1]}")
        if not each or set(each) != set(range(min(each), max(each) + 1)):
            raise OcaError(f"the years must be consecutive, such as '2020-2023', not {years!r}")
        return range(min(each), max(each) + 1)
    typed = _TYPED.fullmatch(str(years).removesuffix(".0"))  # as a row of a data frame has it
    if not typed:
        raise OcaError(f"expected a year or a range of years such as 2020-2023, not {years!r}")
    first, last = int(typed[1]), int(typed[2] or typed[1])
    if last < first:
        raise OcaError(f"give the earlier year first, as in {last}-{first}")
    return range(first, last + 1)


def _year(year: int) -> int:
    first, *more = find_years(year)
    if more:
        raise OcaError(f"expected one year, not {year!r}")
    return first


def require_years(results: Results, table: Table, years: range) -> None:
    """Figures for fewer years than were asked for would be taken for the whole period's."""
    built = (stored.partition for stored in results.tables.of(table.name))
    levels = results.selection.levels or ()
    at_level = {each.year for each in built if each.year and each.level in (None, *levels)}
    if lacking := set(years) - at_level:
        raise InputError(
            results.home,
            f"has no {table.name} for {years_text(lacking)}"
            + (f", only for {years_text(at_level)}" if at_level else "")
            + "; `oca run --start-year Y --end-year Y` builds other years",
        )
