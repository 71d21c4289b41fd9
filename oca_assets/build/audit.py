"""The checks of a step's partitions, run on their files."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from oca_assets.build.batch import Step, Written
from oca_assets.build.checks import all_checks
from oca_assets.core.database import records
from oca_assets.core.errors import OcaError
from oca_assets.core.sql import identifier
from oca_assets.schema.checks import Finding, takes_years_together
from oca_assets.sources.fetch.whole import leaves_units_out
from oca_assets.storage.manifest import StoredPartition
from oca_assets.storage.partitions import describe

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 8
_ROWS_OF_A_SMALL_YEAR = 200_000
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


def audit(
    step: Step, partitions: Sequence[StoredPartition], with_preview: bool, is_written: bool
) -> list[Audit]:
    """They fit in the memory together, so they are checked side by side."""
    builder, recipe = step.builder, step.recipe
    known: dict[str, Finding] = {}
    if not is_written:
        known = dict.fromkeys(_OF_THE_ROWS_ALONE, _PASSED_BEFORE)
    elif leaves_units_out(recipe.table, step.origin):
        known = dict.fromkeys(_SUMS_OVER_UNITS, _NOT_SUMMED)
    if len(partitions) > 1 and max(stored.rows for stored in partitions) < _ROWS_OF_A_SMALL_YEAR:
        known |= _passed_together(step, partitions, known)

    def of_one(stored: StoredPartition) -> Audit:
        db = builder.writer.db.for_thread()
        with db.connection:
            written, preview = Written(step, db, [stored]), []
            findings = {n: known.get(n) or written.call(c) for n, c in all_checks(recipe).items()}
            if with_preview:
                rows = written.as_stored
                names = [name for name in recipe.preview if name in rows.columns]
                shown = ", ".join(map(identifier, names or rows.columns[:_PREVIEW_COLUMNS]))
                preview = records(rows.select(shown).limit(_PREVIEW_ROWS))
        is_published = stored == builder.published.get(stored.table, stored.partition)
        return Audit(stored, findings, preview, is_new=is_written or not is_published)

    return builder.writer.db.side_by_side(of_one, partitions)


def _passed_together(
    step: Step, partitions: Sequence[StoredPartition], known: Collection[str]
) -> dict[str, Finding]:
    """Planning a query takes longer than running it on a small year. A check that fails here is
    run again on each year, to tell which."""
    db = step.builder.writer.db
    with db.scope():
        written = Written(step, db, partitions)
        findings = {
            name: written.call(check)
            for name, check in all_checks(step.recipe).items()
            if takes_years_together(check) and name not in known
        }
    return {name: finding for name, finding in findings.items() if finding.passed}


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
