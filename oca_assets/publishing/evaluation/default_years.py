"""The years that the report, `evaluate` and `explain` show unless others are asked for."""

from oca_assets.core.errors import InputError
from oca_assets.core.settings import Level
from oca_assets.indicators.evaluation import provisional_years
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.observatory import ENTITY_METRICS
from oca_assets.storage.origins import periods_of
from oca_assets.storage.partitions import Partition
from oca_assets.storage.results import Results

_YEARS_IN_A_PERIOD = 4


def default_year(results: Results) -> int:
    """The latest whose figures of all time are not provisional or, failing that, the latest."""
    years, periods = _years_with_rows(results), periods_of(results.tables.latest_facts())
    provisional = provisional_years(results.db, years, periods.spans[0], periods)
    return max(set(years) - set(provisional) or years)


def default_period(results: Results) -> range:
    """Up to four years, which end with the default one."""
    last = default_year(results)
    first = max(last - _YEARS_IN_A_PERIOD + 1, _years_with_rows(results)[0])
    while first < last and not whole_levels(results, range(first, last + 1)):
        first += 1
    return range(first, last + 1)


def whole_levels(results: Results, years: range) -> list[Level]:
    """Those that were built for every one of the years."""
    built = set(results.partitions(METRICS))
    return [
        level
        for level in results.levels(METRICS)
        if level and all(Partition.of(year, level) in built for year in years)
    ]


def _years_with_rows(results: Results) -> list[int]:
    for table in (METRICS, ENTITY_METRICS):  # a fetched institution has no journals
        filled = (stored.partition for stored in results.tables.of(table.name) if stored.rows)
        if years := {each.year for each in filled if each.year and each in results.selection}:
            return sorted(years)
    raise InputError(results.home, "has no journal with figures in these years")
