"""The DOIs and ORCIDs that the repository's items lack, as files for DSpace's metadata import.

That import empties a field whose cell is empty, and replaces one whose cell is not. So a file has
one field, every cell has a value, and only items that have nothing in that field are listed.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from oca_assets.imports.deposit.metadata import doi_link, local_orcids
from oca_assets.imports.dspace.config import Repository
from oca_assets.imports.dspace.people import ORCID_FIELD
from oca_assets.imports.sources.values import distinct, orcid
from oca_assets.schema.import_records import Publication

ROWS_IN_A_FILE = 1000  # DSpace's default limit for one import
# The import does not take a handle, which is all that OAI-PMH tells. Before DSpace 6, a number.
_ITEM_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9]+")


class Addition(NamedTuple):
    file: str
    field: str
    item: str
    value: str


def additions_of(publication: Publication, repository: Repository) -> Iterator[Addition]:
    for authorship in publication.authorships:
        person = authorship.person
        found = orcid((person and person.orcid) or authorship.author.orcid)
        if found and person and person.uuid and person.item_lacks_orcid:
            yield Addition("add-orcids-to-people", ORCID_FIELD, person.uuid, found)
    if not (held := publication.held) or held.state != "archived":
        return
    doi, field = publication.record.doi, repository.registered_field("doi")
    if doi and field and not held.doi and field not in held.filled:
        # In a link these are escaped. Bare, they would part the value or add an authority.
        is_bare = field.endswith(".doi") and not re.search(r"::|\|", doi)
        yield Addition("add-dois", field, held.source_id, doi if is_bare else doi_link(doi))
    orcids = distinct(map(orcid, local_orcids(publication)))
    field = repository.registered_field("orcids")
    if orcids and field and not {field, *repository.fields_for("orcids")} & set(held.filled):
        yield Addition("add-orcids", field, held.source_id, "||".join(orcids))


def write_additions(additions: Iterable[Addition], folder: Path) -> None:
    files: dict[tuple[str, str], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for file, field, item, value in additions:
        if _ITEM_ID.fullmatch(item):
            files[file, field][item].add(value)
    for (file, field), items in files.items():
        # Where the sources disagree, at least one is wrong.
        rows = sorted((item, *values) for item, values in items.items() if len(values) == 1)
        for part, start in enumerate(range(0, len(rows), ROWS_IN_A_FILE), 1):
            path = folder / (f"{file}-{part}.csv" if start else f"{file}.csv")
            with path.open("w", encoding="utf-8", newline="") as out:
                csv.writer(out).writerows([("id", field), *rows[start : start + ROWS_IN_A_FILE]])
