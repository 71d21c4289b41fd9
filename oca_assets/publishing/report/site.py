"""`oca report`."""

import json
import shutil
import tomllib
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from oca_assets import __version__
from oca_assets.core.database import Relation, records
from oca_assets.core.errors import InputError
from oca_assets.core.outputs import Output
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.publishing.reference import Yardstick, yardstick
from oca_assets.publishing.report.rankings import write_data, write_rankings
from oca_assets.publishing.report.unlisted import unlisted_report
from oca_assets.schema.articles import COVERAGE
from oca_assets.schema.common import REASONS
from oca_assets.schema.indicators import JOURNAL_SCORES, METRICS
from oca_assets.schema.observatory import ACCESS_CLASSES, ENTITY_COLLABORATIONS, ENTITY_METRICS
from oca_assets.storage.results import Results, open_results, selection_of

MOST_INSTITUTIONS = 2000

_PAGES_AT_ONCE = 5000  # DuckDB cannot spill the lists that a page is made of
_HERE = Path(__file__).parent
_FOLDERS = {"country": "countries", "institution": "institutions"}
# An id as a file's name. One that is not plain letters and digits could lead out of the folder.
_PAGE_NAME = r"""
    CREATE OR REPLACE MACRO page_name(id) AS coalesce(
        nullif(regexp_extract(id, '^(?:https://(?:openalex|ror)\.org/)?(\w{1,40})$', 1), ''),
        md5(id)
    )"""


def write_home_report(settings: Settings) -> Path:
    with open_results(settings.home, settings, selection_of(settings)) as results:
        return write_report(results, settings.home / "report", settings.report_language)


def write_report(results: Results, out: Path, language: str, all_journals: bool = False) -> Path:
    """Returns the path of `index.html`."""
    results.require(
        JOURNAL_SCORES, METRICS, COVERAGE, if_current=[ENTITY_METRICS, ENTITY_COLLABORATIONS]
    )
    output = Output(out, "oca report", lambda: unlisted_report(out))
    with output.writing(replacing=lambda name: True) as aside:  # no earlier page stays
        _write_site(results, aside, language, all_journals)
    return out / "index.html"


def _write_site(results: Results, folder: Path, language: str, all_journals: bool) -> None:
    from plotly.offline import get_plotlyjs

    db = results.db
    db.execute(_PAGE_NAME)
    against = yardstick(results)
    has_entities = results.has(ENTITY_METRICS) and results.has(ENTITY_COLLABORATIONS)
    # Whoever scores some journals against a baselines file has chosen each of them.
    journals = _journals(
        results, all_journals or (against.kind == "baselines" and not has_entities)
    )
    log.info(f"Writing the report for {db.count(journals):,} journals")
    (folder / "assets").mkdir()
    for file in (_HERE / "static").iterdir():  # `copytree` would bury a full disk in a long list
        shutil.copyfile(file, folder / "assets" / file.name)
    (folder / "assets/plotly.min.js").write_text(get_plotlyjs(), "utf-8")

    words = _words(language, against)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {
        "t": words,
        "language": language,
        "origin": results.origin,
        "version": __version__,
        "is_synthetic": results.home.is_synthetic or against.label.is_synthetic,
        "views": _views(results, journals, has_entities),
        "reference_set": against.kind,
    }
    site = _site_data(results, has_entities) | {"language": language, "words": words}
    site["hasRanks"] = against.kind != "baselines"  # a rank needs every journal
    (folder / "assets/site.js").write_text(f"const site = {json.dumps(site)};\n")
    (folder / "index.html").write_text(templates.get_template("index.html").render(), "utf-8")
    write_rankings(results, journals, folder / "data")

    def write_page(template: str, subfolder: str, page: dict[str, Any]) -> None:
        # Inside a script element, only "<" could end the data and start markup.
        data = Markup(page["data"].replace("<", "\\u003c"))
        html = templates.get_template(template).render(page | {"data": data})
        (folder / subfolder).mkdir(exist_ok=True)
        (folder / subfolder / f"{page['page']}.html").write_text(html, "utf-8")

    for first in range(0, db.count(journals), _PAGES_AT_ONCE):
        pages = db.query(
            "publishing/report/journal_pages.sql",
            journals=journals.filter(
                f"position >= {first} AND position < {first + _PAGES_AT_ONCE}"
            ),
            scores=results.rows(JOURNAL_SCORES),
            metrics=results.rows(METRICS),
            coverage=results.rows(COVERAGE),
            periods=results.periods,
            reasons=REASONS,
        )
        for page in records(pages):
            write_page("journal.html", "journals", page)
    if has_entities:
        listed: dict[str, list[list[Any]]] = {name: [] for name in _FOLDERS.values()}
        for page in records(_entity_pages(results)):
            write_page("entity.html", _FOLDERS[page["entity_type"]], page)
            listed[_FOLDERS[page["entity_type"]]].append(
                [page[k] for k in ("page", "title", "outputs", "open_pct")]
            )
        for name, rows in listed.items():
            write_data(folder / "data", name, json.dumps(sorted(rows)))


