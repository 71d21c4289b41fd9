"""An index of works, as the rows of `merged_data`."""

import json
from pathlib import Path

import duckdb

from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import InputError, first_line
from oca_assets.core.settings import Settings
from oca_assets.publishing.search.client import connect, helpers
from oca_assets.schema.articles import MERGED_DATA
from oca_assets.schema.columns import Periods


def read_works(db: Database, url: str, settings: Settings, scratch: Path) -> Relation:
    """The documents of the settings' years, with whichever of the columns they have."""
    server, _, index = url.rstrip("/").rpartition("/")
    if server.count("/") < 2:
        raise InputError(url, "names no index; write https://SERVER/INDEX")
    years = {"range": {"publication_year": {"gte": settings.start_year, "lte": settings.end_year}}}
    path, count = scratch / "works.jsonl", 0
    names: set[str] = set()
    with connect(server, settings) as client, path.open("w") as file:
        expected = client.count(index=index, body={"query": years})["count"]
        for hit in helpers.scan(client, index=index, query={"query": years}, size=5000):
            file.write(json.dumps(hit["_source"]) + "\n")
            names.update(hit["_source"])
            count += 1
    if count != expected:
        raise InputError(
            url, f"gave {count:,} of its {expected:,} works; it changed while being read"
        )
    if not count:
        raise InputError(url, f"has no works from {settings.start_year} to {settings.end_year}")
    # Wide enough for any window and release; only the columns that the documents have are read.
    declared = MERGED_DATA.types(Periods(settings.windows, last_citing_year=2200))
    columns = {name: kind for name, kind in declared.items() if name in names}
    try:
        return db.store(
            db.sql(
                "FROM read_ndjson({{ path }}, columns = {{ columns }})", path=path, columns=columns
            )
        )
    except duckdb.InvalidInputException as error:
        raise InputError(url, f"has a value of the wrong type ({first_line(error)})") from None
