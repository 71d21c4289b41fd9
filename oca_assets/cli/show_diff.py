"""What `oca diff` prints."""

from collections.abc import Iterator, Sequence

from oca_assets.analysis.diff.compare import LARGEST_RISE_FIRST, Diff
from oca_assets.analysis.diff.subject import Move, Standing
from oca_assets.analysis.explanations import Row
from oca_assets.cli.text import number, table
from oca_assets.core.database import Relation, records
from oca_assets.core.text import short, years_text
from oca_assets.publishing.words import ENGLISH

_YEAR = "publication_year || if(is_provisional = 1, '*', '')"
_MOVES = {
    "journal": "journal_id",
    "title": "left(journal_title, 40)",
    "year": _YEAR,
    "old": "old_mncs",
    "new": "new_mncs",
    "change": "change",
    "works": "from_works",
    "citations": "from_relative_citations",
    "baseline": "from_relative_baseline",
    "gained, lost": "format('+{} -{}', works_gained, works_lost)",
}
_UNRANKED = {
    None: "absent",
    "no_score": "no score",
    "too_few_publications": "too few works",
    "no_category": "no category",
    "baselines": "rivals unknown",
}


def diff_text(diff: Diff, top: int) -> str:
    body = _move_lines(diff, diff.move, top) if diff.move else _overview_lines(diff, top)
    return "\n".join([*_heading_lines(diff), *body])


def _heading_lines(diff: Diff) -> Iterator[str]:
    if changes := diff.method_changes:
        yield f"The method changed, so a move need not be anyone's doing: {'; '.join(changes)}."
    yield (
        f"Release {diff.old_release} to {diff.new_release} (results {diff.old_id} to "
        f"{diff.new_id}). They differ in: {', '.join(diff.differences) or 'nothing'}."
    )
    for name, against in (("old", diff.old_reference), ("new", diff.new_reference)):
        yield f"The {name} reference set is {against.kind}. {against.sentence}"


def _period_lines(diff: Diff, title: str) -> Iterator[str]:
    old, new = (years_text(side.years) for side in (diff.old, diff.new))
    period = new if old == new else f"from {old} in the old results to {new} in the new"
    yield f"\n{title}, {period} ({diff.level}, {diff.span})"
    for name, side in (("old", diff.old), ("new", diff.new)):
        for sentence in ENGLISH.provisional(side.provisional_years, diff.span):
            yield f"In the {name} results: {sentence}"
    if diff.unscored_years:
        yield f"Nobody is ranked: {years_text(diff.unscored_years)} has no window in the data."


def _overview_lines(diff: Diff, top: int) -> Iterator[str]:
    whose = "all journals" if diff.lists_all_journals else "SciELO's journals"
    yield from _period_lines(diff, f"Changes of quartile among {whose}")
    changes = records(diff.quartile_changes)
    steps = [
        row["new_quartile"] - row["old_quartile"]
        for row in changes
        if row["new_quartile"] and row["old_quartile"]
    ]
    if "baselines" in (diff.old_reference.kind, diff.new_reference.kind):
        yield "They cannot be compared: results scored against a baselines file have none."
    else:
        yield (
            f"Counting a journal in each of its categories, {sum(s > 0 for s in steps):,} fell, "
            f"{sum(s < 0 for s in steps):,} rose, and {len(changes) - len(steps):,} have a "
            "quartile in only one of the two. `--journal` says why."
        )
        yield _listed(
            ("quartile", "journal", "title", "category", "rank", "old", "new"),
            [
                (
                    *(_both(row, "quartile"), row["journal_id"], short(row["journal_title"])[:40]),
                    *(row["category_id"], _both(row, "rank"), row["old_mncs"], row["new_mncs"]),
                )
                for row in changes
            ],
            top,
        )
    if diff.years:
        yield from _year_lines(diff, top)
    if diff.leader_moves is not None:
        yield from _leader_lines(diff.leader_moves, top)


def _year_lines(diff: Diff, top: int) -> Iterator[str]:
    yield (
        f"\nOf {diff.journal_years:,} journal-years, {diff.moved:,} moved, {diff.added:,} are new "
        f"and {diff.gone:,} are gone."
    )
    yield (
        f"The largest moves in a year's MNCS, among those with {diff.min_publications} works in "
        "both. Provisional years (*) come last."
    )
    yield (
        "change = works (gained or lost) + citations (their gain against the cohorts') + baseline "
        "(who is in the cohorts)"
    )
    largest = diff.largest_moves.limit(top).select(", ".join(_MOVES.values()))
    yield table(list(_MOVES), largest.fetchall())


