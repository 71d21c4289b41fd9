"""Getting a table's partitions into checked files: write those that are out of date, check all."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from oca_assets.core.database import Database, Relation
from oca_assets.core.progress import SECONDS_BETWEEN_LINES, log
from oca_assets.core.settings import Level
from oca_assets.defs.checks import AcrossYears, Check, Written, standard_checks, unique_key
from oca_assets.defs.events import Audit
from oca_assets.defs.inputs import refuse_forgotten_inputs
from oca_assets.defs.origins import own_facts
from oca_assets.defs.resources import HomeResource
from oca_assets.schema.checks import Finding
from oca_assets.schema.columns import Table
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.fetch.whole import leaves_units_out, whole_units
from oca_assets.storage.loaded import Loaded
from oca_assets.storage.manifest import StoredPartition, Tables
from oca_assets.storage.origins import Origin, differences, periods_of
from oca_assets.storage.partitions import Partition, describe
from oca_assets.storage.queries import select

_PREVIEW_ROWS = 5
_PREVIEW_COLUMNS = 8
# A small year's time goes into planning its queries, so small years share them. A large year needs
# the memory to itself.
_SMALL_SNAPSHOT = 1_000_000
# No setting changes what these find, so a partition whose checksum is right has passed them.
_OF_THE_ROWS_ALONE = ("schema", "unique_key", "conservation", "normalisation")
_PASSED_BEFORE = Finding(True, "Passed when it was written, and unchanged since")
_SUMS_OVER_UNITS = ("conservation", "normalisation")
_NOT_SUMMED = Finding(True, "Does not apply: only what was fetched in whole has rows")


@dataclass(frozen=True)
class Batch:
    """The partitions whose rows are wanted now."""

    db: Database  # batches that are by level can run side by side, each on a connection of its own
    years: list[int]
    levels: list[Level]

    def of(self, rows: Relation) -> Relation:
        return self.db.sql(
            "FROM {{ rows }} WHERE publication_year IN {{ years }}", rows=rows, years=self.years
        )


# A table that is partitioned by level gives a relation for each of the batch's levels.
Rows = Callable[[Batch], Relation | Loaded | Mapping[Level, Relation]]


def write_and_check(
    home: HomeResource,
    table: Table,
    partitions: Sequence[Partition],
    upstream: Iterable[str],
    rows: Rows,
    checks: Mapping[str, Check],
    preview: Sequence[str] | None = (),
    will_do: Callable[[StoredPartition], bool] = lambda _: True,
) -> list[Audit]:
    """`will_do` may turn down a stored partition although its origin is right.

    `preview` names the columns to show. Empty means the first few, and None no preview.
    """
    origin = _origin(home, table, upstream)
    checks = {**standard_checks(table), **checks}
    if leaves_units_out(table, origin):
        checks |= dict.fromkeys(checks.keys() & _SUMS_OVER_UNITS, lambda _: _NOT_SUMMED)
    found = (_stored_already(home, table, partition, origin) for partition in partitions)
    kept = [stored for stored in found if stored and will_do(stored)]
    outdated = sorted(set(partitions) - {stored.partition for stored in kept})
    settled = dict.fromkeys(checks.keys() & _OF_THE_ROWS_ALONE, lambda _: _PASSED_BEFORE)
    audits = _audit(home, table, kept, checks | settled, preview)
    for batch in _batches(home, table, outdated):
        new = _audit(home, table, _write(home, table, batch, rows, origin), checks, preview)
        # What has passed is kept for the next attempt, whatever becomes of the rest.
        held = {s.key: s for s in home.hold([audit.stored for audit in new if audit.passes])}
        audits += [replace(a, stored=held.get(a.stored.key, a.stored), is_new=True) for a in new]
    return sorted(audits, key=lambda audit: audit.stored.partition)


def _origin(home: HomeResource, table: Table, upstream: Iterable[str]) -> Origin:
    if table.inputs:
        refuse_forgotten_inputs(home.manifest.tables(), home.settings)
    inputs = {fact: home.fingerprint(fact) for fact in table.inputs}
    return home.origin_of(upstream) | own_facts(table, home.settings) | inputs


def _stored_already(
    home: HomeResource, table: Table, partition: Partition, origin: Origin
) -> StoredPartition | None:
    """Published, or left by an attempt that did not end."""
    for tables in (home.manifest.tables(), Tables(home.manifest.pending)):
        stored = tables.get(table.name, partition)
        if stored and set(differences(stored.origin, origin)) <= set(table.learns):
            if not (damaged := home.writer.home.damaged(stored.files)):
                return stored
            log.warning(f"Missing or damaged, and built again: {stored.name_of(damaged[0])}")
    return None


def _is_small(home: HomeResource) -> bool:
    scan = home.tables.get(OPENALEX_SCAN.name)
    return scan is None or scan.accounts.read <= _SMALL_SNAPSHOT


def _batches(
    home: HomeResource, table: Table, partitions: list[Partition]
) -> Iterator[list[Partition]]:
    if not partitions:
        return
    log.info(f"Building {table.name}")
    if _is_small(home):
        yield partitions
        return
    for year in dict.fromkeys(partition.year for partition in partitions):
        started, batch = time.monotonic(), [p for p in partitions if p.year == year]
        yield batch
        if year and (seconds := time.monotonic() - started) > SECONDS_BETWEEN_LINES:
            log.info(f"Built {describe({table.name: batch})} in {seconds:.0f} s")


def _write(
    home: HomeResource, table: Table, partitions: list[Partition], rows: Rows, origin: Origin
) -> list[StoredPartition]:
    years = sorted({partition.year for partition in partitions if partition.year})

    def write_share(share: list[int]) -> list[StoredPartition]:
        db = home.db.for_thread()
        with db.connection:
            own = [partition for partition in partitions if partition.year in share]
            return _write_batch(home, db, table, own, rows, origin)

    # Their queries are wide and their rows few, so one of them alone would leave cores idle.
    if table.partitioned_by == "level_year" and len(years) > 1:
        threads = min(home.settings.threads, len(years))
        shares = home.db.side_by_side(write_share, [years[n::threads] for n in range(threads)])
        written = [stored for share in shares for stored in share]
    else:
        written = _write_batch(home, home.db, table, partitions, rows, origin)
    return [_with_rows_before(home.manifest.tables(), stored) for stored in written]


def _write_batch(
    home: HomeResource,
    db: Database,
    table: Table,
    partitions: list[Partition],
    rows: Rows,
    origin: Origin,
) -> list[StoredPartition]:
    batch = Batch(
        db,
        sorted({partition.year for partition in partitions if partition.year}),
        sorted({partition.level for partition in partitions if partition.level}),
    )
    writer, written = replace(home.writer, db=db), []
    with db.scope():
        result = rows(batch)
        if isinstance(result, Loaded):
            return [writer.write_input(table, result, origin)]
        by_level = result.items() if isinstance(result, Mapping) else [(None, result)]
        for level, of_level in by_level:
            cast = table.cast(of_level, periods_of(origin))
            cast = whole_units(db, table, cast, origin, home.settings)
            cast = db.store(cast) if len(batch.years) > 1 else cast
            for partition in (p for p in partitions if p.level == level):
                own = (
                    cast.filter(f"publication_year = {partition.year}") if partition.year else cast
                )
                written.append(writer.write(table, partition, own, origin))
    return written


def _with_rows_before(published: Tables, stored: StoredPartition) -> StoredPartition:
    before = published.get(stored.table, stored.partition)
    if before is None:
        return stored
    is_repair = not differences(before.origin, stored.origin)
    return stored.model_copy(
        update={"rows_before": before.rows_before if is_repair else before.rows}
    )


def _audit(
    home: HomeResource,
    table: Table,
    partitions: list[StoredPartition],
    checks: Mapping[str, Check],
    preview: Sequence[str] | None,
) -> list[Audit]:
    @contextmanager
    def opened(first: StoredPartition, *others: StoredPartition) -> Iterator[Written]:
        db = home.db.for_thread()
        with db.connection:
            rows = db.connection.sql(select(home.writer.home, [first, *others]))
            years = tuple(other.partition.year or 0 for other in others)
            yield Written(db, home.writer.home, home.settings, table, first, rows, years)

    def passed_together(level: Level | None) -> dict[str, Finding]:
        with opened(*(s for s in partitions if s.partition.level == level)) as written:
            findings = {name: check(written) for name, check in across.items()}
        return {name: finding for name, finding in findings.items() if finding.passed}

    def audit(stored: StoredPartition) -> Audit:
        passed = together.get(stored.partition.level, {})
        with opened(stored) as written:
            findings = {name: passed.get(name) or check(written) for name, check in checks.items()}
            shown = [] if preview is None else preview_of(written.db, written.as_stored, preview)
            return Audit(stored, findings, shown)

    together: dict[Level | None, dict[str, Finding]] = {}
    if len(partitions) < 2 or not _is_small(home):
        return list(map(audit, partitions))
    levels = list({stored.partition.level for stored in partitions})
    across = {n: c for n, c in checks.items() if isinstance(c, AcrossYears) or c is unique_key}
    if across and len(levels) < len(partitions):
        together = dict(zip(levels, home.db.side_by_side(passed_together, levels), strict=True))
    return home.db.side_by_side(audit, partitions)


def preview_of(db: Database, rows: Relation, names: Sequence[str]) -> list[dict[str, Any]]:
    return db.records(
        "SELECT {% for name in names %}{{ name | name }}, {% endfor %}"
        " FROM {{ rows }} LIMIT {{ most }}",
        names=names or rows.columns[:_PREVIEW_COLUMNS],
        rows=rows,
        most=_PREVIEW_ROWS,
    )
