"""The check `up_to_date`.

Dagster's own "unsynced" mark goes only one step down the graph and is never shown on a partitioned
asset. This check applies the origin rule, so it holds for every table.
"""

from collections.abc import Callable, Collection

import dagster as dg

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.defs.events import outcome
from oca_assets.defs.inputs import look_at, setting_of
from oca_assets.defs.origins import current_facts
from oca_assets.defs.partitions import partitions_of
from oca_assets.schema.checks import Finding
from oca_assets.schema.columns import Table
from oca_assets.schema.tables import tables_of
from oca_assets.storage.home import Home
from oca_assets.storage.manifest import Tables
from oca_assets.storage.origins import Origin, name_facts
from oca_assets.storage.partitions import describe

UP_TO_DATE = "up_to_date"
# A look at S3 is a request for each file, and a look at MongoDB reads the whole collection.
S3, MONGODB = "s3://", "mongodb"


def spec(table: Table) -> dg.AssetCheckSpec:
    description = "Its partitions follow from today's inputs, settings and code."
    return dg.AssetCheckSpec(UP_TO_DATE, asset=table.name, description=description)


def facts_now(
    tables: Tables,
    settings: Settings,
    wanted: Collection[str],
    look: Callable[[str], str | None],
    skip: tuple[str, ...] = (),
) -> Origin:
    """With a new look at the `wanted` inputs, except those whose location starts as in `skip`."""
    facts = current_facts(tables, settings)
    for fact in (fact for table in tables_of(settings) for fact in table.inputs):
        if fact in wanted and not str(getattr(settings, setting_of(fact))).startswith(skip):
            facts[fact] = look(fact)
    return facts


def up_to_date(table: Table, tables: Tables, settings: Settings, facts: Origin) -> Finding:
    built = [p for p in partitions_of(table, settings) if tables.get(table.name, p)]
    outdated, changed = tables.outdated({table.name: built}, facts)
    if not outdated:
        return Finding(True, "Up to date" if built else "Not built")
    summary = f"Out of date: {describe(outdated)}. Changed: {name_facts(changed)}"
    return Finding(False, f"{summary}. Launch the job refresh", is_warning=True)


def cannot_tell(error: OcaError) -> Finding:
    return Finding(False, f"An input cannot be read: {error}", is_warning=True)


class Status:
    """How a home's published tables stand against the inputs, the settings and the code."""

    def __init__(self, settings: Settings, skip: tuple[str, ...] = ()) -> None:
        exists = Home.exists(settings.home)
        tables = Home.open(settings.home).manifest().tables() if exists else Tables([])
        assets = tables_of(settings)
        wanted = {table.name: partitions_of(table, settings) for table in assets}
        inputs = [fact for table in assets for fact in table.inputs]
        self.error: OcaError | None = None
        try:
            self.facts = facts_now(tables, settings, inputs, lambda f: look_at(f, settings), skip)
        except OcaError as error:  # such as a download that is not finished
            self.error, self.facts = error, {}
        self.needs_refresh = bool(tables.outdated(wanted, self.facts)[0])
        self.findings = {
            table.name: cannot_tell(self.error)
            if self.error
            else up_to_date(table, tables, settings, self.facts)
            for table in assets
            if tables.of(table.name)
        }

    def evaluations(self) -> list[dg.AssetCheckEvaluation]:
        return [
            dg.AssetCheckEvaluation(dg.AssetKey(name), UP_TO_DATE, **outcome(finding))
            for name, finding in self.findings.items()
        ]
