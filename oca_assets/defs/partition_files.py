"""Getting a table's partitions into checked files: write those that are out of date, check all."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from oca_assets.core.arrow_rows import ArrowRows
from oca_assets.core.database import Database, Relation
from oca_assets.core.progress import Steps, log
from oca_assets.core.settings import Level
from oca_assets.defs.audits import audit_all
from oca_assets.defs.checks import Check, standard_checks
from oca_assets.defs.corrected import YearsTouched, carried_over, with_correction
from oca_assets.defs.events import Audit
from oca_assets.defs.inputs import refuse_forgotten
from oca_assets.defs.origins import own_facts
from oca_assets.defs.resources import HomeResource
from oca_assets.schema.checks import Finding
from oca_assets.schema.columns import Table
from oca_assets.sources.fetch.whole import leaves_units_out, whole_units
from oca_assets.storage.loaded import Loaded
from oca_assets.storage.manifest import StoredPartition, Tables
from oca_assets.storage.origins import Origin, differences, periods_of
from oca_assets.storage.partitions import Partition

# No setting changes what these find, so a partition whose checksum is right has passed them.
_OF_THE_ROWS_ALONE = ("schema", "unique_key", "conservation", "normalisation")
_PASSED_BEFORE = Finding(True, "Passed when it was written, and unchanged since")
_CHOSEN_BY = ("publication_year", "entity_type", "entity_number")
_SUMS_OVER_UNITS = ("conservation", "normalisation")
_NOT_SUMMED = Finding(True, "Does not apply: only what was fetched in whole has rows")


@dataclass(frozen=True)
class Batch:
    """The partitions whose rows are wanted now."""

    db: Database  # batches that are by level can run side by side, each on a connection of its own
    years: list[int]
    levels: list[Level]
    later_years: tuple[int, ...] = ()  # of the batches that follow it

    def of(self, rows: Relation) -> Relation:
        return self.db.sql(
            "FROM {{ rows }} WHERE publication_year IN {{ years }}", rows=rows, years=self.years
        )


# A table that is partitioned by level gives a relation for each of the batch's levels.
# One that is too large for one query gives its rows in parts.
_Result = Relation | Loaded | Mapping[Level, Relation] | ArrowRows
Rows = Callable[[Batch], _Result]


@dataclass(frozen=True)
class SideBySide:
    """Rows that are computed on the batch's connection alone, so that small years can be split
    between the cores. Tables that are partitioned by level always are."""

    rows: Rows

    def __call__(self, batch: Batch) -> _Result:
        return self.rows(batch)


def write_and_check(
    home: HomeResource,
    table: Table,
    partitions: Sequence[Partition],
    upstream: Collection[str],
    rows: Rows,
    checks: Mapping[str, Check],
    preview: Sequence[str] | None = (),
    is_reusable: Callable[[StoredPartition], bool] = lambda _: True,
    years_touched: YearsTouched | None = None,
) -> list[Audit]:
    """`is_reusable` may turn down a stored partition although its origin is right."""
    origin = _origin(home, table, upstream)
    checks = {**standard_checks(table), **checks}
    if leaves_units_out(table, origin):
        checks |= dict.fromkeys(checks.keys() & _SUMS_OVER_UNITS, lambda _: _NOT_SUMMED)
    found = (_stored_already(home, table, p, origin, upstream) for p in partitions)
    kept = [stored for stored in found if stored and is_reusable(stored)]
    outdated = sorted(set(partitions) - {stored.partition for stored in kept})
    settled = dict.fromkeys(checks.keys() & _OF_THE_ROWS_ALONE, lambda _: _PASSED_BEFORE)
    audits = audit_all(home, table, kept, checks | settled, preview)
    batches = _batches(home, outdated)
    with Steps(f"Building {table.name}", len(batches)) as steps:
        for number, batch in enumerate(batches, 1):
            steps.begin(batch[0].year if len(batches) > 1 else None)
            later = tuple(each[0].year or 0 for each in batches[number:])
            written = _write(home, table, batch, rows, origin, later)
            if years_touched:
                written = [with_correction(home, stored, years_touched) for stored in written]
            new = audit_all(home, table, written, checks, preview)
            # What has passed is kept for the next attempt, whatever becomes of the rest.
            held = {s.key: s for s in home.hold([audit.stored for audit in new if audit.passes])}
            audits += [
                replace(a, stored=held.get(a.stored.key, a.stored), is_new=True) for a in new
            ]
    return sorted(audits, key=lambda audit: audit.stored.partition)


def _origin(home: HomeResource, table: Table, upstream: Iterable[str]) -> Origin:
    if table.inputs or table.settings:
        refuse_forgotten(home.manifest.tables(), home.settings)
    inputs = {fact: home.fingerprint(fact) for fact in table.inputs}
    return home.origin_of(upstream) | own_facts(table, home.settings) | inputs


def _stored_already(
    home: HomeResource,
    table: Table,
    partition: Partition,
    origin: Origin,
    upstream: Collection[str],
) -> StoredPartition | None:
    """Published; left by an attempt that did not end; or published before a correction."""
    published = home.manifest.tables().get(table.name, partition)
    for stored in (
        published,
        Tables(home.manifest.pending).get(table.name, partition),
        published and carried_over(home.tables, published, origin, upstream),
    ):
        if stored and set(differences(stored.origin, origin)) <= set(table.learns):
            if not (damaged := home.writer.home.damaged(stored.files)):
                return stored
            log.warning(f"Missing or damaged, and built again: {stored.name_of(damaged[0])}")
    return None


def _batches(home: HomeResource, partitions: list[Partition]) -> list[list[Partition]]:
    if home.is_small:
        return [partitions] if partitions else []
    years = dict.fromkeys(partition.year for partition in partitions)
    return [[p for p in partitions if p.year == year] for year in years]


def _write(
    home: HomeResource,
    table: Table,
    partitions: list[Partition],
    rows: Rows,
    origin: Origin,
    later_years: tuple[int, ...],
) -> list[StoredPartition]:
    years = sorted({partition.year for partition in partitions if partition.year})

    def write_shard(shard: list[int]) -> list[StoredPartition]:
        db = home.db.for_thread()
        with db.connection:
            own = [partition for partition in partitions if partition.year in shard]
            return _write_batch(home, db, table, own, rows, origin)

    # Their queries are wide and their rows few, so one of them alone would leave cores idle.
    if (table.partitioned_by == "level_year" or isinstance(rows, SideBySide)) and len(years) > 1:
        threads = min(home.settings.threads, len(years))
        shards = home.db.side_by_side(write_shard, [years[n::threads] for n in range(threads)])
        written = [stored for shard in shards for stored in shard]
    else:
        written = _write_batch(home, home.db, table, partitions, rows, origin, later_years)
    return [_with_rows_before(home.manifest.tables(), stored) for stored in written]


def _write_batch(
    home: HomeResource,
    db: Database,
    table: Table,
    partitions: list[Partition],
    rows: Rows,
    origin: Origin,
    later_years: tuple[int, ...] = (),
) -> list[StoredPartition]:
    batch = Batch(
        db,
        sorted({partition.year for partition in partitions if partition.year}),
        sorted({partition.level for partition in partitions if partition.level}),
        later_years,
    )
    writer = replace(home.writer, db=db)

    def by_partition(found: Relation, level: Level | None) -> Iterator[tuple[Partition, Relation]]:
        cast = table.cast(found, periods_of(origin))
        cast = whole_units(db, table, cast, origin, home.settings)
        cast = db.store(cast) if len(batch.years) > 1 else cast
        for each in (p for p in partitions if p.level == level):
            yield each, cast.filter(f"publication_year = {each.year}") if each.year else cast

    with db.scope(), ExitStack() as afterwards:
        result = rows(batch)
        if isinstance(result, Loaded):
            return [writer.write_input(table, result, origin)]
        if isinstance(result, ArrowRows):
            parts = writer.write_parts(result, table.types(periods_of(origin)), _CHOSEN_BY)
            if len(partitions) == 1 and not leaves_units_out(table, origin):
                return [writer.join_parts(table, partitions[0], parts, origin)]
            for part in parts:
                afterwards.callback(part.unlink)
            result = db.parquet(*parts)
        by_level = result.items() if isinstance(result, Mapping) else [(None, result)]
        return [
            writer.write(table, partition, own, origin)
            for level, of_level in by_level
            for partition, own in by_partition(of_level, level)
        ]


def _with_rows_before(published: Tables, stored: StoredPartition) -> StoredPartition:
    before = published.get(stored.table, stored.partition)
    if before is None:
        return stored
    is_repair = not differences(before.origin, stored.origin)
    return stored.model_copy(
        update={"rows_before": before.rows_before if is_repair else before.rows}
    )
