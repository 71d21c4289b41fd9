"""`oca score`."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oca_assets.cli.common import add_edition, add_figure, repaired_home
from oca_assets.core.settings import load_settings

if TYPE_CHECKING:
    from oca_assets.analysis.score.scores import Scores

_ENTITIES = (
    ("ror", "ID", "institutions, by ROR id, I123 or name"),
    ("orcid", "ID", "authors"),
    ("country", "CC", "countries, by code or name"),
    ("funder", "ID", "funders, by ROR id, F123, funder DOI or name"),
)
_MOST_SETS = 40


def add_score_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="DOIs, work ids or PIDs: as text, as a table with an optional `group` column, or as "
        "an export of Web of Science, Scopus or a reference manager",
    )
    for name, metavar, meaning in _ENTITIES:
        parser.add_argument(
            f"--{name}", nargs="+", action="extend", default=[], metavar=metavar, help=meaning
        )
    parser.add_argument("--years", metavar="Y[-Y]", help="of publication (default: all the home's)")
    add_figure(parser, "subfield")
    parser.add_argument(
        "--without-self-citations",
        action="store_true",
        help="leave out author self-citations; needs a run with --citations and --observatory",
    )
    add_edition(parser)
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="a .csv of the works, or an .xlsx"
    )


def score(arguments: argparse.Namespace) -> None:
    from oca_assets.analysis.score.workbook import output_for
    from oca_assets.sources.work_ids import ids_in

    files = [Path(text).expanduser() for text in arguments.files]
    # An id may be typed in a file's place.
    works = [
        t if ids_in(t) and not f.exists() else f
        for t, f in zip(arguments.files, files, strict=True)
    ]
    output_for(arguments.out.expanduser(), files)
    with repaired_home(load_settings(home=arguments.home).home, arguments.edition) as home:
        options = ("years", "level", "span", "without_self_citations", *(e[0] for e in _ENTITIES))
        found = home.score(works, **{name: getattr(arguments, name) for name in options})
        found.write(arguments.out)
        print("\n".join(_summary(found, arguments.out)))


def _summary(found: "Scores", out: Path) -> Iterator[str]:
    from oca_assets.analysis.score.workbook import why_unscored
    from oca_assets.cli.text import table
    from oca_assets.core.database import records
    from oca_assets.core.text import short

    sets = records(found.sets)
    countings = {
        "": "Each work in full",
        "fractional_": "Each work by the set's part of its authors",
    }
    yield f"Wrote {out}: {found.title}"
    for prefix, heading in countings.items():
        rows = [
            (
                row["group"] + " †" * (not row["is_comparable"]),
                row["fractional_count"] if prefix else row["works_count"],
                row["scored_count"],
                _figure(row, f"{prefix}mncs", 2),
                _figure(row, f"{prefix}pp_top_10pct", 1),
            )
            for row in sets
            if not prefix or row["fractional_count"] is not None
        ]
        if rows:
            yield f"\n{heading}, with 95% intervals"
            header = ("set", "count" if prefix else "works", "scored", "MNCS", "top 10% (%)")
            yield table(header, rows, _MOST_SETS, advice="the workbook (.xlsx) has them all")
    if not all(row["is_comparable"] for row in sets):
        yield f"† Fewer than {found.min_publications} scored works, which is too few to compare."
    unscored = records(found.unscored)
    for each in sets[:_MOST_SETS]:
        if own := [row for row in unscored if row["group"] == each["group"]]:
            left = each["works_count"] - each["scored_count"]
            share = f"{left:,} of {each['works_count']:,} ({left / each['works_count']:.0%})"
            yield f"\n{short(each['group'])}: {share} could not be scored"
            for row in own:
                yield f"  {row['lines_count']:>7,}  {why_unscored(row['outcome'], row['reason'])}"
    yield ""
    yield from (*found.notes, found.citation.line())


def _figure(row: dict[str, Any], name: str, digits: int) -> str:
    from oca_assets.indicators.scoring import has_width

    value, lower, upper = (row[name + side] for side in ("", "_lower", "_upper"))
    interval = f" ({lower:.{digits}f} to {upper:.{digits}f})" if has_width(lower, upper) else ""
    return "" if value is None else f"{value:.{digits}f}{interval}"
