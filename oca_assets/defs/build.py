"""Building a recipe's partitions: stage those that are out of date, and check them all."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from oca_assets.core.database import Relation
from oca_assets.core.progress import SECONDS_BETWEEN_LINES, log
from oca_assets.core.settings import Level
from oca_assets.defs.recipe import Built, Deferred, Recipe, Step, call
from oca_assets.defs.standard_checks import checks_of
from oca_assets.schema.checks import Finding
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.accounting import Loaded
from oca_assets.storage.home import describe
from oca_assets.storage.origins import settings_facts
from oca_assets.storage.partitions import WHOLE, Partition, Record, read_record
from oca_assets.storage.warehouse import Staged, Warehouse

_PREVIEW_ROWS = 5
_PREVIEW_COLUMNS = 8
# A small year's time goes into planning its queries, on one core. So small years share their
# queries, a few to each core. A large year keeps every core busy and needs the memory to itself.
_SMALL_SNAPSHOT = 1_000_000


@dataclass(frozen=True)
class Outcome:
    record: Record
    count: int
    rebuilt: bool
    preview: list[dict[str, Any]]
    findings: dict[str, Finding]  # by check


class Build:
    def __init__(
        self, warehouse: Warehouse, recipe: Recipe, inputs: Mapping[str, Relation]
    ) -> None:
        self._warehouse, self._recipe, self._inputs = warehouse, recipe, inputs
        self._table = recipe.table
        origin, versions = warehouse.take_inputs()
        self.origin = origin | settings_facts(warehouse.settings, self._table.settings)
        self.staged = Staged(self._table, versions)
        self._stale: list[Partition] = []

    def run(self, partitions: list[Partition]) -> dict[Partition, Outcome]:
        warehouse, table = self._warehouse, self._table
        whole = Step(warehouse, table, self.origin, [WHOLE])
        deferred = call(self._recipe.function, self._inputs, whole) if table.inputs else None
        if deferred:
            self.origin |= deferred.facts
        self._stale = [p for p in partitions if not warehouse.is_current(table, p, self.origin)]
        if self._stale:
            log.info(f"Building {table.name}")
        if partitions == [WHOLE]:
            return self._build(whole, self._inputs, deferred)

        queries = {name: rows.sql_query() for name, rows in self._inputs.items()}

        def build_years(years: list[int | None]) -> dict[Partition, Outcome]:
            own = warehouse.for_thread()
            inputs = {name: own.db.connection.sql(query) for name, query in queries.items()}
            step = Step(own, table, self.origin, [p for p in partitions if p.year in years])
            return self._build(step, inputs, None)

        years = list(dict.fromkeys(partition.year for partition in partitions))
        scan, threads = warehouse.home.record(OPENALEX_SCAN), warehouse.settings.threads
        if scan is None or scan.read <= _SMALL_SNAPSHOT:
            shares = [years[first::threads] for first in range(min(threads, len(years)))]
            done = warehouse.db.side_by_side(build_years, shares)
        else:
            done = [build_years([year]) for year in years]
        return dict(sorted(item for outcomes in done for item in outcomes.items()))

    def _build(
        self, step: Step, inputs: Mapping[str, Relation], deferred: Deferred | None
    ) -> dict[Partition, Outcome]:
        started = time.monotonic()
        if stale := [partition for partition in step.partitions if partition in self._stale]:
            with step.db.scope():
                if deferred:
                    step.warehouse.stage(
                        self.staged, WHOLE, self._cast(deferred.rows()), self.origin
                    )
                else:
                    self._stage(replace(step, partitions=stale), inputs)
            if step.years and (seconds := time.monotonic() - started) > SECONDS_BETWEEN_LINES:
                log.info(f"Built {describe({self._table.name: stale})} in {seconds:.0f} s")
        with step.db.scope():
            return {p: self._check(replace(step, partitions=[p]), inputs) for p in step.partitions}

    def _stage(self, step: Step, inputs: Mapping[str, Relation]) -> None:
        result = call(self._recipe.function, inputs, step)
        levels: Sequence[Level | None] = step.levels or [None]
        for level in levels:
            rows = self._table.cast(result[level] if level else result, step.periods)
            if len(step.years) > 1:
                rows = step.db.store(rows)
            for partition in (p for p in step.partitions if p.level == level):
                own = (
                    rows.filter(f"publication_year = {partition.year}") if partition.year else rows
                )
                step.warehouse.stage(self.staged, partition, own, self.origin)

    def _cast(self, loaded: Relation | Loaded) -> Relation | Loaded:
        if self._table is OPENALEX_SCAN:  # whose file holds the copies to leave out
            return loaded
        if isinstance(loaded, Loaded):
            return replace(loaded, rows=self._table.cast(loaded.rows))
        return self._table.cast(loaded)

    def _check(self, step: Step, inputs: Mapping[str, Relation]) -> Outcome:
        """Of the staged file if there is one. A current partition is checked where it stands."""
        home, (partition,) = step.warehouse.home, step.partitions
        file = self._latest(home.file(self._table, partition))
        record = read_record(file)
        assert record is not None
        rows = step.warehouse.rows(self._table, [file])
        built = Built(
            rows, step.db.count(rows), record, self._latest(home.rejects_file(self._table))
        )
        step = replace(step, origin=record.origin)
        preview = step.db.records(
            "SELECT {% for name in names %}{{ name | name }}, {% endfor %}"
            " FROM {{ rows }} LIMIT {{ most }}",
            names=self._recipe.preview or rows.columns[:_PREVIEW_COLUMNS],
            rows=rows,
            most=_PREVIEW_ROWS,
        )
        return Outcome(
            record,
            built.count,
            rebuilt=partition in self._stale,
            preview=preview,
            findings={
                c.name: call(c.function, inputs, step, built) for c in checks_of(self._recipe)
            },
        )

    def _latest(self, target: Path) -> Path:
        return self.staged.moves.get(target, target)
