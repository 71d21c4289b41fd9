"""A changed correction makes every year out of date, but only those that it touches are rebuilt.

The tables that apply corrections compare their new rows with their old ones, and record the years
that differ. Any other year's partition keeps its file under the new origin, provided that all its
upstream tables say so. This relies on a year being built from that year of its upstream tables.
"""

from collections.abc import Callable, Iterable

from oca_assets.core.database import Relation
from oca_assets.defs.inputs import CORRECTIONS
from oca_assets.defs.resources import HomeResource
from oca_assets.storage.manifest import Correction, StoredPartition, Tables
from oca_assets.storage.origins import Origin, differences, outdated_facts
from oca_assets.storage.queries import read

# From a table's rows before and after. None if it may be any year.
YearsTouched = Callable[[Relation, Relation], list[int] | None]


def with_correction(
    home: HomeResource, stored: StoredPartition, years_touched: YearsTouched
) -> StoredPartition:
    before, files = home.manifest.tables().get(stored.table, stored.partition), home.writer.home
    if not before or not (facts := _corrected(before, stored.origin)):
        return stored
    if not files.is_intact(before.file):
        return stored
    years = years_touched(read(home.db, files, [before]), read(home.db, files, [stored]))
    if years is None:
        return stored
    return stored.model_copy(update={"correction": Correction(before=facts, years=years)})


def carried_over(
    tables: Tables, stored: StoredPartition, origin: Origin, upstream: Iterable[str]
) -> StoredPartition | None:
    """`stored` under the new origin, if building it again would give the same rows."""
    year, level = stored.partition.year, stored.partition.level
    if year is None or not (facts := _corrected(stored, origin)):
        return None

    def gives_the_same(source: StoredPartition) -> bool:
        if outdated_facts(source.origin, origin):
            return False
        if not outdated_facts(source.origin, stored.origin):
            return True
        change = source.correction
        return (
            change is not None
            and year not in change.years
            and not outdated_facts(source.origin | change.before, stored.origin)
        )

    sources = (
        source
        for table in upstream
        for source in tables.of(table)
        if source.partition.year in (None, year)
        and (level is None or source.partition.level in (None, level))
    )
    if not all(map(gives_the_same, sources)):
        return None
    change = Correction(before=facts, years=[])
    return stored.model_copy(update={"origin": origin, "correction": change})


def _corrected(stored: StoredPartition, origin: Origin) -> Origin:
    """The facts that it had, where only the corrections differ. Otherwise nothing."""
    changed = differences(stored.origin, origin)
    is_only_that = set(changed) <= CORRECTIONS.keys()
    return {fact: stored.origin.get(fact) for fact in changed} if is_only_that else {}
