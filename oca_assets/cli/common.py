"""What the three commands share."""

import argparse
import atexit
import gc
import io
import logging
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, get_args

from oca_assets import __version__
from oca_assets.core.errors import OcaError, machine_errors, require_utf8, without_credentials
from oca_assets.core.progress import log
from oca_assets.core.settings import ARTICLES_ALONE, LEVELS, Language, Settings, load_settings

if TYPE_CHECKING:
    from oca_assets.api import OpenHome


class Parser(argparse.ArgumentParser):
    """Its errors quote what was typed, so they must leave out any password in it."""

    _typed: Sequence[str] = ()

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        self._typed = sys.argv[1:] if args is None else args
        return super().parse_known_args(args, namespace)

    def error(self, message: str) -> NoReturn:
        # A password with a space in it arrives as several arguments.
        message = re.sub(
            r"(?s)^(unrecognized arguments: (?:-[\w-]+[ =])*).*@\S*", r"\1***", message
        )
        for typed in sorted(self._typed, key=len, reverse=True):
            value = typed.partition("=")[2] if typed.startswith("--") else typed
            for quoted in (value, repr(value)[1:-1]):
                message = message.replace(quoted, without_credentials(quoted))
        super().error(message)


def add_years(
    parser: argparse.ArgumentParser, first: str = "2018", last: str = "this year"
) -> None:
    parser.add_argument(
        "--start-year", type=int, metavar="Y", help=f"first year (default: {first})"
    )
    parser.add_argument("--end-year", type=int, metavar="Y", help=f"last year (default: {last})")


def add_levels(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--level", dest="levels", action="append", choices=LEVELS, help="may repeat (default: all)"
    )


def add_figure(parser: argparse.ArgumentParser, level: str = "field") -> None:
    parser.add_argument(
        "--level", choices=LEVELS, help=f"default: {level}, or else a level that the home has"
    )
    parser.add_argument("--span", default="all_time", help="all_time (default), window_2y, ...")


def add_edition(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--edition", metavar="NAME", help="a saved edition, or previous")


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", choices=get_args(Language), help="default: en")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("expected a number above 0")
    return int(text)


def setting_flags(arguments: argparse.Namespace) -> dict[str, Any]:
    """A flag sets the setting of its name."""
    return {name: value for name, value in vars(arguments).items() if name in Settings.model_fields}


def settings_from(arguments: argparse.Namespace) -> Settings:
    return load_settings(**setting_flags(arguments))


def drop_in_settings(arguments: argparse.Namespace) -> Settings:
    """Unless a variable says otherwise, they count what SciELO's oca-metrics counts."""
    settings = settings_from(arguments)
    old = {name: v for name, v in ARTICLES_ALONE.items() if name not in settings.model_fields_set}
    return settings.model_copy(update=old)


def repaired_home(path: Path, edition: str | None = None) -> "OpenHome":
    from oca_assets.api import open_home
    from oca_assets.storage.commits import repair

    repair(path.expanduser())
    return open_home(path, edition=edition)


def run_command(parser: argparse.ArgumentParser, argv: Sequence[str] | None) -> int:
    parser.add_argument("--version", action="version", version=f"oca-assets {__version__}")
    arguments = parser.parse_args(argv)
    # Dagster's imports make many lasting objects, and collecting among them costs a run a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a title may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    progress = logging.StreamHandler()
    log.addHandler(progress)
    log.setLevel(logging.INFO)
    try:
        with machine_errors():
            for typed in sys.argv[1:] if argv is None else argv:
                require_utf8(typed)
            arguments.command(arguments)
            sys.stdout.flush()
    except OcaError as error:
        print(f"{parser.prog}: error: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # as in `oca explain ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        log.removeHandler(progress)
    return 0
