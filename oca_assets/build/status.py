"""How a home's published tables stand against the inputs, the settings and the code."""

from collections.abc import Collection, Iterable

from oca_assets.build.builder import Recipes, current_facts
from oca_assets.build.recipes import all_partitions
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import SOURCES, Settings
from oca_assets.schema.checks import Finding
from oca_assets.sources.inputs import Inputs, sources_of
from oca_assets.storage.home import Home
from oca_assets.storage.manifest import Tables
from oca_assets.storage.origins import Origin, name_facts
from oca_assets.storage.partitions import Partition, describe

# A look at S3 is a request for each file, and a look at MongoDB reads the whole collection.
S3, MONGODB = "s3://", "mongodb"
LAUNCH = "Launch the job refresh"


def settings_at(settings: Settings, *prefixes: str) -> list[str]:
    """Those that name an input which starts so."""
    return [name for name in SOURCES if str(getattr(settings, name)).startswith(prefixes)]


class Status:
    def __init__(
        self,
        recipes: Recipes,
        inputs: Inputs,
        skip: Collection[str] = (),
        only: Collection[str] | None = None,
    ) -> None:
        """It looks at the inputs anew, or `only` at those facts, but not where they start as
        `skip`."""
        settings, self.tables = inputs.settings, Tables([])
        if Home.exists(settings.home):
            home = Home.open(settings.home)
            published = home.manifest().published
            self.tables = Tables(s for s in published if (home.path / s.file.path).exists())
        self._wanted, remote = all_partitions(settings), settings_at(settings, *skip)
        facts = [s.fact for s in sources_of(settings) if s.setting not in remote]
        self.error: OcaError | None = None
        self.facts: Origin = {}
        try:
            looked_at = [fact for fact in facts if only is None or fact in only]
            self.facts = current_facts(recipes, self.tables, inputs, looked_at)
        except OcaError as error:  # such as a download that is not finished
            self.error = error
        self.needs_refresh = bool(self.tables.outdated(self._wanted, self.facts)[0])

    def of(self, table: str, known: Iterable[Partition] = ()) -> Finding:
        """`known` are the partitions that were built at some time, which the home should have."""
        wanted = self._wanted[table]
        built = [partition for partition in wanted if self.tables.get(table, partition)]
        if gone := set(known).intersection(wanted).difference(built):
            return Finding(False, f"Not in the home: {describe({table: gone})}. {LAUNCH}")
        if self.error:
            return Finding(False, f"An input cannot be read: {self.error}", is_warning=True)
        outdated, changed = self.tables.outdated({table: built}, self.facts)
        if not outdated:
            return Finding(True, "Up to date" if built else "Not built")
        summary = f"Out of date: {describe(outdated)}. Changed: {name_facts(changed)}"
        return Finding(False, f"{summary}. {LAUNCH}", is_warning=True)
