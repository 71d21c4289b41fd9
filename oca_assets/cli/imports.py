"""`oca imports`."""

import argparse
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from oca_assets.cli.common import positive
from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.outputs import Output
from oca_assets.core.progress import log
from oca_assets.core.settings import IMPORTS_FILE, Settings, load_settings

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
    handover = command(_handover, "set the zip aside for the repository, and remember its works")
    for sub in (init, check, run, handover, deposit):
        sub.add_argument(
            "--config", type=Path, metavar="FILE", help=f"default: OCA_IMPORTS, or ./{IMPORTS_FILE}"
        )
    for sub in (run, handover, deposit):
        sub.add_argument("--home", type=Path, metavar="DIR", help="default: ./oca-data")
    run.add_argument(
        "--from",
        dest="first",
        metavar="DATE",
        help="2026-03-01, 2026-03 or 2026; without it, nothing new is harvested",
    )
    run.add_argument("--to", dest="last", metavar="DATE", help="default: today")
    run.add_argument("--again", action="store_true", help="ask again, although replies are kept")
    handover.add_argument("zips", nargs="*", metavar="ZIP", help="default: all that wait")
    deposit.add_argument("--limit", type=positive, metavar="N", help="deposit at most N works")


def _settings(arguments: argparse.Namespace) -> Settings:
    settings = load_settings(imports=arguments.config, home=vars(arguments).get("home"))
    return settings.model_copy(update={"imports": settings.imports or IMPORTS_FILE})


def _init(arguments: argparse.Namespace) -> None:
    from oca_assets.imports.config import write_template

    path = _settings(arguments).imports or IMPORTS_FILE
    write_template(path)
    print(f"Wrote {path}. Fill it in, try it with `oca imports check`, and then:")
    print("oca imports run --from DATE --to DATE")


def _check(arguments: argparse.Namespace) -> None:
    from oca_assets.imports.config import load_config
    from oca_assets.imports.deposit.check import check

    settings = _settings(arguments)
    if problems := check(load_config(settings.imports or IMPORTS_FILE), settings, print):
        raise OcaError("\n  ".join(["a deposit would fail:", *problems]))
    print("\nNothing was written, and nothing was found that would stop a deposit.")


def _run(arguments: argparse.Namespace) -> None:
    from oca_assets.imports import months

    span = months.span(
        arguments.first, arguments.last, arguments.again, ("--from", "--to", "--again")
    )
    _prepare(_settings(arguments), span, arguments.again)


def _prepare(
    settings: Settings, span: tuple[str, str] | None, again: bool = False, is_demo: bool = False
) -> None:
    from oca_assets.api_imports import prepared

    with prepared(settings, span, again, is_demo) as (_, done):
        print(done.summary)
    if done.missing:
        raise OcaError(done.shortfall)


def _handover(arguments: argparse.Namespace) -> None:
    from oca_assets.defs.imports import prepare
    from oca_assets.imports.deposit.package import edited_sheet, hand_over
    from oca_assets.imports.workspace import open_workspace
    from oca_assets.schema.imports import IMPORT_TABLES, RECORD_GROUPS

    _require_a_run(settings := _settings(arguments))
    with open_workspace(settings) as space:
        if edited := edited_sheet(space.review):
            raise InputError(
                edited, "has been edited since the zip was made; `oca imports run` comes first"
            )
        zips = hand_over(space.ledger, space.review, arguments.zips)
    if not zips:
        raise OcaError("no zip waits to be handed over")
    for path, count in zips:
        print(f"{path}: its works ({count:,}) will not be offered again")
    unchanged = IMPORT_TABLES[: IMPORT_TABLES.index(RECORD_GROUPS) + 1]
    prepare(settings, None, leaving_out=[table.name for table in unchanged])


def _require_a_run(settings: Settings) -> None:
    from oca_assets.imports.workspace import FOLDER
    from oca_assets.schema.imports import PUBLICATIONS
    from oca_assets.storage.home import Home

    folder = settings.home / FOLDER
    if not (Home.exists(folder) and Home.open(folder).manifest().tables().of(PUBLICATIONS.name)):
        raise InputError(folder, "has nothing prepared; `oca imports run` comes first")


def _deposit(arguments: argparse.Namespace) -> None:
    _send(_settings(arguments), arguments.limit)


def _send(settings: Settings, limit: int | None = None, is_demo: bool = False) -> None:
    from oca_assets.defs.imports import prepare
    from oca_assets.imports import gaps, steps
    from oca_assets.imports.config import load_config
    from oca_assets.imports.review.follow import follow_workbook, unread_copies
    from oca_assets.imports.workspace import open_workspace
    from oca_assets.schema.imports import EXPORTED_RECORDS

    path = settings.imports or IMPORTS_FILE
    if not load_config(path).repository.url:
        raise InputError(path, "has no url under [repository], so there is nowhere to deposit")
    if not settings.dspace_user:
        raise OcaError("a deposit needs a login; set OCA_DSPACE_USER and OCA_DSPACE_PASSWORD")
    _require_a_run(settings)
    with open_workspace(settings, is_demo) as space:
        # Somebody may have deleted a row, or typed over a status, so as to hold that work back.
        if unclear := follow_workbook(space):
            advice = "`oca imports run` writes the list that will be"
            raise OcaError(f"{unclear[0]}. Nothing was deposited; {advice}")
        if copies := unread_copies(space.review):
            raise OcaError(f"{copies[0]}, or move that file away. Nothing was deposited")
    # The repository and the librarian's decisions may have changed. No new record is read.
    prepare(settings, None, is_demo=is_demo, leaving_out=[EXPORTED_RECORDS.name])
    with open_workspace(settings, is_demo) as space:
        for warning in (*gaps.warnings_of(space, ()), *gaps.missing(space)):
            log.warning(f"Warning: {warning}")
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
        _prepare(demo.settings, MONTHS, again=True, is_demo=True)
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
