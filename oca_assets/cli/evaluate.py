"""`oca evaluate`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from oca_assets.cli.common import add_figure, repaired_home
from oca_assets.core.settings import load_settings

if TYPE_CHECKING:
    from oca_assets.publishing.evaluation.evaluation import Evaluation

_MOST_ABSENT = 5


def add_evaluate_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--years",
        metavar="Y-Y",
        help="of publication, such as 2020-2023 (default: the last four that are not provisional)",
    )
    add_figure(parser)
    parser.add_argument("--all-journals", action="store_true", help="not only those in SciELO")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="a .csv, or an .xlsx to hand round"
    )


def evaluate(arguments: argparse.Namespace) -> None:
    from oca_assets.publishing.evaluation.evaluation import output_for

    output_for(arguments.out.expanduser())
    with repaired_home(load_settings(home=arguments.home).home) as home:
        found = home.evaluate(
            arguments.years, arguments.level, arguments.span, all_journals=arguments.all_journals
        )
        found.write(arguments.out)
        print(_summary(found, arguments.out))


def _summary(found: "Evaluation", out: Path) -> str:
    from oca_assets.core.text import short, years_text

    ((journals, ranked, too_few, unscored, retracted),) = found.rows.aggregate(
        """
        count_if(is_main_category = 1), count(rank) FILTER (is_main_category = 1),
        count(*) FILTER (is_main_category = 1 AND unranked_reason = 'too_few_publications'),
        count(*) FILTER (is_main_category = 1 AND unranked_reason = 'no_score'),
        count(*) FILTER (is_main_category = 1 AND retracted_count > 0)
        """
    ).fetchall()
    counts = {"ranked": ranked, "with too few articles": too_few, "without a baseline": unscored}
    counts["with retracted articles"] = retracted
    listed = "Journals" if found.lists_all else "SciELO journals"
    lines = [
        f"Wrote {out}: {years_text(found.years)}, by {found.level}, {found.span}",
        f"{listed}: {journals:,}" + "".join(f", {n:,} {what}" for what, n in counts.items() if n),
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
    return "\n".join(lines)
