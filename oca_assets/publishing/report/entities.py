"""The lists and pages of countries, institutions, and SciELO's collections and languages."""

import json
from typing import Any

from oca_assets.core.database import Database, Relation
from oca_assets.publishing.report.files import SiteFiles
from oca_assets.publishing.report.tables import ENTITY_TABLES
from oca_assets.schema.columns import Periods
from oca_assets.schema.observatory import (
    ACCESS_CLASSES,
)
from oca_assets.storage.results import Results

MOST_OF_A_KIND = 2000

# Each list's kinds of entity, with the folder of their pages.
_LISTS = {
    "scielo": {
        "scielo": "scielo",
        "collection": "collections",
        "scielo_language": "scielo-languages",
        "language": "languages",
    },
    "countries": {"country": "countries"},
    "institutions": {"institution": "institutions"},
}
_COUNTINGS = ("fractional", "full")
_IN_LISTS = ("outputs", "open", "diamond", "international", *_COUNTINGS)


def write_entities(results: Results, files: SiteFiles) -> dict[str, dict[str, Any]]:
    """Returns what each list that has rows offers."""
    metrics, collaborations, organisations = map(results.rows, ENTITY_TABLES)
    pages = entity_pages(results.db, metrics, collaborations, organisations, results.periods)
    offers = {}
    for view, kinds in _LISTS.items():
        own = [page for page in pages if page["entity"]["kind"] in kinds]
        # Languages alone are no comparison within SciELO.
        if any(page["entity"]["kind"] != "language" for page in own):
            offers[view] = _write_list(view, own, files) | {"kinds": list(kinds)}
            files.write_pages(
                "entity.html",
                (
                    (page["entity"]["path"], page["entity"]["name"], json.dumps(page))
                    for page in own
                ),
            )
    return offers


def entity_pages(
    db: Database,
    metrics: Relation,
    collaborations: Relation,
    organisations: Relation,
    periods: Periods,
) -> list[dict[str, Any]]:
    """What entity.js draws from."""
    chosen = db.store(
        db.query(
            "publishing/report/entities.sql",
            metrics=metrics,
            organisations=organisations,
            folders={kind: folder for kinds in _LISTS.values() for kind, folder in kinds.items()},
            most=MOST_OF_A_KIND,
        )
    )
    rows = db.query(
        "publishing/report/entity_pages.sql",
        chosen=chosen,
        metrics=metrics,
        collaborations=collaborations,
        organisations=organisations,
        periods=periods,
        shares=["open", *ACCESS_CLASSES, "diamond", "international"],
    )
    return [json.loads(data) for (data,) in rows.fetchall()]


def _write_list(view: str, pages: list[dict[str, Any]], files: SiteFiles) -> dict[str, Any]:
    files.write_data(view, json.dumps([page["entity"] for page in pages]))
    by_year: dict[int, dict[str, Any]] = {}
    for page in pages:
        for row in page["years"]:
            figures = {name: row[name] for name in _IN_LISTS}
            by_year.setdefault(row["year"], {})[page["entity"]["path"]] = figures
    for year, rows in by_year.items():
        files.write_data(f"{view}-{year}", json.dumps(rows))
    countings = [name for name in _COUNTINGS if any(name in page["countings"] for page in pages)]
    return {"years": sorted(by_year), "countings": countings, "isCut": len(pages) == MOST_OF_A_KIND}