def _words(language: str, against: Yardstick) -> dict[str, Any]:
    """The phrases, with those that explain a score as the reference set has them."""
    words = tomllib.loads((_HERE / f"wording/{language}.toml").read_text("utf-8"))
    values = {
        "works": f"{against.works:,}".replace(",", words["thousands"]),
        "date": against.label.counted_on,
    }
    own = words.pop("reference_sets")[against.kind]
    return words | {name: phrase.format(**values) for name, phrase in own.items()}


def _journals(results: Results, all_journals: bool) -> Relation:
    """Those in SciELO, as their latest years describe them. Without a dump, or if fetched, all."""
    return results.db.store(
        results.db.sql(
            """
            SELECT *, row_number() OVER (ORDER BY journal_id) - 1 AS position
            FROM (
                SELECT journal_id, page_name(journal_id) AS page, max(is_scielo) AS ever_in_scielo,
                    arg_max(
                        COLUMNS('^(journal_(issn|publisher|country)|scielo_collection)$'),
                        publication_year
                    ),
                    coalesce(arg_max(journal_title, publication_year), page) AS journal_title
                FROM {{ scores }} GROUP BY journal_id
                QUALIFY {{ all }} OR ever_in_scielo = max(ever_in_scielo) OVER ()
            )
            """,
            scores=results.rows(JOURNAL_SCORES),
            all=all_journals
            or results.origin["scielo"] is None
            or bool(results.origin.get("fetched")),
        )
    )


def _views(results: Results, journals: Relation, has_entities: bool) -> list[str]:
    """The tabs of the index, which opens on the first. A fetched institution has no journals."""
    views = ["ranking", "coverage"] if results.db.count(journals) else []
    if has_entities:
        kinds = results.rows(ENTITY_METRICS).select("entity_type").distinct().fetchall()
        views += [folder for kind, folder in _FOLDERS.items() if views or (kind,) in kinds]
    return views


def _site_data(results: Results, has_entities: bool) -> dict[str, Any]:
    """The choices that the pages offer, and those that they start with."""
    periods, levels = results.periods, results.levels(JOURNAL_SCORES)
    scores = results.rows(JOURNAL_SCORES)
    if has_entities and not results.db.count(scores):
        scores = results.rows(ENTITY_METRICS).select("*, 'subfield' AS category_level")
    years = results.db.records(
        """
        SELECT publication_year AS year, as_set(list(DISTINCT category_level)) AS levels,
            [1, {% for w in periods.windows %}max(window_{{ w }}y_is_complete), {% endfor %}]
                AS complete,
            [{% for span in periods.spans %}count(mncs_{{ span.name }}) > 0, {% endfor %}] AS scored
        FROM {{ scores }} GROUP BY ALL ORDER BY year
        """,
        scores=scores,
        periods=periods,
    )
    if not years:
        raise InputError(results.home.path, "has no journal articles in these years")
    # The latest year whose shortest window has closed. Failing that, citations of all time.
    settled = [row for row in years if row["complete"][1] and row["scored"][1]]
    start = (settled or years)[-1]
    return {
        "levels": levels,
        "spans": [span.name for span in periods.spans],
        # Baselines that the API counted have no windows.
        "offeredSpans": [
            span.name
            for place, span in enumerate(periods.spans)
            if place == 0 or any(row["scored"][place] for row in years)
        ],
        "years": {row["year"]: row for row in years},
        "coverageYears": results.years(COVERAGE),
        "reasons": REASONS,
        "classes": list(ACCESS_CLASSES),
        "start": {
            "year": str(start["year"]),
            "span": periods.spans[1 if settled else 0].name,
            "level": "field" if "field" in start["levels"] else start["levels"][0],
        },
    }


def _entity_pages(results: Results) -> Relation:
    return results.db.query(
        "publishing/report/entity_pages.sql",
        metrics=results.rows(ENTITY_METRICS),
        collaborations=results.rows(ENTITY_COLLABORATIONS),
        periods=results.periods,
        classes=list(ACCESS_CLASSES),
        most=MOST_INSTITUTIONS,
    )
