"""The commands that hand results on: `oca report`, `export`, `publish` and `dbt`."""

import argparse
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from oca_assets.cli.common import add_edition, add_language, add_levels, add_years, positive
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import load_settings

if TYPE_CHECKING:
    from oca_assets.storage.results import Results


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    add_language(parser)
    parser.add_argument("--all-journals", action="store_true", help="not only those in SciELO")
    parser.add_argument(
        "--years",
        action="append",
        default=[],
        metavar="Y-Y",
        help="a period for the quartiles; can be repeated (default: four recent years)",
    )
    _add_selection(parser)


def report(arguments: argparse.Namespace) -> None:
    from oca_assets.analysis.years import find_years
    from oca_assets.publishing.report.site import write_report

    language = arguments.language or load_settings().report_language
    periods = [find_years(typed) for typed in arguments.years]
    with _results(arguments) as results:
        index = write_report(results, arguments.out, language, arguments.all_journals, periods)
    print(index.absolute())


def add_export_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    parser.add_argument(
        "--format",
        dest="formats",
        action="append",
        choices=("csv", "xlsx", "duckdb", "vosviewer"),
        help="csv or xlsx for people, duckdb for all tables in one file, or vosviewer for maps of "
        "the networks; may repeat (default: csv)",
    )
    parser.add_argument(
        "--max-items", type=positive, metavar="N", help="in a map for VOSviewer (default: 5000)"
    )
    _add_selection(parser)
    _add_tables(parser)


def export(arguments: argparse.Namespace) -> None:
    from oca_assets.publishing.export import export as write_files

    with _results(arguments) as results:
        formats = arguments.formats or ["csv"]
        write_files(results, arguments.out, formats, arguments.tables, arguments.max_items)


def add_publish_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "url",
        nargs="?",
        metavar="TARGET",
        help="FILE.duckdb, or the URL of OpenSearch or Elasticsearch (default: OCA_SEARCH_URL); "
        "md:NAME shows the way into MotherDuck",
    )
    parser.add_argument(
        "--year", type=int, metavar="Y", help="one year of a search index; the others stay"
    )
    _add_selection(parser)
    parser.add_argument("--works", action="store_true", help="also index merged_data")
    _add_tables(parser)


def publish(arguments: argparse.Namespace) -> None:
    from oca_assets.publishing.warehouse import motherduck
    from oca_assets.publishing.warehouse.publish import is_database_file, publish_tables

    target = (arguments.url or "").strip()
    if arguments.year and (arguments.start_year or arguments.end_year):
        raise OcaError("give --year, or --start-year and --end-year, but not both")
    if motherduck.is_motherduck(target):
        raise OcaError(motherduck.route(target, _as_export_options(arguments)))
    if is_database_file(target):
        if arguments.works:
            raise OcaError("--works is for a search index; --table chooses a database's tables")
        if arguments.year:
            raise OcaError(
                "A database is replaced as a whole, so --year cannot keep its other years; "
                "--start-year and --end-year choose all that it will hold"
            )
        with _results(arguments) as results:
            publish_tables(results, Path(target).expanduser(), arguments.tables)
        return
    # Before the import, which would ask for the extra `search` whatever the mistake was.
    settings = load_settings(search_url=target or None)
    if not (settings.search_url or "").startswith(("http://", "https://")):
        raise OcaError(
            "The target must be a database file whose name ends in .duckdb, .ddb or .db, or a "
            "search server's URL that starts with https:// or http:// (default: OCA_SEARCH_URL). "
            "`oca export` writes other files"
        )

    from oca_assets.publishing.search.publish import publish as publish_index

    with _results(arguments) as results:
        publish_index(results, settings, arguments.works, arguments.tables)


def _as_export_options(arguments: argparse.Namespace) -> list[str]:
    given = {
        "--home": [arguments.home],
        "--edition": [arguments.edition],
        "--start-year": [arguments.year or arguments.start_year],
        "--end-year": [arguments.year or arguments.end_year],
        "--level": arguments.levels or [],
        "--table": arguments.tables,
    }
    pairs = ((flag, value) for flag, values in given.items() for value in values if value)
    return [str(word) for pair in pairs for word in pair]


def add_dbt_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to write")


def dbt(arguments: argparse.Namespace) -> None:
    from oca_assets.publishing.dbt.write import write_project

    with _results(arguments) as results:
        write_project(results, arguments.folder)
    print(f"Build it with: cd {shlex.quote(str(arguments.folder))} && dbt build")


def _add_selection(parser: argparse.ArgumentParser) -> None:
    add_years(parser, "the home's first", "the home's last")
    add_levels(parser)
    add_edition(parser)


def _add_tables(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--table",
        dest="tables",
        action="append",
        default=[],
        metavar="NAME",
        help="a table for the database (default: all), or one more for a search index; may repeat",
    )


@contextmanager
def _results(arguments: argparse.Namespace) -> Iterator["Results"]:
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
    with open_results(settings.home, settings, selection, given.get("edition")) as results:
        results.require_levels()
        yield results
