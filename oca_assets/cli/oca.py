"""`oca`."""

import argparse
import shlex
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from oca_assets.cli.common import (
    Parser,
    add_figure,
    add_years,
    positive,
    repaired_home,
    run_command,
    setting_flags,
    settings_from,
)
from oca_assets.cli.dedupe import add_dedupe_arguments, dedupe
from oca_assets.cli.evaluate import add_evaluate_arguments, evaluate
from oca_assets.cli.explain import add_explain_arguments, explain
from oca_assets.cli.fetch import add_fetch_arguments, fetch
from oca_assets.cli.imports import add_imports_commands
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import LEVELS, Settings, load_settings

if TYPE_CHECKING:
    from oca_assets.storage.results import Results

Command = Callable[[argparse.Namespace], None]


# `oca --help`, by what a user has come to do.
_OVERVIEW = {
    "Build the results": {
        "demo": "run everything on a built-in synthetic sample",
        "fetch": "save a journal's, institution's or country's works from the APIs",
        "run": "build every year from a snapshot, or what has changed",
    },
    "Answer questions": {
        "evaluate": "rank journals over several years, with quartiles",
        "explain": "show how a journal's, country's or institution's figures arise",
        "diff": "show the journals that moved most between two homes, and why",
    },
    "Share the results": {
        "report": "write a static site with rankings and a page for each journal",
        "export": "write CSV, xlsx, a DuckDB file or maps for VOSviewer",
        "publish": "load the results into MotherDuck, DuckDB or a search server",
        "dbt": "write a dbt project over the tables, or bring it up to date",
    },
    "Fill a repository": {
        "imports": "bring an institution's publications into its DSpace",
        "dedupe": "find the duplicates among exported records",
    },
}
_SUMMARIES = {name: summary for group in _OVERVIEW.values() for name, summary in group.items()}


def _overview() -> str:
    lines = ["Field-normalised journal indicators from OpenAlex and SciELO."]
    for heading, group in _OVERVIEW.items():
        lines += ["", f"{heading}:", *(f"  {name:<10}{text}" for name, text in group.items())]
    return "\n".join(lines)


def main(argv: Sequence[str] | None = None) -> int:
    parser = Parser(
        prog="oca",
        usage="oca COMMAND [options]",
        description=_overview(),
        epilog="Start with `oca demo`. `oca COMMAND --help` lists a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(
        required=True, metavar="COMMAND", prog="oca", help=argparse.SUPPRESS
    )

    def command(function: Command, home: str | None = "./oca-data") -> argparse.ArgumentParser:
        name = function.__name__.strip("_")
        sub = commands.add_parser(name, description=_SUMMARIES[name])
        sub.set_defaults(command=function)
        if home:
            sub.add_argument(
                "--home", type=Path, metavar="DIR", help=f"the results (default: {home})"
            )
        return sub

    command(_demo, home="./oca-demo")

    add_fetch_arguments(command(fetch, home=None))

    run = command(_run)
    _add_settings(run, "PATH", "openalex", "scielo")
    run.add_argument(
        "--entities",
        action="store_true",
        default=None,
        help="also load the snapshot's authors, sources, institutions and other folders",
    )
    _add_settings(run, "FILE", "journals", "corrections", "baselines")
    run.add_argument(
        "--without",
        action="append",
        metavar="NAME",
        help="leave out an input that the home was built with, such as corrections; may repeat",
    )
    add_years(run)
    _add_levels(run)
    _add_settings(run, "SIZE", "memory")
    _add_settings(run, "N", "threads")
    wider = run.add_argument_group("countries, institutions, funders and authors")
    wider.add_argument("--observatory", action="store_true", default=None, help="also build these")
    _add_settings(wider, "PATH", "crossref", "unpaywall", "opencitations", "crossref_events", "ror")
    _add_settings(wider, "PATH", "orcid", "funder_registry")
    _add_settings(wider, "FILE", "groups")
    run.add_argument_group("the citation graph and its indicators").add_argument(
        "--citations",
        action="store_true",
        default=None,
        help="also build these, of a whole release",
    )

    export = command(_export)
    export.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    export.add_argument(
        "--format",
        dest="formats",
        action="append",
        choices=("csv", "xlsx", "duckdb", "vosviewer"),
        help="csv or xlsx for people, duckdb for all tables in one file, or vosviewer for maps of "
        "the networks; may repeat (default: csv)",
    )
    export.add_argument(
        "--max-items", type=positive, metavar="N", help="in a map for VOSviewer (default: 5000)"
    )
    _add_selection(export)
    _add_tables(export)

    add_evaluate_arguments(command(evaluate))

    add_explain_arguments(command(explain))

    diff = command(_diff, home=None)
    diff.add_argument("old", type=Path, metavar="OLD_HOME")
    diff.add_argument("new", type=Path, metavar="NEW_HOME")
    diff.add_argument("--year", type=int, metavar="Y", help="default: all that both have")
    add_figure(diff)
    diff.add_argument(
        "--top", type=positive, default=20, metavar="N", help="how many (default: 20)"
    )
    diff.add_argument("--out", type=Path, metavar="CSV", help="also write every journal's change")

    report = command(_report)
    report.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    report.add_argument("--language", choices=("en", "pt", "es"), help="default: en")
    report.add_argument("--all-journals", action="store_true", help="not only those in SciELO")
    report.add_argument(
        "--years",
        action="append",
        default=[],
        metavar="Y-Y",
        help="a period for the quartiles; can be repeated (default: four recent years)",
    )
    _add_selection(report)

    publish = command(_publish)
    publish.add_argument(
        "url",
        nargs="?",
        metavar="TARGET",
        help="md:NAME, FILE.duckdb, or the URL of OpenSearch or Elasticsearch "
        "(default: OCA_SEARCH_URL)",
    )
    publish.add_argument(
        "--year", type=int, metavar="Y", help="one year of a search index; the others stay"
    )
    _add_selection(publish)
    publish.add_argument("--works", action="store_true", help="also index merged_data")
    _add_tables(publish)

    dbt = command(_dbt)
    dbt.add_argument("folder", type=Path, metavar="DIR", help="where to write")

    add_dedupe_arguments(command(dedupe, home=None))

    add_imports_commands(commands.add_parser("imports", description=_SUMMARIES["imports"]))
    return run_command(parser, argv)


