"""`oca imports`."""

import argparse
import os
import re
import shutil
from collections.abc import Callable
from datetime import date
from pathlib import Path

from oca_assets.cli.common import positive
from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.outputs import Output
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings, load_settings

CONFIG = Path("imports.toml")
DEMO_FOLDER = Path("oca-imports-demo")


def add_imports_commands(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        function: Callable[[argparse.Namespace], None], summary: str
    ) -> argparse.ArgumentParser:
        sub = commands.add_parser(function.__name__.strip("_"), help=summary, description=summary)
        sub.set_defaults(command=function)
        return sub

    demo = command(_demo, "run all four steps offline, on a synthetic institution")
    demo.add_argument("--home", type=Path, metavar="DIR", help=f"default: ./{DEMO_FOLDER}")
    init = command(_init, "write a commented imports.toml")
    check = command(_check, "log in to the repository, and list what its collections take")
    run = command(_run, "harvest whole months, and prepare everything for review")
    deposit = command(_deposit, "send the new works to the repository, for its review")
    for sub in (init, check, run, deposit):
        sub.add_argument(
            "--config", type=Path, metavar="FILE", help=f"default: OCA_IMPORTS, or ./{CONFIG}"
        )
    for sub in (run, deposit):
        sub.add_argument("--home", type=Path, metavar="DIR", help="default: ./oca-data")
    run.add_argument(
        "--from",
        dest="first",
        metavar="DATE",
        help="2026-03-01, 2026-03 or 2026; without it, nothing new is harvested",
    )
    run.add_argument("--to", dest="last", metavar="DATE", help="default: today")
    run.add_argument("--again", action="store_true", help="ask again, although replies are kept")
    deposit.add_argument("--limit", type=positive, metavar="N", help="deposit at most N works")


def _settings(arguments: argparse.Namespace) -> Settings:
    settings = load_settings(imports=arguments.config, home=vars(arguments).get("home"))
    return settings.model_copy(update={"imports": settings.imports or CONFIG})


def _init(arguments: argparse.Namespace) -> None:
    from oca_assets.imports.config import write_template

    path = _settings(arguments).imports or CONFIG
    write_template(path)
    print(f"Wrote {path}. Fill it in, try it with `oca imports check`, and then:")
    print("oca imports run --from DATE --to DATE")


def _check(arguments: argparse.Namespace) -> None:
    from oca_assets.imports.config import load_config
    from oca_assets.imports.deposit.check import check

    settings = _settings(arguments)
    if problems := check(load_config(settings.imports or CONFIG), settings, print):
        raise OcaError("\n  ".join(["a deposit would fail:", *problems]))
    print("\nNothing was written, and nothing was found that would stop a deposit.")


def _day(flag: str, typed: str, is_end: bool) -> date:
    from oca_assets.imports import months

    try:
        if match := re.fullmatch(r"([12][0-9]{3})(?:-([0-9]{1,2})(?:-([0-9]{1,2}))?)?", typed):
            year, month = int(match[1]), int(match[2] or (12 if is_end else 1))
            day = date(year, month, int(match[3] or 1))
            return months.last_day(day.strftime(months.FORMAT)) if is_end and not match[3] else day
    except ValueError:
        pass
    raise OcaError(f"{flag}: {typed} is not a date; write it as 2026-03-31, 2026-03 or 2026")


def _span(arguments: argparse.Namespace) -> tuple[str, str] | None:
    """The first and last month. A month is harvested whole, or a part would pass for all of it."""
    from oca_assets.imports import months

    if arguments.first is None:
        if arguments.last or arguments.again:
            raise OcaError("--to and --again need --from")
        return None
    today = months.today()
    first = _day("--from", arguments.first, is_end=False)
    last = _day("--to", arguments.last, is_end=True) if arguments.last else today
    if first > min(last, today):
        raise OcaError(f"--from {first} is after {'today' if first > today else f'--to {last}'}")
    span = first.strftime(months.FORMAT), min(last, today).strftime(months.FORMAT)
    if first.day != 1 or last < min(months.last_day(span[1]), today):
        log.info(f"Harvesting whole months: {span[0]}-01 to {months.last_day(span[1])}")
    return span


