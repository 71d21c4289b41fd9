"""The resource `home`: where the results are, and a DuckDB connection to compute them with."""

import itertools
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, Self

import dagster as dg
import pyarrow as pa
from pydantic import Field, PrivateAttr
from threadpoolctl import threadpool_limits

from oca_assets.build.builder import Builder
from oca_assets.core.atomic import scratch_folder
from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import without_credentials
from oca_assets.core.settings import METHOD, SECRETS, Settings
from oca_assets.defs.errors import as_failure
from oca_assets.sample.home import SAMPLE_NOTICE, prepare_sample
from oca_assets.sources.inputs import Inputs
from oca_assets.storage import commits
from oca_assets.storage.home import Home
from oca_assets.storage.partitions import Partition
from oca_assets.storage.writer import Writer

ALL_RESULTS = "all_results"
_definitions = itertools.count()


class HomeResource(dg.ConfigurableResource[Any]):
    """The folder that holds the results, the settings, and the run's DuckDB connection."""

    values: dict[str, Any] = Field(description="The settings, by the names of the OCA_ variables.")
    secret_values: str = Field(description="Those that can hold a password, as JSON.")
    is_sample: bool = Field(description="Whether the inputs are the synthetic sample.")

    _context: dg.InitResourceContext = PrivateAttr()
    _closing: ExitStack = PrivateAttr()
    _opened: dict[str, Any] = PrivateAttr()

    @classmethod
    def of(cls, settings: Settings, is_sample: bool = False) -> Any:
        # A step must be able to tell a default that was asked for from one that was not.
        not_given = set(METHOD) - settings.model_fields_set
        values = settings.model_dump(mode="json", exclude_none=True, exclude=not_given)
        secret = {
            name: value
            for name, value in values.items()
            if name in SECRETS or without_credentials(str(value)) != str(value)
        }
        # Dagster stores and shows config, but of an environment variable only the name.
        variable = f"_OCA_SECRET_VALUES_{next(_definitions)}"
        os.environ[variable] = json.dumps(secret)
        # As a partial resource it is opened once, for the assets and the IO manager alike. That
        # matters because a relation cannot cross from one connection to another.
        return cls.configure_at_launch(
            values={name: value for name, value in values.items() if name not in secret},
            secret_values=dg.EnvVar(variable),
            is_sample=is_sample,
        )

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        # Our own threads take the cores, so those of the linear algebra library would only spin.
        with as_failure(), threadpool_limits(1, "blas"), ExitStack() as closing:
            settings = Settings(**self.values, **json.loads(self.secret_values))
            self._context, self._closing = context, closing
            self._opened = {"inputs": Inputs(settings)}
            yield self

    @property
    def inputs(self) -> Inputs:
        inputs: Inputs = self._opened["inputs"]
        return inputs

    @property
    def settings(self) -> Settings:
        return self.inputs.settings

    @property
    def builder(self) -> Builder:
        """The home is opened at its first use, so a run that fails before that changes nothing."""
        if "builder" not in self._opened:
            with as_failure():
                self._opened["builder"] = self._open()
        builder: Builder = self._opened["builder"]
        return builder

    @property
    def is_in_refresh(self) -> bool:
        """Whether this run, or the backfill that it is a part of, ends with `all_results`."""
        run, instance = self._context.run, self._context.instance
        if run is None or instance is None:
            return False
        backfill = run.tags.get("dagster/backfill")
        launch = instance.get_backfill(backfill) if backfill else None
        return dg.AssetKey(ALL_RESULTS) in ((launch or run).asset_selection or ())

    def wait_for_other_refreshes(self) -> None:
        """And keep them waiting for as long as this process works on the run."""
        self._closing.enter_context(self.builder.writer.home.alone())
        self.builder.manifest = self.builder.writer.home.manifest()

    def load(self, table: str, partitions: Sequence[Partition]) -> Relation | pa.Table:
        """For a user's own asset."""
        return self.builder.read(table, partitions)

    def _open(self) -> Builder:
        from oca_assets.defs.project import recipes_of  # whose assets import this module

        home = Home.open_or_create(self.settings.home, is_synthetic=self.is_sample)
        commits.repair(home.path)
        if self.is_sample:
            prepare_sample(home)
            assert self._context.log
            self._context.log.warning(SAMPLE_NOTICE)
        scratch = self._closing.enter_context(scratch_folder(home.path))
        db = Database.connect(self.settings, scratch / "spill")
        self._closing.enter_context(db.connection)
        writer = Writer(home, db, scratch)
        return Builder(recipes_of(self.settings), self.inputs, writer, self.is_in_refresh)