def _add_settings(parser: argparse._ActionsContainer, metavar: str, *names: str) -> None:
    for name in names:
        meaning = (Settings.model_fields[name].description or "").replace("`", "")
        parser.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=meaning)


def _add_levels(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--level", dest="levels", action="append", choices=LEVELS, help="may repeat (default: all)"
    )


def _add_selection(parser: argparse.ArgumentParser) -> None:
    add_years(parser, "the home's first", "the home's last")
    _add_levels(parser)


def _add_tables(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--table",
        dest="tables",
        action="append",
        default=[],
        metavar="NAME",
        help="a table for the database; may repeat (default: all)",
    )


def _demo(arguments: argparse.Namespace) -> None:
    from oca_assets.defs.run import run_pipeline
    from oca_assets.publishing.report.site import write_home_report
    from oca_assets.publishing.summary import summarise
    from oca_assets.sample.home import DEMO_HOME, sample_settings

    settings = sample_settings(settings_from(arguments), arguments.home or DEMO_HOME)
    outcome = run_pipeline(settings, is_sample=True)
    print(summarise(outcome, settings, write_home_report(settings)))


def _run(arguments: argparse.Namespace) -> None:
    from oca_assets.api import run
    from oca_assets.publishing.summary import summarise

    outcome = run(**setting_flags(arguments))
    print(summarise(outcome, outcome.settings))


def _export(arguments: argparse.Namespace) -> None:
    from oca_assets.publishing.export import export

    with _results(arguments) as results:
        formats = arguments.formats or ["csv"]
        export(results, arguments.out, formats, arguments.tables, arguments.max_items)


def _diff(arguments: argparse.Namespace) -> None:
    from oca_assets.cli.show_diff import diff_text

    with repaired_home(arguments.old) as old, repaired_home(arguments.new) as new:
        diff = old.diff(new, arguments.year, arguments.level, arguments.span)
        if arguments.out:
            diff.write_changes(arguments.out)
        print(diff_text(diff, arguments.top))


def _report(arguments: argparse.Namespace) -> None:
    from oca_assets.analysis.years import find_years
    from oca_assets.publishing.report.site import write_report

    language = arguments.language or load_settings().report_language
    periods = [find_years(typed) for typed in arguments.years]
    with _results(arguments) as results:
        index = write_report(results, arguments.out, language, arguments.all_journals, periods)
    print(index.absolute())


def _publish(arguments: argparse.Namespace) -> None:
    from oca_assets.publishing.warehouse.publish import publish_tables, warehouse_named

    if target := warehouse_named(arguments.url):
        if arguments.year:
            raise OcaError(
                "A database is replaced as a whole, so --year cannot keep its other years; "
                "--start-year and --end-year choose all that it will hold"
            )
        with _results(arguments) as results:
            publish_tables(results, target, arguments.tables)
        return
    if arguments.tables:
        raise OcaError("--table chooses the tables for md:NAME or FILE.duckdb")

    from oca_assets.publishing.search.publish import publish

    with _results(arguments) as results:
        publish(results, load_settings(search_url=arguments.url), arguments.works)


def _dbt(arguments: argparse.Namespace) -> None:
    from oca_assets.publishing.dbt.write import write_project

    with _results(arguments) as results:
        write_project(results, arguments.folder)
    print(f"Build it with: cd {shlex.quote(str(arguments.folder))} && dbt build")


def _results(arguments: argparse.Namespace) -> "AbstractContextManager[Results]":
    from oca_assets.storage.commits import repair
    from oca_assets.storage.results import Selection, open_results

    given = vars(arguments)
    selection = Selection(
        given.get("year") or given.get("start_year"),
        given.get("year") or given.get("end_year"),
        given.get("levels"),
    )
    settings = load_settings(home=arguments.home)
    repair(settings.home)
    return open_results(settings.home, settings, selection)
