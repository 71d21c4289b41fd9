"""The partitions, and the tags of a run over all of them."""

import dagster as dg

from oca_assets.core.settings import Settings
from oca_assets.schema.columns import Table
from oca_assets.schema.indicators import COHORT_BASELINES
from oca_assets.storage.partitions import WHOLE, Partition


def levels_of(table: Table, settings: Settings) -> list[str]:
    """`outputs` are scored by subfield, whichever levels the journals are scored at."""
    also = ["subfield"] if table is COHORT_BASELINES and settings.observatory else []
    return sorted({*settings.levels, *also})


def partitions_def(table: Table, settings: Settings) -> dg.PartitionsDefinition[str] | None:
    years = dg.StaticPartitionsDefinition([str(year) for year in settings.years])
    if table.partitioned_by == "level_year":
        levels = dg.StaticPartitionsDefinition(levels_of(table, settings))
        return dg.MultiPartitionsDefinition({"level": levels, "year": years})
    return years if table.partitioned_by == "year" else None


def partitions_of(table: Table, settings: Settings) -> list[Partition]:
    definition = partitions_def(table, settings)
    keys = definition.get_partition_keys() if definition else [WHOLE.key]
    return sorted(Partition(str(key)) for key in keys)


def range_tags(table: Table, settings: Settings) -> dict[str, str]:
    partitions = partitions_of(table, settings)
    if partitions == [WHOLE]:
        return {}
    return tags_of_range(partitions[0].key, partitions[-1].key)


def tags_of_range(first: str, last: str) -> dict[str, str]:
    return {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last}
