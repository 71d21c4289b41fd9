"""The synthetic institution's files and servers, set up in a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from string import Template

from oca_assets.core.outputs import Output
from oca_assets.core.settings import Settings
from oca_assets.imports.demo import institution as sample
from oca_assets.imports.demo.apis import ApiStandIn, serving_apis
from oca_assets.imports.demo.dspace import DSpace
from oca_assets.imports.demo.unpaywall import Unpaywall
from oca_assets.schema.import_records import Record

_LICENCES = {
    sample.OPEN.doi: "cc-by",
    sample.PAPER.doi: "cc-by",
    sample.RESTRICTED.doi: "cc-by-nc-nd",
}


@dataclass(frozen=True)
class Demo:
    settings: Settings  # with none of the user's keys, files or servers
    apis: ApiStandIn
    repository: DSpace


@contextmanager
def synthetic_institution(folder: Path) -> Iterator[Demo]:
    with (
        serving_apis(sample.records_by_source()) as apis,
        Unpaywall(_LICENCES) as unpaywall,
        # By default DSpace would keep every work without a PDF as a draft.
        DSpace(requires_file=False) as dspace,
    ):
        articles = dspace.add_collection("Articles")
        papers = dspace.add_collection("Conference papers", reviewed=False)
        alpha = sample.ALPHA
        person = dspace.add_person(alpha.family or "", alpha.given or "", alpha.orcid)
        dspace.add_item(articles, _metadata(sample.HELD))
        dspace.add_item(articles, _metadata(sample.IN_REVIEW), "workflow")
        config = Template(Path(__file__).with_name("demo.toml").read_text("utf-8")).substitute(
            ror=sample.ROR,
            scopus_id=sample.SCOPUS_ID,
            apis=apis.url,
            repository=dspace.url,
            people=person.collection.handle,
            articles=articles.handle,
            papers=papers.handle,
        )
        files = {"imports.toml": config, "staff.csv": sample.STAFF, "export.ris": sample.EXPORT}
        with Output(folder, "oca imports demo").writing() as aside:
            for name, text in files.items():
                (aside / name).write_text(text, "utf-8")
        settings = {
            "home": folder,
            "imports": folder / "imports.toml",
            "unpaywall_api_url": unpaywall.url,
            "dspace_user": dspace.user,
            "dspace_password": dspace.password,
        }
        yield Demo(Settings.model_validate(settings | apis.keys), apis, dspace)


def _metadata(work: Record) -> dict[str, list[str]]:
    """As somebody typed it in, without the DOI."""
    return {
        "dc.title": [work.title or ""],
        "dc.date.issued": [str(work.year)],
        "dc.contributor.author": [author.name for author in work.authors],
    }
