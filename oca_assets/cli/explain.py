"""`oca explain`."""

import argparse
from pathlib import Path

from oca_assets.cli.common import add_edition, add_figure, add_language, repaired_home
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import load_settings

_MOST = 12  # of any list, without --all


def add_explain_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "subject",
        help="a journal's ISSN, S123 or title; a country's code or name; an institution's ROR id, "
        "I123 or name; or an article's DOI, PID or W123",
    )
    parser.add_argument(
        "--year",
        "--years",
        metavar="Y[-Y]",
        help="such as 2021 or 2020-2023 (default: the latest that is not provisional)",
    )
    add_figure(parser)
    parser.add_argument(
        "--kind", choices=("journal", "country", "institution"), help="where they share a name"
    )
    parser.add_argument("--all", action="store_true", help="list every work, cohort and link")
    parser.add_argument(
        "--quick",
        action="store_true",
        help="leave out who cites a journal, which is slow to find in a whole release",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="an .xlsx for the journal's editor, in place of the text",
    )
    add_language(parser)
    add_edition(parser)


def explain(arguments: argparse.Namespace) -> None:
    from oca_assets.analysis.explain_entity import EntityExplanation
    from oca_assets.analysis.explain_period import PeriodExplanation
    from oca_assets.cli.show_article import articles_text
    from oca_assets.cli.show_entity import entity_text
    from oca_assets.cli.show_journal import journal_text, period_text

    if arguments.out:
        _write(arguments)
        return
    if arguments.language:
        raise OcaError("only the workbook has a language; add --out FILE.xlsx")
    most = None if arguments.all else _MOST
    with repaired_home(load_settings(home=arguments.home).home, arguments.edition) as home:
        found = home.explain(
            arguments.subject,
            arguments.year,
            arguments.level,
            arguments.span,
            kind=arguments.kind,
            quick=arguments.quick,
        )
        if isinstance(found, list):
            if arguments.all:
                raise OcaError("an article is always shown whole; leave out --all")
            print(articles_text(found))
        elif isinstance(found, EntityExplanation):
            print(entity_text(found, most))
        elif isinstance(found, PeriodExplanation):
            print(period_text(found, most))
        else:
            print(journal_text(found, most))


def _write(arguments: argparse.Namespace) -> None:
    from oca_assets.analysis.explain_period import PeriodExplanation
    from oca_assets.analysis.explanation_workbook import output_for

    output_for(arguments.out.expanduser())
    if arguments.kind not in (None, "journal"):
        raise OcaError("--out writes a journal's workbook; leave it out for any other subject")
    with repaired_home(load_settings(home=arguments.home).home, arguments.edition) as home:
        found = home.explain(
            arguments.subject,
            None,
            arguments.level,
            arguments.span,
            years=arguments.year or home.default_year(arguments.level),
            kind="journal",
            quick=True,
        )
    assert isinstance(found, PeriodExplanation)
    found.write(arguments.out, arguments.language)
    print(f"Wrote {arguments.out}: {len(found.works):,} counted, {len(found.left_out):,} left out")
