"""What the three commands share."""

import argparse
import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence

from oca_assets import __version__
from oca_assets.core.errors import OcaError, machine_errors
from oca_assets.core.progress import log
from oca_assets.core.settings import Settings, load_settings


def add_years(
    parser: argparse.ArgumentParser, first: str = "2018", last: str = "this year"
) -> None:
    parser.add_argument(
        "--start-year", type=int, metavar="Y", help=f"first year (default: {first})"
    )
    parser.add_argument("--end-year", type=int, metavar="Y", help=f"last year (default: {last})")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("expected a number above 0")
    return int(text)


def settings_from(arguments: argparse.Namespace) -> Settings:
    """A flag sets the setting of its name."""
    given = vars(arguments)
    return load_settings(
        **{name: given[name] for name in given.keys() & Settings.model_fields.keys()}
    )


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
            arguments.command(arguments)
            sys.stdout.flush()
    except OcaError as error:
        print(f"{parser.prog}: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `oca explain ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        log.removeHandler(progress)
    return 0
