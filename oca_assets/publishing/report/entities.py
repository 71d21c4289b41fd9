"""The lists and pages of countries, organisations, and SciELO's collections and languages."""

import json
from typing import Any

from oca_assets.core.database import Relation
from oca_assets.indicators.evaluation import provisional_years
from oca_assets.observatory.languages import compare_languages
from oca_assets.publishing.report.files import SiteFiles
from oca_assets.schema.articles import COVERAGE, MERGED_DATA
from oca_assets.schema.entities import OPENALEX_FUNDERS, OPENALEX_INSTITUTIONS, OPENALEX_PUBLISHERS
from oca_assets.schema.observatory import (
    ACCESS_CLASSES,
    ENTITY_COLLABORATIONS,
    ENTITY_METRICS,
    ENTITY_SDGS,
    ORGANISATIONS,
    OUTPUTS,
)
from oca_assets.sources.countries import country_codes, country_names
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
    "funders": {"funder": "funders"},
    "publishers": {"publisher": "publishers"},
}
_COUNTINGS = ("fractional", "full")
_SHARES = ("open", "diamond", "diamond_unknown", "international")
_IN_LISTS = ("year", "outputs", "with_country", *_SHARES, *_COUNTINGS)
_FEES = (
    *("apc_usd", "apc_outputs_count", "fee_unknown_count"),
    *("corresponding_apc_usd", "corresponding_apc_outputs_count"),
)
Page = dict[str, Any]


def write_entities(results: Results, directory: Relation, files: SiteFiles) -> dict[str, Page]:
    """Returns what each list that has rows offers. `directory` is that of the journals."""
    pages, offers = _entity_pages(results, directory), {}
    for view, kinds in _LISTS.items():
        own = [page for page in pages if page["entity"]["kind"] in kinds]
        # Languages alone are no comparison within SciELO.
        if any(page["entity"]["kind"] != "language" for page in own):
            offers[view] = _write_list(view, own, files) | {"kinds": list(kinds)}
            for kind, folder in kinds.items():
                of_kind = (page for page in own if page["entity"]["kind"] == kind)
                named = ((p["entity"]["path"].partition("/")[2], json.dumps(p)) for p in of_kind)
                files.write_page_data(folder, named)
    if "scielo" in offers:
        _write_languages(results, files)
    return offers


def _entity_pages(results: Results, directory: Relation) -> list[Page]:
    """What pages/entity.js draws from, in the order of their paths."""
    db, metrics = results.db, results.rows(ENTITY_METRICS)
    organisations = db.sql(
        """
        -- An organisation that has no name goes by that of one of its parts.
        SELECT entity_type, entity_id, country_code, child
        FROM {{ organisations }} LEFT JOIN (
            SELECT entity_type, entity_id, min(name) AS child FROM (
                SELECT entity_type, unnest(ancestors) AS entity_id,
                    nullif(entity_name, organisations.entity_id) AS name
                FROM {{ organisations }} AS organisations
            )
            GROUP BY ALL
        ) USING (entity_type, entity_id)
        """,
        organisations=results.rows(ORGANISATIONS),
    )
    known = {"metrics": metrics, "organisations": db.store(organisations)}
    chosen = db.query(
        "publishing/report/entities.sql",
        institutions=results.rows_if_any(OPENALEX_INSTITUTIONS),
        funders=results.rows_if_any(OPENALEX_FUNDERS),
        publishers=results.rows_if_any(OPENALEX_PUBLISHERS),
        folders={kind: folder for kinds in _LISTS.values() for kind, folder in kinds.items()},
        most=MOST_OF_A_KIND,
        **known,
    )
    rows = db.query(
        "publishing/report/entity_pages.sql",
        chosen=db.store(chosen),
        collaborations=results.rows(ENTITY_COLLABORATIONS),
        goals=results.rows_if_any(ENTITY_SDGS),
        coverage=results.rows(COVERAGE),
        directory=directory,
        periods=results.periods,
        shares=[*_SHARES, *ACCESS_CLASSES],
        fees=_FEES,
        within_scielo=list(_LISTS["scielo"]),
        **known,
    )
    pages = [json.loads(data) for (data,) in rows.fetchall()]
    for entity in (page["entity"] for page in pages if page["entity"]["kind"] == "country"):
        codes = (code for code, own in country_codes().items() if own == entity["id"])
        entity["aliases"] = [*codes, *country_names().get(entity["id"], ())]
    return pages


def _write_list(view: str, pages: list[Page], files: SiteFiles) -> Page:
    files.write_data(view, json.dumps([page["entity"] for page in pages]))
    by_year: dict[int, Page] = {}
    for page in pages:
        for row in page["years"]:
            figures = {name: row[name] for name in _IN_LISTS}
            by_year.setdefault(row["year"], {})[page["entity"]["path"]] = figures
    for year, rows in by_year.items():
        files.write_data(f"{view}-{year}", json.dumps(rows))
    countings = [name for name in _COUNTINGS if any(name in page["countings"] for page in pages)]
    return {"years": sorted(by_year), "countings": countings, "isCut": len(pages) == MOST_OF_A_KIND}


def _write_languages(results: Results, files: SiteFiles) -> None:
    """Over the years that are not provisional, since one year has few journals to tell by."""
    db, periods, rows = results.db, results.periods, []
    years = [year for year in results.years(MERGED_DATA) if results.has(OUTPUTS, [year])]
    provisional = provisional_years(db, years, periods.spans[0], periods) if years else []
    if years := [year for year in years if year not in provisional] or years:
        outputs, merged = (results.rows_in(table, years) for table in (OUTPUTS, MERGED_DATA))
        least = results.origin["min_publications"]
        found = compare_languages(db, outputs, merged, periods.spans, least, by_year=False)
        names = (
            "with_{}",
            "without_{}",
            "difference_{}",
            "difference_{}_lower",
            "difference_{}_upper",
        )
        spans = (
            f"[{', '.join(f'shown(mncs_{name.format(span.name)})' for name in names)}]"
            for span in periods.spans
        )
        counts = "comparison, journals_count, is_comparable, with_count, without_count"
        rows = found.order("comparison").select(", ".join([counts, *spans])).fetchall()
    files.write_data("languages-compared", json.dumps({"years": years, "rows": rows}))
