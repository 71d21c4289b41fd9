"""`oca-prep`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from oca_assets.cli.common import Parser, add_years, drop_in_settings, positive, run_command
from oca_assets.core.settings import STRATEGIES


def main(argv: Sequence[str] | None = None) -> int:
    parser = Parser(prog="oca-prep", description="Prepare the input of oca-metrics.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    extract = commands.add_parser("extract-oa", help="the OpenAlex snapshot to Parquet")
    extract.set_defaults(command=_extract)
    extract.add_argument("--base-dir", required=True, metavar="D", help="the snapshot")
    extract.add_argument("--output-dir", required=True, type=Path, metavar="D")
    extract.add_argument(
        "--batch-size", type=positive, metavar="N", help="most rows in a row group"
    )

    prepare = commands.add_parser("prepare-scielo", help="an ArticleMeta dump to merged articles")
    prepare.set_defaults(command=_prepare)
    prepare.add_argument(
        "--input", required=True, metavar="F", help="the dump, or a mongodb:// URI"
    )
    prepare.add_argument(
        "--format", choices=("jsonl", "bson"), help="not needed: the content tells"
    )
    prepare.add_argument("--output-jsonl", required=True, type=Path, metavar="F")
    prepare.add_argument("--strategies", nargs="+", choices=STRATEGIES, help="default: all")
    prepare.add_argument("--audit-log", type=Path, metavar="F", help="where to list every join")

    integrate = commands.add_parser("integrate", help="link the two and merge language versions")
    integrate.set_defaults(command=_integrate)
    integrate.add_argument("--scielo-jsonl", required=True, type=Path, metavar="F")
    integrate.add_argument("--oa-parquet-dir", required=True, type=Path, metavar="D")
    integrate.add_argument("--output-parquet", required=True, type=Path, metavar="F")

    for command in (extract, prepare, integrate):
        add_years(command)
    return run_command(parser, argv)


def _extract(arguments: argparse.Namespace) -> None:
    from oca_assets.drop_in.extract import extract_works

    extract_works(
        drop_in_settings(arguments), arguments.base_dir, arguments.output_dir, arguments.batch_size
    )


def _prepare(arguments: argparse.Namespace) -> None:
    from oca_assets.drop_in.prepare import prepare_articles

    prepare_articles(
        drop_in_settings(arguments), arguments.input, arguments.output_jsonl, arguments.audit_log
    )


def _integrate(arguments: argparse.Namespace) -> None:
    from oca_assets.drop_in.integrate import integrate

    integrate(
        drop_in_settings(arguments),
        arguments.scielo_jsonl,
        arguments.oa_parquet_dir,
        arguments.output_parquet,
    )