def _run(arguments: argparse.Namespace) -> None:
    settings = _settings(arguments)
    print(_prepare(settings, _span(arguments), arguments.again))


def _prepare(
    settings: Settings, span: tuple[str, str] | None, again: bool = False, is_demo: bool = False
) -> str:
    from oca_assets.imports.config import load_config

    path = settings.imports or CONFIG
    sources = load_config(path).sources
    if not (sources.apis or sources.files):
        raise InputError(path, "names no source; switch one on under [sources], or list files")

    from oca_assets.defs.imports import run_imports
    from oca_assets.imports.summary import summarise
    from oca_assets.imports.workspace import open_workspace

    warnings = run_imports(settings, span, again, is_demo)
    with open_workspace(settings, is_demo) as space:
        return summarise(space, warnings)


def _deposit(arguments: argparse.Namespace) -> None:
    _send(_settings(arguments), arguments.limit)


def _send(settings: Settings, limit: int | None = None, is_demo: bool = False) -> None:
    from oca_assets.defs.imports import run_imports
    from oca_assets.imports import steps
    from oca_assets.imports.config import load_config
    from oca_assets.imports.deposit.package import edited_sheet
    from oca_assets.imports.workspace import FOLDER, open_workspace
    from oca_assets.schema.imports import EXPORTED_RECORDS, PUBLICATIONS
    from oca_assets.storage.home import Home

    path, folder = settings.imports or CONFIG, settings.home / FOLDER
    if not load_config(path).repository.url:
        raise InputError(path, "has no url under [repository], so there is nowhere to deposit")
    if not settings.dspace_user:
        raise OcaError("a deposit needs a login; set OCA_DSPACE_USER and OCA_DSPACE_PASSWORD")
    if not (Home.exists(folder) and Home.open(folder).manifest().tables().of(PUBLICATIONS.name)):
        raise InputError(folder, "has nothing prepared; `oca imports run` comes first")
    with open_workspace(settings, is_demo) as space:
        edited = edited_sheet(space.review)
    if edited:  # somebody may have deleted a row so as to hold that work back
        raise InputError(
            edited,
            "has been edited, but a deposit does not follow edits to it; "
            "`oca imports run` keeps your copy and writes the list that will be deposited",
        )
    # The repository and the librarian's decisions may have changed. No new record is read.
    for warning in run_imports(
        settings, None, is_demo=is_demo, leaving_out=[EXPORTED_RECORDS.name]
    ):
        log.warning(f"Warning: {warning}")
    with open_workspace(settings, is_demo) as space:
        try:
            outcome = steps.deposit(space, limit)
            print(outcome.summary)
        finally:  # the zip must not offer what has just been deposited
            steps.review_package(space)
    if outcome.failed:
        raise OcaError(f"{outcome.failed:,} could not be deposited; the next deposit tries again")


def _demo(arguments: argparse.Namespace) -> None:
    from oca_assets.imports.demo.demo import synthetic_institution
    from oca_assets.imports.demo.institution import MONTHS
    from oca_assets.imports.workspace import FOLDER
    from oca_assets.storage.home import Home

    folder = (arguments.home or DEMO_FOLDER).expanduser()
    home = Home.open_or_create(folder / FOLDER, is_synthetic=True)
    shutil.rmtree(home.path / "ledger", ignore_errors=True)  # its repository is new each time
    os.environ["no_proxy"] = "127.0.0.1,localhost"  # the demo asks no other host
    with synthetic_institution(folder) as demo:
        print("A synthetic institution, with stand-ins for every service on this machine.")
        print(_prepare(demo.settings, MONTHS, again=True, is_demo=True))
        # A deposit takes its works out of the zip.
        with Output(folder / "before-deposit", "oca imports demo").writing() as aside:
            for file in (home.path / "review").glob("[!.]*.*"):
                shutil.copy(file, aside)
        items = [len(demo.repository.items)]
        for heading in ("Depositing:", "Depositing again:"):
            print(f"\n{heading}", flush=True)
            _send(demo.settings, is_demo=True)
            items.append(len(demo.repository.items))
    print("\nThe repository had {} items, then {}, and then {}.".format(*items))
    print(f"The spreadsheet and the zip as they were before: {folder / 'before-deposit'}")
