"""`oca diff`."""

import argparse
from pathlib import Path

from oca_assets.cli.common import add_figure, positive, repaired_home
from oca_assets.core.settings import load_settings


def add_diff_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "old", nargs="?", metavar="OLD", help="an edition or a home (default: previous)"
    )
    parser.add_argument(
        "new", nargs="?", metavar="NEW", help="another (default: the present results)"
    )
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument("--journal", metavar="ISSN", help="why it moved; also its id or title")
    subject.add_argument("--country", metavar="CC", help="the same for a country")
    subject.add_argument("--institution", metavar="ROR", help="the same for an institution")
    subject.add_argument(
        "--all-journals", action="store_true", help="list quartiles outside SciELO too"
    )
    parser.add_argument(
        "--years", "--year", metavar="Y[-Y]", help="the period (default: as in `oca evaluate`)"
    )
    parser.add_argument("--old-years", metavar="Y[-Y]", help="that of OLD, if it is another")
    add_figure(parser)
    parser.add_argument(
        "--top", type=positive, default=20, metavar="N", help="of each list (default: 20)"
    )
    parser.add_argument("--out", type=Path, metavar="CSV", help="also write every journal's change")


def diff(arguments: argparse.Namespace) -> None:
    from oca_assets.cli.show_diff import diff_text
    from oca_assets.storage.manifest import PRESENT, PREVIOUS

    sides = (arguments.old or PREVIOUS, arguments.new or PRESENT)
    before, after = (_locate(name, arguments.home) for name in sides)
    with repaired_home(*before) as old, repaired_home(*after) as new:
        asked = ("years", "old_years", "all_journals", "journal", "country", "institution")
        options = {name: getattr(arguments, name) for name in ("level", "span", *asked)}
        found = old.diff(new, **options)
        text = diff_text(found, arguments.top)
        if arguments.out:
            found.write_changes(arguments.out)
        print(text)


def _locate(name: str, given_home: Path | None) -> tuple[Path, str | None]:
    """A home and its edition. A name that could be either is an edition only with --home."""
    from oca_assets.storage.home import Home
    from oca_assets.storage.manifest import PRESENT, PREVIOUS

    home, folder = load_settings(home=given_home).home, Path(name).expanduser()
    if not Home.exists(folder):
        is_edition = name in (PRESENT, PREVIOUS) or (Home.exists(home) and name == folder.name)
    else:
        is_edition = bool(given_home and Home.open(home).manifest().edition(name))
    return (home, name) if is_edition else (folder, None)
