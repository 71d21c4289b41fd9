"""`oca evaluate`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from oca_assets.cli.common import add_edition, add_figure, add_language, repaired_home
from oca_assets.core.settings import load_settings

if TYPE_CHECKING:
    from oca_assets.publishing.evaluation.evaluation import Evaluation

_MOST_ABSENT, _MOST_LINES = 5, 20


def add_evaluate_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--years",
        metavar="Y-Y",
        help="of publication, such as 2020-2023 (default: the last four that are not provisional)",
    )
    add_figure(parser)
    parser.add_argument("--all-journals", action="store_true", help="not only those in SciELO")
    for name, metavar, meaning in (
        ("collection", "CODE", "only a SciELO collection, such as scl; may repeat"),
        ("country", "CC", "only a country's journals, such as BR; may repeat"),
    ):
        parser.add_argument(f"--{name}", action="append", default=[], metavar=metavar, help=meaning)
    parser.add_argument(
        "--list",
        type=Path,
        metavar="FILE",
        help="only the journals that it names by ISSN or id, ranked by any `category` column",
    )
    parser.add_argument(
        "--criteria",
        type=Path,
        metavar="FILE",
        help="minimums and maximums to mark for each journal",
    )
    add_language(parser)
    add_edition(parser)
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="a .csv, or an .xlsx to hand round"
    )


def evaluate(arguments: argparse.Namespace) -> None:
    from oca_assets.publishing.evaluation.evaluation import output_for

    output_for(arguments.out.expanduser(), arguments.language, (arguments.list, arguments.criteria))
    with repaired_home(load_settings(home=arguments.home).home, arguments.edition) as home:
        found = home.evaluate(
            arguments.years,
            arguments.level,
            arguments.span,
            arguments.all_journals,
            collection=arguments.collection,
            country=arguments.country,
            journal_list=arguments.list,
            criteria=arguments.criteria,
        )
        found.write(arguments.out, arguments.language)
        print(_summary(found, arguments.out))


def _summary(found: "Evaluation", out: Path) -> str:
    from oca_assets.core.text import short, years_text

    ((journals, ranked, too_few, unscored, retracted),) = found.rows.aggregate(
        """
        count(*) FILTER (is_main_category = 1), count(rank) FILTER (is_main_category = 1),
        count(*) FILTER (is_main_category = 1 AND unranked_reason = 'too_few_publications'),
        count(*) FILTER (is_main_category = 1 AND unranked_reason = 'no_score'),
        count(*) FILTER (is_main_category = 1 AND retracted_count > 0)
        """
    ).fetchall()
    counts = {"ranked": ranked, "with too few articles": too_few, "without a baseline": unscored}
    counts["with retracted articles"] = retracted
    listed = "Journals" if found.lists_all or found.choice.journal_list else "SciELO journals"
    lines = [
        f"Wrote {out}: {years_text(found.years)}, by {found.level}, {found.span}",
        f"{listed}: {journals:,}" + "".join(f", {n:,} {what}" for what, n in counts.items() if n),
        found.citation.line(),
        found.reference.sentence,
        *found.cautions,
        *(
            f"No figures for {short(journal.title or journal.issn or 'a journal without a name')}: "
            f"{journal.reason}."
            for journal in found.absent[:_MOST_ABSENT]
        ),
    ]
    if (more := len(found.absent) - _MOST_ABSENT) > 0:
        lines.append(f"Nor for {more:,} more. The workbook (.xlsx) lists them all.")
    # A CSV file has no place for them, so all are named here.
    shown = found.unmatched_lines[: None if out.suffix.lower() == ".csv" else _MOST_LINES]
    lines += [f"Line {line.number} ({short(line.text)}): {line.reason}." for line in shown]
    if more := len(found.unmatched_lines) - len(shown):
        lines.append(f"And {more:,} more lines. The workbook lists them all.")
    return "\n".join(lines)
