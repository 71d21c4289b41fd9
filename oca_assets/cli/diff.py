"""`oca diff`."""

import argparse
from pathlib import Path

from oca_assets.cli.common import add_figure, positive, repaired_home


def add_diff_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD_HOME")
    parser.add_argument("new", type=Path, metavar="NEW_HOME")
    parser.add_argument("--year", type=int, metavar="Y", help="default: all that both have")
    add_figure(parser)
    parser.add_argument(
        "--top", type=positive, default=20, metavar="N", help="how many (default: 20)"
    )
    parser.add_argument("--out", type=Path, metavar="CSV", help="also write every journal's change")


def diff(arguments: argparse.Namespace) -> None:
    from oca_assets.cli.show_diff import diff_text

    with repaired_home(arguments.old) as old, repaired_home(arguments.new) as new:
        found = old.diff(new, arguments.year, arguments.level, arguments.span)
        if arguments.out:
            found.write_changes(arguments.out)
        print(diff_text(found, arguments.top))
