"""What `oca diff` prints."""

from collections.abc import Iterator

from oca_assets.analysis.diff import LARGEST_RISE_FIRST, Diff
from oca_assets.cli.text import table
from oca_assets.core.database import Relation
from oca_assets.core.text import short

_COLUMNS = {
    "journal": "journal_id",
    "title": "left(journal_title, 40)",
    "year": "publication_year::VARCHAR",
    "old": "old_mncs",
    "new": "new_mncs",
    "change": "change",
    "works": "from_works",
    "citations": "from_citations",
    "baseline": "from_baseline",
    "gained, lost": "format('+{} -{}', works_gained, works_lost)",
}


def diff_text(diff: Diff, top: int) -> str:
    largest = diff.largest_moves.limit(top).select(", ".join(_COLUMNS.values()))
    lines = [
        f"Release {diff.old_release} to {diff.new_release}. "
        f"The homes differ in: {', '.join(diff.differences) or 'nothing'}.",
        *(
            f"The {name} home's reference set is {against.kind}. {against.sentence}"
            for name, against in (("old", diff.old_reference), ("new", diff.new_reference))
        ),
        f"Of {diff.journal_years:,} journal-years, {diff.moved:,} moved, {diff.added:,} are new "
        f"and {diff.gone:,} are gone.",
        f"\nThe largest moves in MNCS ({diff.level}, {diff.span}), among those with "
        f"{diff.min_publications} works in both",
        "change = works (gained or lost) + citations (of the works in both) + baseline (their "
        "cohorts)",
        table(list(_COLUMNS), largest.fetchall()),
    ]
    if diff.leader_moves is not None:
        lines += _leader_lines(diff.leader_moves, top)
    return "\n".join(lines)


def _leader_lines(moves: Relation, top: int) -> Iterator[str]:
    for heading, sign in (("rose", ">"), ("fell", "<")):
        rows = (
            moves.filter(f"rise {sign} 0")
            .order(LARGEST_RISE_FIRST)
            .select("topic, publication_year::VARCHAR, entity_type, name, old_rank, new_rank")
        )
        yield f"\nTopic leaders who {heading}, in rank by top-10% weight (subfield, all_time)"
        yield table(
            ("topic", "year", "kind", "name", "rank"),
            (
                (*leader, f"{short(was) or 'unranked'} to {short(now) or 'unranked'}")
                for *leader, was, now in rows.limit(top).fetchall()
            ),
        )
