"""The resource `home`: where the results are, and a DuckDB connection to compute them with."""

import functools
import itertools
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import dagster as dg
from pydantic import Field, PrivateAttr
from threadpoolctl import threadpool_limits

from oca_assets.core.atomic import scratch_folder
from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import OcaError, without_credentials
from oca_assets.core.settings import METHOD, SECRETS, Settings
from oca_assets.defs.errors import as_failure
from oca_assets.defs.inputs import look_at
from oca_assets.defs.origins import current_facts
from oca_assets.sample.home import SAMPLE_NOTICE, prepare_sample
from oca_assets.schema.columns import Periods, Table
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.storage import commits
from oca_assets.storage.home import Home
from oca_assets.storage.manifest import Manifest, StoredPartition, Tables
from oca_assets.storage.method import refuse_forgotten_method
from oca_assets.storage.origins import (
    Origin,
    combined,
    name_facts,
    outdated_facts,
    periods_of,
)
from oca_assets.storage.partitions import Partition, describe
from oca_assets.storage.queries import read
from oca_assets.storage.writer import Writer

_SMALL_SNAPSHOT = 1_000_000
_definitions = itertools.count()


class SettingsResource(dg.ConfigurableResource[Any]):
    """The settings, with their passwords kept out of what Dagster stores."""

    values: dict[str, Any] = Field(description="The settings, by the names of the OCA_ variables.")
    secret_values: str = Field(description="Those that can hold a password, as JSON.")
    is_sample: bool = Field(description="Whether the inputs are the synthetic sample.")

    @classmethod
    def of(cls, settings: Settings, is_sample: bool = False, **more: object) -> Any:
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
            **more,
        )

    def given_settings(self) -> Settings:
        return Settings(**self.values, **json.loads(self.secret_values))


@dataclass
class _Opened:
    settings: Settings
    writer: Writer
    # Read again only when this run commits, so that a step sees one state of the home throughout.
    manifest: Manifest


class HomeResource(SettingsResource):
    """The folder that holds the results, the settings, and the run's DuckDB connection."""

    in_refresh: bool = Field(description="Whether a refresh publishes this run's work, at its end.")

    _open: Callable[[], _Opened] = PrivateAttr()
    _fingerprints: dict[str, str | None] = PrivateAttr(default_factory=dict)

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        """The home is opened at its first use: Dagster sets it up for every step with a check."""

        @functools.cache
        def opened() -> _Opened:
            with as_failure():
                settings = self.given_settings()
                if self.in_refresh:
                    home = Home.open(settings.home)
                else:
                    home = open_for_writing(settings, self.is_sample)
                if self.is_sample and context.log:
                    context.log.warning(SAMPLE_NOTICE)
                scratch = stack.enter_context(scratch_folder(home.path))
                db = Database.connect(settings, scratch / "spill")
                stack.enter_context(db.connection)
                return _Opened(settings, Writer(home, db, scratch), home.manifest())

        # Our own threads take the cores, so those of the linear algebra library would only spin.
        with as_failure(), threadpool_limits(1, "blas"), ExitStack() as stack:
            self._open = opened
            yield self

    @property
    def settings(self) -> Settings:
        return self._open().settings

    @property
    def writer(self) -> Writer:
        return self._open().writer

    @property
    def db(self) -> Database:
        return self.writer.db

    @property
    def scratch(self) -> Path:
        return self.writer.scratch

    @property
    def manifest(self) -> Manifest:
        return self._open().manifest

    @property
    def tables(self) -> Tables:
        return self.manifest.tables(with_pending=self.in_refresh)

    @property
    def current(self) -> Origin:
        return current_facts(self.tables, self.settings)

    @property
    def periods(self) -> Periods:
        return periods_of(self.current)

    @property
    def is_small(self) -> bool:
        """A small year's time goes into planning its queries, so small years share them. A large
        year needs the memory to itself."""
        scan = self.tables.get(OPENALEX_SCAN.name)
        return scan is None or scan.accounts.read <= _SMALL_SNAPSHOT

    def cache(self, table: Table) -> Path:
        return self.writer.home.cache(table.name)

    def cache_files(self, table: Table) -> list[Path]:
        """What an upstream table keeps of its input, beside its rows."""
        (stored,) = self.tables.of(table.name)
        return self.writer.home.verified(stored, stored.cache)

    def fingerprint(self, fact: str) -> str | None:
        """Of an input. A run looks at each only once."""
        if fact not in self._fingerprints:
            self._fingerprints[fact] = look_at(fact, self.settings)
        return self._fingerprints[fact]

    def read(self, table: str, partitions: Sequence[Partition]) -> Relation:
        """A lazy relation. Nothing is ever built on a partition that is out of date."""
        tables = self.tables
        outdated, facts = tables.outdated({table: partitions}, self.current)
        if outdated:
            refuse_forgotten_method(self.manifest.tables(), self.settings)  # the likelier cause
            raise OcaError(
                f"Materialize {describe(outdated)} first (out of date: {name_facts(facts)})"
            )
        stored = [each for each in tables.of(table) if each.partition in partitions]
        return read(self.db, self.writer.home, stored)

    def origin_of(self, upstream: Iterable[str]) -> Origin:
        """The facts of these tables. Their current partitions are the only ones that get read."""
        tables, current = self.tables, self.current
        origins = (stored.origin for table in upstream for stored in tables.of(table))
        return combined(origin for origin in origins if not outdated_facts(origin, current))

    def hold(self, partitions: Sequence[StoredPartition]) -> list[StoredPartition]:
        self._open().manifest, held = commits.hold(self.writer.home, partitions, self.scratch)
        return held

    def commit(self, partitions: Sequence[StoredPartition]) -> None:
        if self.in_refresh:
            self.hold(partitions)
        else:
            self._open().manifest = commits.publish(self.writer.home, partitions, self.scratch)


def open_for_writing(settings: Settings, is_sample: bool) -> Home:
    home = Home.open_or_create(settings.home, is_synthetic=is_sample)
    commits.repair(home.path)
    if is_sample:
        prepare_sample(home)
    return home
