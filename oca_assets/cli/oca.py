"""`oca`."""

import argparse
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from oca_assets.cli.common import add_years, run_command, settings_from
from oca_assets.settings import LEVELS, Settings, load_settings

if TYPE_CHECKING:
    from oca_assets.storage.results import Results

Command = Callable[[argparse.Namespace], None]


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="oca", description="Field-normalised journal indicators from OpenAlex and SciELO."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        function: Command, summary: str, home: str | None = "./oca-data"
    ) -> argparse.ArgumentParser:
        sub = commands.add_parser(function.__name__.strip("_"), help=summary, description=summary)
        sub.set_defaults(command=function)
        if home:
            sub.add_argument(
                "--home", type=Path, metavar="DIR", help=f"the results (default: {home})"
            )
        return sub

    command(_demo, "run everything on a built-in synthetic sample", home="./oca-demo")

    run = command(_run, "build every year from a snapshot, or what changed since the last run")
    _add_settings(run, "PATH", "openalex", "scielo")
    _add_settings(run, "FILE", "journals", "corrections")
    add_years(run)
    _add_levels(run)
    _add_settings(run, "SIZE", "memory")
    _add_settings(run, "N", "threads")

    export = command(_export, "write the results as files to publish")
    export.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    export.add_argument(
        "--format",
        dest="formats",
        action="append",
        choices=("csv", "xlsx"),
        help="of the tables for people; may repeat (default: csv)",
    )
    _add_selection(export)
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


def _demo(arguments: argparse.Namespace) -> None:
    from oca_assets.defs.run import run_pipeline
    from oca_assets.publishing.summary import summarise
    from oca_assets.sample.home import DEMO_HOME, sample_settings

    settings = sample_settings(settings_from(arguments), arguments.home or DEMO_HOME)
    print(summarise(run_pipeline(settings, is_sample=True), settings))


def _run(arguments: argparse.Namespace) -> None:
    from oca_assets.defs.run import run_pipeline
    from oca_assets.publishing.summary import summarise

    settings = settings_from(arguments)
    print(summarise(run_pipeline(settings), settings))


def _export(arguments: argparse.Namespace) -> None:
    from oca_assets.publishing.export import export

    with _results(arguments) as results:
        export(results, arguments.out, arguments.formats or ["csv"])


def _results(arguments: argparse.Namespace) -> "AbstractContextManager[Results]":
    from oca_assets.storage.results import Selection, open_results

    given = vars(arguments)
    selection = Selection(given.get("start_year"), given.get("end_year"), given.get("levels"))
    settings = load_settings(home=arguments.home)
    return open_results(settings.home, settings, selection)
