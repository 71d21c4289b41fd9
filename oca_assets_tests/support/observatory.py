"""The observatory's tables without Dagster, and the records that only it reads."""

from functools import cached_property
from pathlib import Path

from oca_assets.core.settings import Settings
from oca_assets.observatory import checks
from oca_assets.observatory.collaborations import collaborations
from oca_assets.observatory.entities import Entities
from oca_assets.observatory.keys import entity_keys
from oca_assets.observatory.metrics import entity_metrics
from oca_assets.observatory.organisations import organisations
from oca_assets.observatory.output_entities import output_entities
from oca_assets.observatory.outputs import described_versions, outputs, works_of_outputs
from oca_assets.observatory.people import Directory, people
from oca_assets.schema import linked
from oca_assets.schema import observatory as tables
from oca_assets.schema.indicators import PARTIAL_JOURNALS
from oca_assets.schema.people import PEOPLE
from oca_assets.sources.inputs import Inputs
from oca_assets.sources.workbook import load_workbook
from oca_assets.storage.home import Home
from oca_assets.storage.partitions import Partition
from oca_assets.storage.writer import Writer
from oca_assets_tests.support.inputs import URL, write
from oca_assets_tests.support.method import Method

_DOI_DUMPS = (linked.CROSSREF, linked.UNPAYWALL, linked.OPENCITATIONS, linked.CROSSREF_EVENTS)


def ror(number):
    return f"https://ror.org/0{number:08d}"


def institution(number, country, *ancestors):
    lineage = [f"{URL}I{n}" for n in (number, *ancestors)]
    return {
        "id": lineage[0],
        "display_name": f"Inst {number}",
        "ror": ror(number),
        "country_code": country,
        "lineage": lineage,
    }


def by_(number, *institutions, countries=()):
    author = {
        "id": f"{URL}A{number}",
        "display_name": f"Author {number}",
        "orcid": f"https://orcid.org/{number}",
    }
    return {"author": author, "institutions": institutions, "countries": countries}


def ror_record(number, country, *parents, successors=(), status=None):
    related = [("parent", n) for n in parents] + [("successor", n) for n in successors]
    return {
        "id": ror(number),
        "status": status or ("withdrawn" if successors else "active"),
        "names": [{"value": f"ROR {number}", "types": ["ror_display"]}],
        "locations": [{"geonames_details": {"country_code": country}}],
        "relationships": [{"type": kind, "id": ror(n)} for kind, n in related],
    }


class Observatory(Method):
    """`given` holds the records or the CSV text of further inputs, by their table's name."""

    def __init__(self, db, works, dump=(), given=None, **settings):
        super().__init__(db, works, dump, observatory=True, **settings)
        self._given = given or {}

    def _input(self, table):
        if not (content := self._given.get(table.name)):
            return self.db.empty(table.types())
        suffix = "csv" if isinstance(content, str) else "jsonl"
        path = self.folder / f"{table.name}.{suffix}"
        path = content if isinstance(content, Path) else write(path, content)
        inputs = Inputs(Settings(home=self.folder, **{table.source: str(path)}))
        return self._table(table, inputs.load(table, self.db, self.folder).rows)

    def written(self, table, rows):
        writer = Writer(Home(self.folder, is_synthetic=False), self.db, self.folder)
        years = [Partition(str(year)) for year in self.settings.years]
        written = writer.write_years(table, years, rows, {"windows": self.periods.windows})
        return self.db.parquet(*(self.folder / stored.file.path for stored in written))

    @cached_property
    def dumps(self):
        return {table.name: self._input(table) for table in (*_DOI_DUMPS, linked.ORCID)}

    @cached_property
    def organisations(self):
        rows = organisations(
            self.db,
            self.live,
            self.dumps["crossref"],
            self.ror,
            self._input(linked.FUNDER_REGISTRY),
            **{name: rows for name, rows in self._given.items() if name.startswith("openalex_")},
        )
        return self._table(tables.ORGANISATIONS, rows)

    @cached_property
    def ror(self):
        return self._input(linked.ROR)

    @cached_property
    def people(self):
        return self._table(PEOPLE, people(self.db, self.live, self.dumps["orcid"]))

    @cached_property
    def outputs(self):
        years = self.settings.years
        versions = self._table(
            tables.OUTPUT_VERSIONS, described_versions(self.db, self.live, self.links)
        )
        rows = outputs(
            self.db,
            self.live,
            works_of_outputs(self.db, self.live, versions).filter(
                f"publication_year IN {list(years)}"
            ),
            versions,
            self.links,
            self.merged,
            load_workbook(self.db, *self.settings.journals or ()).rows,
            self.reference("subfield"),
            self.dumps,
            years,
            self.periods,
        )
        return self._table(tables.OUTPUTS, rows)

    @cached_property
    def output_entities(self):
        groups = self._input(linked.INSTITUTION_GROUPS)
        rows = output_entities(
            self.db,
            self.outputs,
            self.organisations,
            self.dumps["crossref"],
            groups,
            self.dumps["orcid"],
            self.people,
            self.db.empty(PARTIAL_JOURNALS.types()),
            self.folder,
        )
        return self.written(tables.OUTPUT_ENTITIES, rows)

    @cached_property
    def entities(self):
        directory = Directory(self.people, self.organisations, self.ror)
        rows = entity_keys(self.db, self.output_entities, directory)
        keys = self.written(tables.ENTITY_KEYS, rows)
        return Entities(self.db, self.outputs, self.output_entities, keys)

    @cached_property
    def collaborations(self):
        rows = collaborations(self.entities, self.organisations)
        return self.written(tables.ENTITY_COLLABORATIONS, rows)

    @cached_property
    def entity_metrics(self):
        rows = entity_metrics(
            self.entities, self.organisations, self.settings, self.periods, self.folder
        )
        return self.written(tables.ENTITY_METRICS, rows)

    def check_world(self, metrics=None, outputs=None):
        return checks.check_world(
            self.db,
            self.entity_metrics if metrics is None else metrics,
            self.output_entities,
            self.outputs if outputs is None else outputs,
            self.merged,
            self.periods,
            self.reference("subfield").kind,
        )
