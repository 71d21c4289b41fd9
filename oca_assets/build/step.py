"""One table's step: write the partitions that are out of date, and check them all."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oca_assets.build.batch import Batch, Step, Written, upstream_partitions
from oca_assets.build.builder import Builder
from oca_assets.build.checks import all_checks
from oca_assets.build.recipes import Recipe
from oca_assets.core.atomic import temporary_folder
from oca_assets.core.database import Relation, records
from oca_assets.core.errors import OcaError
from oca_assets.core.progress import Steps, log
from oca_assets.core.shards import in_batches, joins_as_written
from oca_assets.core.sql import identifier
from oca_assets.schema.checks import Finding
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.fetch.whole import leaves_units_out, whole_units
from oca_assets.storage import editions
from oca_assets.storage.loaded import Loaded
from oca_assets.storage.manifest import StoredPartition, Tables
from oca_assets.storage.origins import Origin, differences
from oca_assets.storage.partitions import WHOLE, Partition, describe

if TYPE_CHECKING:
    from oca_assets.citations.shard_files import Shards

_BYTES_A_WORK = 900  # while its year of any table is built
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 8
_SUMS_OVER_UNITS = ("conservation", "normalisation")
_NOT_SUMMED = Finding(True, "Does not apply: only what was fetched in whole has rows")
# No setting changes what these find, so a partition whose checksum is right has passed them.
_OF_THE_ROWS_ALONE = ("schema", "unique_key", *_SUMS_OVER_UNITS)
_PASSED_BEFORE = Finding(True, "Passed when it was written, and unchanged since")


@dataclass(frozen=True)
class Audit:
    """What a step found out about one partition."""

    stored: StoredPartition
    findings: dict[str, Finding]  # by check
    preview: list[dict[str, Any]]
    is_new: bool

    @property
    def passes(self) -> bool:
        return not any(finding.blocks for finding in self.findings.values())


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
    db, batches, audits = builder.writer.db, _batches(builder, outdated), []
    with ExitStack() as stack:
        scratch = stack.enter_context(temporary_folder(builder.writer.scratch))
        shards = None
        if "shards" in recipe.parameters:
            shards = stack.enter_context(_shard_files(builder, recipe, origin))
        if recipe.joins_as_written:
            stack.enter_context(joins_as_written(db))
        step = Step(builder, recipe, origin, scratch, years, shards)
        for own in (own for batch in _batches(builder, sorted(kept)) for own in batch):
            audits += _audit(step, [kept[each] for each in own], with_preview, is_written=False)
        progress = stack.enter_context(Steps(f"Building {recipe.table.name}", len(batches)))
        for batch in batches:
            progress.begin(batch[0][0].year if len(batches) > 1 else None)
            with db.scope():
                written = [_write(step, Batch(step, db, own)) for own in batch]
            new = [audit for own in written for audit in _audit(step, own, with_preview, True)]
            passed = [audit.stored for audit in new if audit.passes]
            held = {stored.key: stored for stored in (passed if is_aside else builder.hold(passed))}
            if not recipe.has_origin:  # nothing ties a month to the others
                builder.publish(list(held.values()))
            audits += [replace(a, stored=held.get(a.stored.key, a.stored)) for a in new]
    return sorted(audits, key=lambda audit: audit.stored.partition)


def refuse_failed(audits: Sequence[Audit]) -> None:
    failed = [
        f"{describe({a.stored.table: [a.stored.partition]})}: the {name} check failed: {f.summary}"
        for a in audits
        for name, f in a.findings.items()
        if f.blocks
    ]
    if failed:
        more = f" (and {len(failed) - 1} more failures)" if len(failed) > 1 else ""
        raise OcaError(failed[0] + more)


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
            builder.aside += [audit.stored for audit in audits]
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


def _batches(builder: Builder, partitions: Sequence[Partition]) -> list[list[list[Partition]]]:
    """As many years at once as fit in the memory, and each batch's partitions by level."""
    scan = builder.tables.get(OPENALEX_SCAN.name)
    works = scan.works_by_year if scan else {}
    sizes = {p.year: works.get(p.year, 0) * _BYTES_A_WORK for p in partitions if p.year}
    batches = [[[partition]] for partition in partitions if not partition.year]
    for years in in_batches(builder.writer.db, sizes):
        own = sorted((p for p in partitions if p.year in years), key=lambda p: p.level or "")
        batches.append([list(alike) for _, alike in groupby(own, key=lambda p: p.level)])
    return batches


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


def _write(step: Step, batch: Batch) -> list[StoredPartition]:
    table, origin, writer = step.recipe.table, step.origin, step.builder.writer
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


def _audit(
    step: Step, partitions: Sequence[StoredPartition], with_preview: bool, is_written: bool
) -> list[Audit]:
    """They fit in the memory together, so they are checked side by side."""
    builder, recipe = step.builder, step.recipe
    known: Mapping[str, Finding] = {}
    if not is_written:
        known = dict.fromkeys(_OF_THE_ROWS_ALONE, _PASSED_BEFORE)
    elif leaves_units_out(recipe.table, step.origin):
        known = dict.fromkeys(_SUMS_OVER_UNITS, _NOT_SUMMED)

    def audit(stored: StoredPartition) -> Audit:
        db = builder.writer.db.for_thread()
        with db.connection:
            written, preview = Written(step, db, stored), []
            findings = {n: known.get(n) or written.call(c) for n, c in all_checks(recipe).items()}
            if with_preview:
                rows = written.as_stored
                names = [name for name in recipe.preview if name in rows.columns]
                shown = ", ".join(map(identifier, names or rows.columns[:_PREVIEW_COLUMNS]))
                preview = records(rows.select(shown).limit(_PREVIEW_ROWS))
        is_published = stored == builder.published.get(stored.table, stored.partition)
        return Audit(stored, findings, preview, is_new=is_written or not is_published)

    return builder.writer.db.side_by_side(audit, partitions)
