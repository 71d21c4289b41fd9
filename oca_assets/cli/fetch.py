"""`oca fetch`."""

import argparse
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from oca_assets.cli.common import add_years
from oca_assets.core.errors import InputError
from oca_assets.core.settings import LEVELS, Settings, load_settings

if TYPE_CHECKING:
    from oca_assets.sources.fetch.query import Query


def add_fetch_arguments(parser: argparse.ArgumentParser) -> None:
    subject = parser.add_mutually_exclusive_group(required=True)
    for flag, metavar, meaning in (
        ("--issn", "ISSN", "journals, for their indicators"),
        ("--ror", "ID", "institutions and their parts, for the observatory"),
        ("--country", "CC", "countries, by their two-letter codes, for the observatory"),
        ("--orcid", "ID", "authors, for `oca score`"),
        ("--dois", "FILE", "the works of a list of DOIs or work ids, for `oca score`"),
    ):
        subject.add_argument(flag, nargs="+", action="extend", metavar=metavar, help=meaning)
    add_years(parser)
    parser.add_argument(
        "--level",
        dest="levels",
        action="append",
        choices=LEVELS,
        help="of the baselines; may repeat (default: field; the observatory always has subfield)",
    )
    parser.add_argument(
        "--without", choices=("scielo",), help="do not ask ArticleMeta for the journals' records"
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="a new folder, or one to resume"
    )


def fetch(arguments: argparse.Namespace) -> None:
    from oca_assets.sources.fetch.fetch import fetch as fill
    from oca_assets.sources.fetch.query import Kind

    # Not `settings_from`: as a setting, `ror` is the registry's dump.
    given = vars(arguments)
    settings = load_settings(
        **{name: given[name] for name in ("start_year", "end_year", "levels", "without")}
    )
    kind: Kind = next(kind for kind in get_args(Kind) if given[kind])
    out = arguments.out.expanduser()
    ids = _listed(given[kind], settings) if kind == "dois" else given[kind]
    record = fill(kind, ids, out, settings)
    first, last = record.years or (record.query.start_year, record.query.end_year)
    lines = [
        ("Fetched", "; ".join(record.plan.names)),
        ("Years", f"{first} to {last}"),
        ("Saved", ", ".join(f"{count:,} {name}" for name, count in record.counts.items())),
        *(("Note", notice) for notice in [*record.plan.notices, *record.warnings]),
    ]
    print("\n".join(["", "Done.", *(f"  {name:<16}{text}" for name, text in lines)]))
    run = _next_command(out, record.query)
    print(f"\nNext:\n  {shlex.join(run)}")
    if kind in ("dois", "orcid"):
        named = given[kind] if kind == "dois" else ["--orcid", *ids]
        home = run[run.index("--home") :] if "--home" in run else []
        print(f"  {shlex.join(['oca', 'score', *named, *home, '--out', 'scores.xlsx'])}")


def _listed(files: list[str], settings: Settings) -> list[str]:
    from oca_assets.analysis.score.lists import keys_of, read_sets
    from oca_assets.core.database import scratch_database

    with scratch_database(settings) as (db, _):
        keys = keys_of(db, read_sets([Path(file) for file in files]))
        ids = keys.filter("kind <> 'pid'").select("if(kind = 'doi', key, 'W' || key)").fetchall()
    if not ids:
        raise InputError(", ".join(files), "has only PIDs, which OpenAlex does not know")
    return [each for (each,) in ids]


def _next_command(out: Path, query: "Query") -> list[str]:
    from oca_assets.storage.home import Home

    words, settings = ["oca", "run", "--openalex", str(out)], load_settings()
    # A variable would go before what the folder holds.
    if settings.model_fields_set & {"start_year", "end_year", "levels"}:
        words += ["--start-year", str(query.start_year), "--end-year", str(query.end_year)]
        words += [word for level in query.levels for word in ("--level", level)]
    if Home.exists(settings.home):  # its results must not be replaced by those of other works
        words += ["--home", str(out / "results")]
    return words
