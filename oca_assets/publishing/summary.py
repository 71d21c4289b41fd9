"""What `oca run` says at the end."""

import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from oca_assets.build.outcome import Outcome
from oca_assets.citations.checks import check_accounts
from oca_assets.core.settings import Settings
from oca_assets.linking.merging import coverage
from oca_assets.publishing.citation import Citation
from oca_assets.publishing.reference import reference_set_of
from oca_assets.schema.articles import ARTICLE_LINKS, LINK_REVIEW
from oca_assets.schema.citations import CITATION_LINKS
from oca_assets.schema.entities import NO_SUCH_FOLDER, OPENALEX_ENTITY_TABLES
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.tables import tables_of
from oca_assets.sources.fetch.whole import is_of_a_list
from oca_assets.storage.home import CATALOG
from oca_assets.storage.manifest import Accounts
from oca_assets.storage.results import Results, open_results, selection_of

_MOST_WARNINGS = 12
_LEAST_WIDTH = 15  # of the labels


def summarise(outcome: Outcome, settings: Settings, report: Path | None = None) -> str:
    home = outcome.home
    export = shlex.join(["oca", "export", "--home", str(settings.home)])
    with open_results(home.path, settings, selection_of(settings)) as results:
        results.require(ARTICLE_LINKS, LINK_REVIEW, METRICS)
        lines = [
            ("Release", results.origin["release_date"] or "unknown"),
            ("Results id", results.provenance.id),
            *(("Method changed", change) for change in outcome.method_changes),
            *_inputs(results, settings),
            *_articles(results, settings),
            *_corrections(outcome),
            *_references(results, settings),
            ("Indicators", _indicators(results, settings)),
            *_reference(results),
            ("Partitions", _partitions(outcome, settings)),
            ("Inputs", "; ".join(map(": ".join, _main_inputs(Citation.of(results))))),
            ("Cite as", Citation.of(results).line()),
            ("Results", f"{settings.home / CATALOG}; as files: {export} --out DIR"),
        ]
    warnings = _with_missing_folders_as_one(outcome.warnings)
    if (more := len(warnings) - _MOST_WARNINGS) > 0:
        warnings[_MOST_WARNINGS:] = [f"and {more} more"]
    lines += [("Warning", warning) for warning in warnings]
    if report:
        lines.append(("Report", str(report.absolute())))
    width = max(_LEAST_WIDTH, *(len(name) for name, _ in lines))
    title = "Done, on synthetic data." if home.is_synthetic else "Done."
    return "\n".join(["", title, *(f"  {name:<{width}} {text}" for name, text in lines)])


def _with_missing_folders_as_one(warnings: list[str]) -> list[str]:
    """Eleven of them would crowd out every other warning."""
    missing = {
        warning: table.name
        for table in OPENALEX_ENTITY_TABLES
        if (warning := f"{table.name}: {NO_SUCH_FOLDER}") in warnings
    }
    joined = [f"{', '.join(missing.values())}: {NO_SUCH_FOLDER}"] if missing else []
    return joined + [warning for warning in warnings if warning not in missing]


def _main_inputs(citation: Citation) -> list[tuple[str, str]]:
    """The snapshot's other folders are of the same release as its works."""
    folders = {table.inputs[0] for table in OPENALEX_ENTITY_TABLES}
    return [each for each in citation.inputs() if each[0] not in folders]


def _partitions(outcome: Outcome, settings: Settings) -> str:
    text = f"{outcome.rebuilt} built, {outcome.unchanged} unchanged"
    if not outcome.rebuilt or outcome.years_rebuilt == set(settings.years):
        return text
    years = ", ".join(map(str, sorted(outcome.years_rebuilt)))
    return f"{text}; years rebuilt: {years or 'none'}"


def _inputs(results: Results, settings: Settings) -> list[tuple[str, str]]:
    """A line for each flag. `--entities` fills a table from each of several folders."""
    by_source: dict[str, list[Accounts]] = {}
    for table in tables_of(settings):
        stored = results.tables.get(table.name)
        if table.source and stored and stored.accounts.read:
            by_source.setdefault(table.source, []).append(stored.accounts)
    return [(f"--{name.replace('_', '-')}", _added_up(each)) for name, each in by_source.items()]


def _added_up(accounts: Sequence[Accounts]) -> str:
    folders = f" from {len(accounts)} folders" if len(accounts) > 1 else ""
    filtered = sum((Counter(each.filtered) for each in accounts), Counter[str]())
    return ", ".join(
        [
            f"{sum(each.read for each in accounts):,} records read{folders}",
            *(f"{count:,} filtered ({reason})" for reason, count in filtered.items()),
            f"{sum(each.rejected for each in accounts):,} rejected",
        ]
    )


def _articles(results: Results, settings: Settings) -> list[tuple[str, str]]:
    if settings.scielo is None:
        return [("SciELO", "no dump was given, so language versions are not merged")]
    db, links = results.db, results.rows(ARTICLE_LINKS)
    records, articles, matched, found = db.row(
        "SELECT coalesce(sum(COLUMNS(['records_count', 'articles_count', 'matched_count',"
        " 'found_count'])), 0) FROM {{ coverage }}",
        coverage=coverage(db, links, settings.years),
    )
    merged = db.count(
        db.sql(
            "FROM {{ links }}"
            " WHERE reason IS NULL AND len(works) > 1 AND scielo_year IN {{ years }}",
            links=links,
            years=settings.years,
        )
    )
    share = f"{found / articles:.1%} of the articles are in OpenAlex" if articles else "no articles"
    return [
        (
            "Articles",
            f"{articles:,} from {records:,} records: {matched:,} matched ({merged:,} merge "
            f"several works), {articles - matched:,} unmatched",
        ),
        ("Coverage", f"{share}; {db.count(results.rows(LINK_REVIEW)):,} links to review"),
    ]


def _corrections(outcome: Outcome) -> list[tuple[str, str]]:
    applied = f"{outcome.corrections_applied:,} of {outcome.corrections:,} applied"
    return [("Corrections", applied)] if outcome.corrections else []


def _references(results: Results, settings: Settings) -> list[tuple[str, str]]:
    if not settings.citations:
        return []
    (links,) = results.tables.of(CITATION_LINKS.name)
    lines = [("Citations", check_accounts(links).summary)]
    # The recount passes a subset that has its citing works, such as all works since some year.
    if not links.origin.get("is_whole_release"):
        lines.append(("", "The graph's indicators and scores count only these works."))
    return lines


def _reference(results: Results) -> list[tuple[str, str]]:
    against = reference_set_of(results)
    lines = [("Reference set", f"{against.kind}. {against.sentence}")]
    if against.kind == "input":
        advice = "To compare them with all of OpenAlex, add --baselines FILE or use `oca fetch`."
        lines.append(("", f"They are not a release with its manifest. {advice}"))
    return lines


def _indicators(results: Results, settings: Settings) -> str:
    rows, journals = results.db.row(
        "SELECT count(*), count(DISTINCT journal_id) FROM {{ metrics }}",
        metrics=results.rows(METRICS),
    )
    years = f"{settings.start_year} to {settings.end_year}"
    if is_of_a_list(results.origin):
        return f"for the fetched works, {years}; `oca score FILE --out scores.xlsx` gives them"
    if (fetched := results.origin.get("fetched")) and settings.observatory:
        return f"in entity_metrics, for {fetched}, {years}; no journal was fetched in whole"
    return f"{rows:,} rows for {journals:,} journals, {years}, by {', '.join(settings.levels)}"
