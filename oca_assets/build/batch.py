"""What a recipe's function and its checks are given. Each gets what its parameters name."""

import shutil
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from oca_assets.build.builder import Builder
from oca_assets.build.recipes import Recipe, parameters_of, partitions_of
from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Settings
from oca_assets.core.sql import literal
from oca_assets.indicators.cohorts import Cohorts, Reference, reference_set
from oca_assets.indicators.partial import of_whole_journals
from oca_assets.schema.articles import MERGED_DATA
from oca_assets.schema.columns import Table
from oca_assets.schema.indicators import COHORT_BASELINES, PARTIAL_JOURNALS
from oca_assets.schema.tables import TABLES_BY_NAME
from oca_assets.sources.inputs import SOURCE_OF_FACT
from oca_assets.storage.loaded import Loaded
from oca_assets.storage.manifest import StoredPartition
from oca_assets.storage.origins import Origin, periods_of
from oca_assets.storage.partitions import Partition
from oca_assets.storage.queries import read, select

if TYPE_CHECKING:
    from oca_assets.citations.shard_files import Shards

T = TypeVar("T")

SCORED_BY = (MERGED_DATA, PARTIAL_JOURNALS, COHORT_BASELINES)  # the `deps` that `cohorts` needs


class _Declared(Settings):
    """Only the settings that are in a table's origin. Any other would leave stale rows unseen."""

    @classmethod
    def among(cls, settings: Settings, names: Collection[str]) -> Settings:
        declared = cls.model_construct()
        vars(declared).clear()
        vars(declared).update({name: value for name, value in settings if name in names})
        return declared

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"{name} is not among the settings that this table declares")


@dataclass(frozen=True)
class Step:
    """What is the same for all the batches of a table in one run."""

    builder: Builder
    recipe: Recipe
    origin: Origin
    scratch: Path
    years: Sequence[int]  # that are to be built
    shards: "Shards | None"


class Batch:
    """Some years of a table, at one level. Upstream tables that have years come with only these."""

    def __init__(self, step: Step, db: Database, partitions: Sequence[Partition]) -> None:
        self._step, self._builder, self._home = step, step.builder, step.builder.writer.home
        self.batch, self.db, self.table, self.partitions = self, db, step.recipe.table, partitions
        self.years = [partition.year for partition in partitions if partition.year]
        self.level, self.month = partitions[0].level, partitions[0].key
        self.origin, self.scratch, self.shards = step.origin, step.scratch, step.shards
        self.periods, self.reference_set = periods_of(step.origin), reference_set(step.origin)
        inputs = (SOURCE_OF_FACT[fact].setting for fact in step.origin if fact in SOURCE_OF_FACT)
        self.settings = _Declared.among(step.builder.settings, {*step.origin, *inputs})

    def call(self, function: Callable[..., T]) -> T:
        return function(*map(self._argument, parameters_of(function)))

    def _argument(self, name: str) -> object:
        if name not in TABLES_BY_NAME:
            return (
                self._builder.extras[name] if name in self._builder.extras else getattr(self, name)
            )
        if name not in self._builder.recipes:  # its group is switched off
            return None
        return self.read(TABLES_BY_NAME[name])

    def read(self, upstream: Table) -> Relation:
        """For one of the recipe's `deps`."""
        return read(self.db, self._home, self._upstream(upstream))

    def _upstream(self, table: Table) -> list[StoredPartition]:
        settings, tables = self._builder.settings, self._builder.tables
        assert table in self._step.recipe.upstream(settings), f"{table.name} is not upstream"
        wanted = upstream_partitions(table, self.partitions, settings)
        return [stored for stored in tables.of(table.name) if stored.partition in wanted]

    @property
    def source(self) -> Loaded | None:
        """The records of the table's input, if that is given."""
        return self._builder.inputs.load(self.table, self.db, self.scratch)

    @property
    def reference(self) -> Reference:
        """For a recipe that has `cohort_baselines` among its `deps`."""
        return Reference(self.reference_set, self.read(COHORT_BASELINES), is_of_run=True)

    @cached_property
    def cohorts(self) -> Cohorts:
        """The rows of the journals that are whole, and what they are measured by."""
        whole = of_whole_journals(self.db, self.read(MERGED_DATA), self.read(PARTIAL_JOURNALS))
        assert self.level
        return Cohorts(self.db, whole, self.level, self.periods, self.reference)

    def stored_as(self, upstream: Table) -> StoredPartition:
        (stored,) = self._upstream(upstream)
        return stored

    def cache_files(self, upstream: Table) -> list[Path]:
        """What an upstream table keeps beside its rows."""
        stored = self.stored_as(upstream)
        return self._home.verified(stored, stored.cache)

    def row_files(self, upstream: Table) -> list[Path]:
        """Its own file, and then the cache files that hold its rows."""
        stored = self.stored_as(upstream)
        return self._home.verified(stored, [stored.file, *stored.row_files])

    def own_years(self, rows: Relation) -> Relation:
        return rows.filter(f"publication_year IN {literal(self.years)}")

    def in_one_pass(self, rows: Relation) -> Relation:
        """As `own_years`, for a query of the whole scan. Where more batches follow, the first sorts
        the rows into a file for each year, so that the scan is read only once."""
        folder, step = self.scratch / "by_year", self._step
        if self.years == step.years:
            return self.own_years(rows)
        if not folder.exists():
            wanted = rows.filter(f"publication_year IN {literal(step.years)}")
            self.db.write_parquet_by(wanted, "publication_year", folder)
        for year in range(step.years[0], self.years[0]):
            shutil.rmtree(folder / f"publication_year={year}", ignore_errors=True)
        files = [file for year in self.years for file in folder.glob(f"publication_year={year}/*")]
        return self.db.parquet(*files) if files else rows.limit(0)


class Written(Batch):
    """Partitions in their files, as their checks see them: one, or some years of one level."""

    def __init__(self, step: Step, db: Database, files: Sequence[StoredPartition]) -> None:
        super().__init__(step, db, [stored.partition for stored in files])
        # A check decides no row, so it may have any setting.
        self.settings, self.inputs = step.builder.settings, step.builder.inputs
        self._files = files

    @property
    def stored(self) -> StoredPartition:
        (stored,) = self._files
        return stored

    @property
    def year(self) -> int | None:
        return self.stored.partition.year

    @cached_property
    def as_stored(self) -> Relation:
        return self.db.connection.sql(select(self._home, self._files))

    @cached_property
    def rows(self) -> Relation:
        """Without a workbook's own columns, whose names could be those of a check's."""
        return self.table.declared(self.as_stored, self.periods)

    @property
    def rejects(self) -> Relation | None:
        file = self.stored.rejects
        return self.db.parquet(self._home.path / file.path) if file else None


def upstream_partitions(
    table: Table, of: Sequence[Partition], settings: Settings
) -> list[Partition]:
    """Those of the same years and levels. A table without levels is scored by subfield."""
    years = sorted({partition.year for partition in of if partition.year})
    levels = sorted({partition.level or "subfield" for partition in of})
    return partitions_of(table, settings, years, levels)
