"""A home that is open for building: what it holds, and which of that is up to date."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from oca_assets.build.recipes import Recipe
from oca_assets.core.database import Relation
from oca_assets.core.errors import OcaError
from oca_assets.core.files import files_in
from oca_assets.core.settings import OTHER_LISTS, Settings
from oca_assets.schema.indicators import COHORT_BASELINES
from oca_assets.schema.tables import TABLES_BY_NAME
from oca_assets.sources.inputs import Inputs, sources_of
from oca_assets.storage import commits
from oca_assets.storage.manifest import StoredPartition, Tables
from oca_assets.storage.method import refuse_forgotten_method
from oca_assets.storage.origins import Origin, combined, name_facts, outdated_facts
from oca_assets.storage.partitions import Partition, describe
from oca_assets.storage.queries import read
from oca_assets.storage.writer import Writer

Recipes = Mapping[str, Recipe]  # by table, each after its upstream tables


@dataclass
class Builder:
    recipes: Recipes
    inputs: Inputs
    writer: Writer
    # Whether its work waits, unpublished, for the end of a refresh.
    is_staged: bool = False
    # More that the recipes can ask for by a parameter's name.
    extras: dict[str, Any] = field(default_factory=dict)
    # Partitions of tables on demand, which were computed for this run and go with its scratch.
    aside: list[StoredPartition] = field(default_factory=list)

    def __post_init__(self) -> None:
        # Read again only when this run commits, so that a step sees one state of the home.
        self.manifest = self.writer.home.manifest()

    @property
    def settings(self) -> Settings:
        return self.inputs.settings

    @property
    def published(self) -> Tables:
        return self.manifest.tables()

    @property
    def tables(self) -> Tables:
        """As this run sees them."""
        return Tables([*self.manifest.tables(with_pending=self.is_staged).all, *self.aside])

    @property
    def current(self) -> Origin:
        return current_facts(self.recipes, self.tables, self.inputs)

    def require(self, table: str, partitions: Sequence[Partition]) -> None:
        """Nothing is ever built on a partition that is out of date."""
        tables, recipe = self.tables, self.recipes.get(table)
        outdated, facts = tables.outdated({table: partitions}, self.current)
        if outdated:
            refuse_forgotten_method(self.published, self.settings)  # the likelier cause
            cause = f"out of date: {name_facts(facts)}"
            raise OcaError(f"Materialize {describe(outdated)} first ({cause})")
        if recipe and not all(recipe.is_reusable(self.settings, s) for s in tables.of(table)):
            raise OcaError(
                f"Materialize {table} first (it was built without a group that is on now)"
            )

    def read(self, table: str, partitions: Sequence[Partition]) -> Relation:
        self.require(table, partitions)
        stored = [each for each in self.tables.of(table) if each.partition in partitions]
        return read(self.writer.db, self.writer.home, stored)

    def origin_of(self, upstream: Iterable[str]) -> Origin:
        """The facts of these tables. Their current partitions are the only ones that get read."""
        tables, current = self.tables, self.current
        origins = (stored.origin for table in upstream for stored in tables.of(table))
        return combined(origin for origin in origins if not outdated_facts(origin, current))

    def hold(self, partitions: Sequence[StoredPartition]) -> list[StoredPartition]:
        self.manifest, held = commits.hold(self.writer.home, partitions, self.writer.scratch)
        return held

    def publish(self, partitions: Sequence[StoredPartition], is_refresh: bool = False) -> None:
        self.manifest = commits.publish(
            self.writer.home, partitions, self.writer.scratch, is_refresh
        )

    def commit(self, partitions: Sequence[StoredPartition]) -> None:
        """At the end of a step. A user's own table waits only while those above it do."""
        if self.is_staged:
            partitions, first = self.hold(partitions), partitions[0]
            latest = self.published.latest_facts()
            if first.table in TABLES_BY_NAME or outdated_facts(first.origin, latest):
                return
        self.publish(partitions)

    def refuse_forgotten(self) -> None:
        """A forgotten flag or variable must not replace good results."""
        settings, built_with = self.settings, self.published.input_facts()
        refuse_forgotten_method(self.published, settings)
        used = {s.setting for s in sources_of(settings) if built_with.get(s.fact) is not None}
        optional = sorted(used - {"openalex", *settings.without})
        if forgotten := [name for name in optional if getattr(settings, name) is None]:
            flags = [name.replace("_", "-") for name in forgotten]
            given = ", ".join(
                f"--{f} (OCA_{n.upper()})" for f, n in zip(flags, forgotten, strict=True)
            )
            raise OcaError(
                f"{settings.home} was built with {given}, which this run lacks. Nothing was "
                f"changed. Give {'it' if len(flags) == 1 else 'them'} again, or say "
                f"{' '.join(f'--without {flag}' for flag in flags)} "
                f"(OCA_WITHOUT={','.join(forgotten)})"
            )
        lists, before = len(settings.journals or ()), files_in(built_with.get("journals") or "")
        if 0 < lists < before and OTHER_LISTS not in settings.without:
            raise OcaError(
                f"{settings.home} was built with {before} files of --journals (OCA_JOURNALS), and "
                f"this run has {lists}. Nothing was changed. Give them all again, or say "
                f"--without other-lists (OCA_WITHOUT={OTHER_LISTS})"
            )


def current_facts(
    recipes: Recipes, tables: Tables, inputs: Inputs, looked_at: Collection[str] = ()
) -> Origin:
    """These settings and this code, with the inputs as they were last read, or `looked_at` now."""
    facts = combined(recipe.own_facts(inputs.settings) for recipe in recipes.values())
    # Each partition that scores reads the baselines file for itself, so none has the last word.
    anew = {fact: inputs.fingerprint(fact) for fact in (*COHORT_BASELINES.inputs, *looked_at)}
    return facts | tables.input_facts() | anew
