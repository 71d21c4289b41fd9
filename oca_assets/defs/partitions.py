"""The partitions, and the tags of a run over all of them."""

import dagster as dg

from oca_assets.core.settings import Settings
from oca_assets.schema.columns import Table


def partitions_of(table: Table, settings: Settings) -> dg.PartitionsDefinition[str] | None:
    years = dg.StaticPartitionsDefinition([str(year) for year in settings.years])
    if table.partitioned_by == "level_year":
        levels = dg.StaticPartitionsDefinition(list(settings.levels))
        return dg.MultiPartitionsDefinition({"level": levels, "year": years})
    return years if table.partitioned_by == "year" else None


def range_tags(settings: Settings, by_level: bool) -> dict[str, str]:
    first, last = str(settings.start_year), str(settings.end_year)
    if by_level:
        first, last = f"{settings.levels[0]}|{first}", f"{settings.levels[-1]}|{last}"
    return {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last}
