"""One table's step: write the partitions that are out of date, and check them all."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from oca_assets.build.audit import Audit, audit, refuse_failed
from oca_assets.build.batch import Batch, Step, upstream_partitions
from oca_assets.build.builder import Builder
from oca_assets.build.division import PIECES_AT_ONCE, ByLevel, batches_of, pieces_of
from oca_assets.build.recipes import Recipe
from oca_assets.core.atomic import temporary_folder
from oca_assets.core.database import Relation
from oca_assets.core.progress import Steps, log
from oca_assets.core.shards import joins_as_written
from oca_assets.sources.fetch.whole import leaves_units_out, whole_units
from oca_assets.storage import editions
from oca_assets.storage.loaded import Loaded
from oca_assets.storage.manifest import StoredPartition, Tables
from oca_assets.storage.origins import Origin, differences
from oca_assets.storage.partitions import WHOLE, Partition

if TYPE_CHECKING:
    from oca_assets.citations.shard_files import Shards


def build(
    builder: Builder,
    recipe: Recipe,
    partitions: Sequence[Partition],
    with_preview: bool = False,
    is_aside: bool = False,
) -> list[Audit]:
    """What passes its checks is held for the next attempt, whatever becomes of the rest."""
    origin = _origin(builder, recipe, partitions) if recipe.has_origin else {}
    found = (_stored_already(builder, recipe, partition, origin) for partition in partitions)
    kept = {stored.partition: stored for stored in found if stored}
    outdated = sorted(set(partitions) - set(kept))
    years = sorted({partition.year for partition in outdated if partition.year})
    db, batches, audits = builder.writer.db, batches_of(builder, outdated), []
    with ExitStack() as stack:
        scratch = stack.enter_context(temporary_folder(builder.writer.scratch))
        shards = None
        if "shards" in recipe.parameters:
            shards = stack.enter_context(_shard_files(builder, recipe, origin))
        if recipe.joins_as_written:
            stack.enter_context(joins_as_written(db))
        step = Step(builder, recipe, origin, scratch, years, shards)
        for own in (own for batch in batches_of(builder, sorted(kept)) for own in batch):
            audits += audit(step, [kept[each] for each in own], with_preview, is_written=False)
        progress = stack.enter_context(Steps(f"Building {recipe.table.name}", len(batches)))
        for batch in batches:
            progress.begin(batch[0][0].year if len(batches) > 1 else None)
            written = {stored.partition: stored for stored in _write_batch(step, batch)}
            levels = ([written[each] for each in own] for own in batch)
            new = [a for own in levels for a in audit(step, own, with_preview, is_written=True)]
            passed = [a.stored for a in new if a.passes]
            held = {stored.key: stored for stored in (passed if is_aside else builder.hold(passed))}
            if not recipe.has_origin:  # nothing ties a month to the others
                builder.publish(list(held.values()))
            audits += [replace(a, stored=held.get(a.stored.key, a.stored)) for a in new]
    return sorted(audits, key=lambda a: a.stored.partition)


def _origin(builder: Builder, recipe: Recipe, partitions: Sequence[Partition]) -> Origin:
    """It follows from the upstream tables, which must be up to date, and the recipe's own facts."""
    table, settings = recipe.table, builder.settings
    if table.inputs or table.settings:
        builder.refuse_forgotten()
    for above in sorted(recipe.upstream(settings), key=lambda above: above.is_on_demand):
        wanted = upstream_partitions(above, partitions, settings)
        lacking = builder.tables.outdated({above.name: wanted}, builder.current)[0]
        if lacking and above.is_on_demand:
            audits = build(builder, builder.recipes[above.name], lacking[above.name], is_aside=True)
            refuse_failed(audits)
            builder.aside += [a.stored for a in audits]
        builder.require(above.name, wanted)
    inputs = {fact: builder.inputs.fingerprint(fact) for fact in table.inputs}
    inherited = builder.origin_of(above.name for above in recipe.upstream(settings))
    return inherited | recipe.own_facts(settings) | inputs


def _stored_already(
    builder: Builder, recipe: Recipe, partition: Partition, origin: Origin
) -> StoredPartition | None:
    """Published, or left by an attempt that did not end."""
    for tables in (builder.published, Tables(builder.manifest.pending)) if origin else ():
        stored = tables.get(recipe.table.name, partition)
        if not stored or set(differences(stored.origin, origin)) - set(recipe.table.learns):
            continue
        if damaged := builder.writer.home.damaged(stored.files):
            log.warning(f"Missing or damaged, and built again: {stored.name_of(damaged[0])}")
        elif recipe.is_reusable(builder.settings, stored):
            return stored
    return None


@contextmanager
def _shard_files(builder: Builder, recipe: Recipe, origin: Origin) -> Iterator["Shards"]:
    """They outlive a step that is stopped, for the next attempt."""
    from oca_assets.citations.shard_files import Shards

    name, writer = recipe.table.name, builder.writer

    def removable(paths: set[Path]) -> set[Path]:
        return editions.removable(writer.home, writer.home.manifest(), paths)

    with writer.home.lock(name):  # two runs would remove each other's files
        shards = Shards(writer.db, writer.home.cache(name), writer.scratch, sorted(origin.items()))
        shards.remove_leftovers(removable, may_resume=True)
        yield shards
        shards.remove_leftovers(removable, may_resume=False)


def _write_batch(step: Step, batch: ByLevel) -> list[StoredPartition]:
    db = step.builder.writer.db

    def of_piece(piece: Sequence[Partition]) -> list[StoredPartition]:
        own = db.for_thread(one_of=PIECES_AT_ONCE)
        with own.connection:
            return _write(step, Batch(step, own, piece))

    if step.recipe.in_pieces and (pieces := pieces_of(step.builder, batch)):
        return [s for written in db.side_by_side(of_piece, pieces, PIECES_AT_ONCE) for s in written]
    with db.scope():
        return [stored for level in batch for stored in _write(step, Batch(step, db, level))]


def _write(step: Step, batch: Batch) -> list[StoredPartition]:
    table, origin = step.recipe.table, step.origin
    writer = replace(step.builder.writer, db=batch.db)
    rows, partitions = batch.call(step.recipe.rows), batch.partitions
    if isinstance(rows, Loaded):
        return [writer.write_input(table, rows, origin, partitions[0])]
    with ExitStack() as afterwards:
        afterwards.enter_context(batch.db.scope())
        if not isinstance(rows, Relation) and leaves_units_out(table, origin):
            all_units = writer.write_years(table, partitions, rows, origin)
            paths = [writer.home.path / stored.file.path for stored in all_units]
            rows = batch.db.parquet(*paths)
            for path in paths:
                afterwards.callback(path.unlink)
        if isinstance(rows, Relation):
            typed = table.cast(rows, batch.periods)
            rows = whole_units(batch.db, table, typed, origin, step.builder.settings)
        if isinstance(rows, Relation) and (table.format == "jsonl" or not batch.years):
            written = [writer.write(table, p, _own(rows, p), origin) for p in partitions]
        else:
            written = writer.write_years(table, partitions, rows, origin)
    return [_with_rows_before(step, stored) for stored in written]


def _own(rows: Relation, partition: Partition) -> Relation:
    return rows if partition == WHOLE else rows.filter(f"publication_year = {partition.year}")


def _with_rows_before(step: Step, stored: StoredPartition) -> StoredPartition:
    before = step.builder.published.get(stored.table, stored.partition)
    if before is None:
        return stored
    is_repair = not differences(before.origin, stored.origin)
    return stored.model_copy(
        update={"rows_before": before.rows_before if is_repair else before.rows}
    )
