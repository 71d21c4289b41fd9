"""`oca-metrics`."""

import argparse
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from oca_assets.cli.common import Parser, add_years, drop_in_settings, run_command
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import LEVELS


def main(argv: Sequence[str] | None = None) -> int:
    parser = Parser(prog="oca-metrics", description="Journal indicators as CSV.")
    parser.set_defaults(command=_compute)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--parquet", metavar="F", help="merged rows: a file, glob or URL")
    source.add_argument("--index", metavar="URL", help="or a search index of them: SERVER/INDEX")
    parser.add_argument("--global-xlsx", dest="journals", metavar="F", help="the journal workbook")
    parser.add_argument("--year", type=int, metavar="Y", help="one year (default: this year)")
    add_years(parser)
    parser.add_argument("--level", choices=LEVELS, default="field")
    parser.add_argument("--category-id", metavar="NAME", help="only this category")
    parser.add_argument("--windows", type=int, nargs="+", metavar="W", help="default: 2 3 5")
    parser.add_argument(
        "--output-file",
        type=Path,
        metavar="F",
        help="default: indicators_<level>_<first>-<last>.csv",
    )
    parser.add_argument("--shorten-ids", action="store_true", help="S123 in place of its URL")
    parser.add_argument("--header-style", choices=("underscores", "spaces"), default="underscores")
    return run_command(parser, argv)


def _compute(arguments: argparse.Namespace) -> None:
    from oca_assets.drop_in.indicators import CsvOptions, write_indicators

    if arguments.start_year is None and arguments.end_year is None:
        arguments.start_year = arguments.end_year = arguments.year or date.today().year
    elif arguments.year:
        raise OcaError("give --year, or --start-year and --end-year, but not both")
    settings, level = drop_in_settings(arguments), arguments.level
    out = arguments.output_file or Path(
        f"indicators_{level}_{settings.start_year}-{settings.end_year}.csv"
    )
    options = CsvOptions(
        arguments.category_id, arguments.shorten_ids, arguments.header_style == "spaces"
    )
    source = arguments.parquet or arguments.index
    write_indicators(settings, source, bool(arguments.index), level, out, options)