def _leader_lines(moves: Relation, top: int) -> Iterator[str]:
    for heading, sign in (("rose", ">"), ("fell", "<")):
        rows = (
            moves.filter(f"rise {sign} 0")
            .order(LARGEST_RISE_FIRST)
            .select(f"topic, {_YEAR}, entity_type, name, old_rank, new_rank")
        )
        yield f"\nTopic leaders who {heading}, in rank by top-10% weight (subfield, all_time)"
        yield table(
            ("topic", "year", "kind", "name", "rank"),
            (
                (*leader, f"{short(was) or 'unranked'} to {short(now) or 'unranked'}")
                for *leader, was, now in rows.limit(top).fetchall()
            ),
        )


def _move_lines(diff: Diff, move: Move, top: int) -> Iterator[str]:
    subject = move.subject
    formerly = f", formerly {short(move.old_id)}" if move.old_id != subject.id else ""
    yield from _period_lines(diff, f"{short(subject.name)} ({short(subject.id)}{formerly})")
    yield table(
        ("quartile", "among", "rank"),
        (
            (_both(each.row, "quartile"), each.row["category_id"], _both(each.row, "rank"))
            for each in move.standings
        ),
    )
    old, new = ("none" if v is None else number(v) for v in (move.old_mncs, move.new_mncs))
    yield (
        f"\nIts {'MNCS' if subject.kind == 'journal' else 'fractional MNCS'} went from {old}, on "
        f"{move.old_count:,} works, to {new}, on {move.new_count:,}."
    )
    if move.parts:
        causes = _causes(diff, move)
        yield table(
            ("part", "change", "cause"),
            [
                *((name, _signed(value), causes[name]) for name, value in move.parts.items()),
                ("in all", _signed(sum(move.parts.values())), ""),
            ],
        )
    for standing in move.standings:
        yield from _rival_lines(standing, top)
    for heading, why, works in (("gained", "it was", move.gained), ("lost", "it is", move.lost)):
        rows = works.select("work_id, publication_year::TEXT, citations, score, why").fetchall()
        yield f"\nWorks {heading}, in the years that both periods have"
        yield _listed(("work", "year", "citations", "score", why), rows, top)


def _causes(diff: Diff, move: Move) -> dict[str, str]:
    common = move.common or {}
    citations = "no work is in both"
    if common.get("expected_citations") is not None:
        citations = (
            f"its works in both went from {common['old_citations']:,} to "
            f"{common['new_citations']:,}; at their cohorts' pace, to "
            f"{common['expected_citations']:,.1f}"
        )
    old, new = set(diff.old.years), set(diff.new.years)
    moved = (("left", old - new), ("came in", new - old))
    return {
        "works": f"{common.get('works_gained', 0):,} gained, {common.get('works_lost', 0):,} lost",
        "citations": citations,
        "baselines": "other works entered or left its cohorts, or its own changed category",
        "period": "; ".join(f"{years_text(y)} {what}" for what, y in moved if y) or "the same",
    }


def _rival_lines(standing: Standing, top: int) -> Iterator[str]:
    for heading, rivals in (
        ("Rivals that passed it", standing.passed_by),
        ("Rivals that were above it and no longer are", standing.passed),
    ):
        if rows := records(rivals):
            yield f"\n{heading}, among {short(standing.row['category_id'])}"
            yield _listed(
                ("rival", "name", "rank", "old", "new"),
                [
                    (
                        r["journal_id"],
                        r["journal_title"],
                        _both(r, "rank"),
                        r["old_mncs"],
                        r["new_mncs"],
                    )
                    for r in rows
                ],
                top,
            )


def _both(row: Row, name: str) -> str:
    """Such as "Q1 to Q2", or "3 of 40 to 12 of 41"."""

    def one(side: str) -> str:
        value, count = row[f"{side}_{name}"], row[f"{side}_ranked_journals_count"]
        if name == "quartile":
            return f"Q{value}" if value else "none"
        return f"{value:,} of {count:,}" if value else _UNRANKED[row[f"{side}_unranked_reason"]]

    return f"{one('old')} to {one('new')}"


def _signed(value: float) -> str:
    return f"{round(value, 4) + 0.0:+.4f}"


def _listed(header: Sequence[str], rows: Sequence[Sequence[object]], top: int) -> str:
    return table(header, rows, top, advice="--top N lists more")
