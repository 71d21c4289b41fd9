"""`oca report`."""

from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from oca_assets.core.database import Relation
from oca_assets.core.errors import InputError
from oca_assets.core.files import digest
from oca_assets.core.outputs import Output
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings
from oca_assets.publishing.citation import Citation
from oca_assets.publishing.evaluation.default_years import default_period
from oca_assets.publishing.reference import reference_set_of
from oca_assets.publishing.report import quartiles, rankings, yearly
from oca_assets.publishing.report.directory import journal_directory, write_directory
from oca_assets.publishing.report.earlier import described, earlier_results
from oca_assets.publishing.report.entities import write_entities
from oca_assets.publishing.report.files import SiteFiles
from oca_assets.publishing.report.journal_pages import RIVALS, SharedRows, write_journal_pages
from oca_assets.publishing.report.tables import ENTITY_TABLES, require_tables
from oca_assets.publishing.report.words import COLLECTION_COUNTRIES, phrases
from oca_assets.publishing.report.years import Offer, offer
from oca_assets.publishing.words import LANGUAGES, Words
from oca_assets.schema.common import REASONS
from oca_assets.schema.indicators import JOURNAL_SCORES
from oca_assets.schema.observatory import ACCESS_CLASSES
from oca_assets.schema.profiles import MEASURES
from oca_assets.sources.countries import country_code
from oca_assets.storage.results import Results, open_results, selection_of


def write_home_report(settings: Settings) -> Path:
    with open_results(settings.home, settings, selection_of(settings)) as results:
        return write_report(results, settings.home / "report", settings.report_language)


def write_report(
    results: Results,
    out: Path,
    language: str,
    all_journals: bool = False,
    periods: Sequence[range] = (),
) -> Path:
    """Returns the path of `index.html`. Journals get quartiles over each of the `periods`."""
    require_tables(results)
    output = Output(out, "oca report")
    # No earlier page stays.
    with output.writing(replacing=lambda name: True) as aside, ThreadPoolExecutor(1) as writer:
        _write_site(results, aside, writer, language, all_journals, periods)
    return out / "index.html"


def _write_site(
    results: Results,
    folder: Path,
    writer: Executor,
    language: str,
    all_journals: bool,
    periods: Sequence[range],
) -> None:
    against, offered = reference_set_of(results), offer(results)
    has_entities = all(map(results.has, ENTITY_TABLES))
    has_ranks = against.kind != "baselines"  # a rank needs every journal
    # Whoever scores some journals against a baselines file has chosen each of them.
    directory = journal_directory(results, all_journals or not (has_ranks or has_entities))
    pages = results.db.count(directory.filter("has_page"))
    log.info(f"Writing the report for {pages:,} journals")

    words, citation = phrases(language, against), Citation.of(results)
    years = results.years(JOURNAL_SCORES)
    earlier = earlier_results(results)
    decided_by = years, results.selection.levels, pages, language, list(map(list, periods))
    stamp = digest(sorted(results.origin.items()), decided_by, earlier and earlier.provenance.id)
    files = SiteFiles(folder, stamp[:8], writer)
    views, site = _write_journals(results, earlier, directory, offered, periods, language, files)
    entity_lists = write_entities(results, directory, files) if has_entities else {}

    # Only a fetch or a whole release has all the works of an entity.
    is_subset = entity_lists and against.kind != "release" and not results.origin.get("fetched")
    basis = f"{words['reference']} {words['subset']}" if is_subset else words["reference"]
    shown = [*offered.levels_by_year, *(y for own in entity_lists.values() for y in own["years"])]
    release = results.periods.release_date
    files.write_rest(
        site={
            **site,
            **offered.for_scripts(),
            "entityLists": entity_lists,
            "listModules": {view: "entities" for view in entity_lists if view != "scielo"},
            "years": years,
            "yearRange": [min(shown), max(shown)],
            "releaseYear": release and release.year,
            "levels": results.levels(JOURNAL_SCORES),
            "spans": [span.name for span in results.periods.spans],
            "minimum": results.origin["min_publications"],
            "excludesRetracted": results.origin["exclude_retracted"],
            "hasRanks": has_ranks,
            "earlier": earlier and described(earlier, results),
            "resultsId": citation.id,
            "citation": citation.line(Words(language)),
            "basis": basis,
            "reasons": REASONS,
            "classes": list(ACCESS_CLASSES),
            "indicators": yearly.INDICATORS,
            "profile": list(MEASURES),
            "collectionCountries": COLLECTION_COUNTRIES,
            "language": language,
            "languages": LANGUAGES,
            "words": words,
        },
        shared={
            "t": words,
            "views": [*views, *entity_lists, "compare"],
            "language": language,
            "origin": results.origin,
            "basis": basis,
            "about": citation.passages(Words(language)),
            "is_synthetic": results.home.is_synthetic or against.label.is_synthetic,
            "reference_set": against.kind,
        },
        unpaged=RIVALS,
    )


def _write_journals(
    results: Results,
    earlier: Results | None,
    directory: Relation,
    offered: Offer,
    periods: Sequence[range],
    language: str,
    files: SiteFiles,
) -> tuple[list[str], dict[str, Any]]:
    """Returns the lists that have rows, and what the scripts need to know of them."""
    db = results.db
    listed = db.store(directory.filter("is_listed").select("journal_id, position"))
    has_listed = db.count(listed) > 0  # a fetched institution has no journals
    if periods and not has_listed:
        raise InputError(results.home, "has no journals to rank; leave out --years")
    wanted = periods or [default_period(results)] if has_listed else []
    levels = quartiles.levels_by_period(results, wanted)
    labels = rankings.labelled_categories(results, directory.filter("has_page"))
    db.define(country_code)
    retractions = yearly.journal_retractions(results, directory)
    shared = SharedRows(
        labels=labels,
        memberships=yearly.journal_memberships(results, directory),
        retractions=retractions,
        access=rankings.journal_access(results, listed),
        coverage=yearly.journal_coverage(results, directory),
        indicators=yearly.journal_indicators(results, directory),
        standings=quartiles.write_quartiles(
            results,
            earlier,
            listed,
            labels,
            levels,
            offered.spans,
            retractions,
            Words(language),
            files,
        ),
    )
    write_directory(results, directory, files)
    rankings.write_rankings(results, listed, shared, files)
    coverage_years = yearly.write_by_year(
        db, "coverage", shared.coverage, shared.memberships, files
    )
    citing_years = yearly.write_by_year(
        db, "citations", shared.indicators, shared.memberships, files
    )
    who_cites_years = yearly.latest_complete_years(shared.indicators)
    write_journal_pages(results, directory, shared, who_cites_years, files)

    has_rows = {
        "ranking": has_listed,
        "quartiles": has_listed,
        "citations": citing_years,
        "coverage": coverage_years,
    }
    return [view for view, has in has_rows.items() if has], {
        "periods": {quartiles.period_id(years): list(years) for years in levels},
        "levelsByPeriod": {quartiles.period_id(years): own for years, own in levels.items()},
        "spansByPeriod": {
            quartiles.period_id(years): [
                span.name for span in quartiles.ranked_spans(results, years, offered.spans)
            ]
            for years in levels
        },
        "coverageYears": coverage_years,
        "citingYears": citing_years,
        "whoCitesYears": who_cites_years,
    }
