"""`oca`."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

from oca_assets.cli import publishing
from oca_assets.cli.common import Parser, run_command
from oca_assets.cli.dedupe import add_dedupe_arguments, dedupe
from oca_assets.cli.diff import add_diff_arguments, diff
from oca_assets.cli.edition import add_edition_commands
from oca_assets.cli.evaluate import add_evaluate_arguments, evaluate
from oca_assets.cli.explain import add_explain_arguments, explain
from oca_assets.cli.fetch import add_fetch_arguments, fetch
from oca_assets.cli.imports import add_imports_commands
from oca_assets.cli.run import add_run_arguments, demo, run
from oca_assets.cli.score import add_score_arguments, score

Command = Callable[[argparse.Namespace], None]


# `oca --help`, by what a user has come to do.
_OVERVIEW = {
    "Build the results": {
        "demo": "run everything on a built-in synthetic sample",
        "fetch": "save a list's, journal's, institution's or country's works from the APIs",
        "run": "build every year from a snapshot, or what has changed",
    },
    "Answer questions": {
        "evaluate": "rank journals over several years, with quartiles",
        "score": "score a list of works, or authors, institutions, countries and funders",
        "explain": "show how a journal's, country's or institution's figures arise",
        "diff": "show who changed quartile between two editions or homes, and why",
    },
    "Publish the results": {
        "edition": "save the results under a name, so that they can be cited",
        "report": "write a static site with rankings and a page for each journal",
        "export": "write CSV, xlsx, a DuckDB file or maps for VOSviewer",
        "publish": "load the results into a DuckDB file or a search server",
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
        name = function.__name__
        sub = commands.add_parser(name, description=_SUMMARIES[name])
        sub.set_defaults(command=function)
        if home:
            sub.add_argument(
                "--home", type=Path, metavar="DIR", help=f"the results (default: {home})"
            )
        return sub

    command(demo, home="./oca-demo")
    add_fetch_arguments(command(fetch, home=None))
    add_run_arguments(command(run))
    add_evaluate_arguments(command(evaluate))
    add_score_arguments(command(score))
    add_explain_arguments(command(explain))
    add_diff_arguments(command(diff))
    add_edition_commands(commands.add_parser("edition", description=_SUMMARIES["edition"]))
    publishing.add_report_arguments(command(publishing.report))
    publishing.add_export_arguments(command(publishing.export))
    publishing.add_publish_arguments(command(publishing.publish))
    publishing.add_dbt_arguments(command(publishing.dbt))
    add_imports_commands(commands.add_parser("imports", description=_SUMMARIES["imports"]))
    add_dedupe_arguments(command(dedupe, home=None))
    return run_command(parser, argv)
