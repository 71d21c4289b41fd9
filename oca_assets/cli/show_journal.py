"""What `oca explain JOURNAL` prints."""

from oca_assets.analysis.explanations import (
    Cohort,
    Figure,
    JournalExplanation,
    JournalScores,
    LeftOut,
    LinkedVersion,
    RecordJoin,
    Score,
)
from oca_assets.cli.text import number, table
from oca_assets.core.text import short

_NO_SCORE = {
    "no_citing_year": "No year of this window is in the data, so there are no scores.",
    "no_baseline": "Not all its works have a baseline, so the journal has no scores.",
}


def journal_text(journal: JournalExplanation, most: int | None) -> str:
    """No list is longer than `most`."""
    level = journal.level
    lines = [
        f"{short(journal.title)} ({short(journal.journal_id)}), {journal.year}, by {level}, "
        f"{journal.span}",
        f"OpenAlex release {journal.release_date or 'of unknown date'}",
        journal.reference.sentence,
    ]
    if journal.is_provisional:
        lines.append("This window is not complete, so its figures are provisional.")
    lines += [
        f"\nWorks counted: {len(journal.works):,}",
        table(
            ("work", "DOI", level, "citations"),
            (
                (work.work_id, work.doi, work.category_name, work.citations)
                for work in journal.works
            ),
            most,
        ),
        "\nVersions merged",
        table(
            ("row", "what", "rule"),
            ((merge.work_id, _what_merged(merge), merge.rule) for merge in journal.merges),
            most,
        ),
        f"\nLeft out (and any work whose type is not {' or '.join(journal.counted_types)})",
        table(
            ("article or work", "why", "title"),
            ((item.id, _why_left_out(item, level), item.title) for item in journal.left_out),
            most,
        ),
    ]
    for cohort in journal.cohorts[:most]:
        lines += _cohort_lines(cohort, journal.span)
    if most is not None and len(journal.cohorts) > most:
        lines.append(f"\nand {len(journal.cohorts) - most} more cohorts; --all lists them")
    if journal.no_score:
        lines.append(f"\n{_NO_SCORE[journal.no_score]}")
    if journal.scores:
        lines += _score_lines(journal.scores)
    return "\n".join(lines)


def _what_merged(merge: RecordJoin | LinkedVersion) -> str:
    if isinstance(merge, RecordJoin):
        return f"records {merge.record} + {merge.other_record}"
    work = short(merge.version_id)
    return f"work {work} ({merge.language}), cited {merge.citations_total} in all"


def _why_left_out(item: LeftOut, level: str) -> str:
    if item.reason == "no_category":
        return f"it has no {level}"
    if item.reason == "elsewhere":
        return f"counts for {short(item.journal_id)} in {item.year}, as {short(item.work_id)}"
    label = f" ({item.non_research_type} in SciELO)" if item.non_research_type else ""
    return f"unmatched: {item.reason}{label}"


def _result(figure: Figure) -> str:
    verdict = "as published" if figure.agrees else f"BUT {figure.published} IS PUBLISHED"
    return f"{number(float(figure.value))} ({verdict})"


def _cohort_lines(cohort: Cohort, span: str) -> list[str]:
    heading = f"\nCohort {short(cohort.category_name)} ({short(cohort.category_openalex_id)})"
    found, works = cohort.comparison, cohort.journal_works
    if found is None:
        return [heading, f"  The baselines file has no {span} figures for it."]
    mean, baseline = number(found.journal_mean), number(found.cohort_mean)
    ratio = f"{mean} / {baseline}" if found.cohort_mean else "uncited cohort"
    return [
        heading,
        f"  cohort mean   {found.cohort_citations:,} citations / {found.cohort_works:,} works = "
        f"{baseline}",
        f"  journal mean  {cohort.journal_citations:,} citations / {works:,} works = {mean}",
        f"  impact        {ratio} = {_result(found.impact)}",
        *(
            f"  {f'top {top.percent}%':<14}cited {top.threshold:,} or more: "
            f"100 × {top.works:,} / {works:,} = {_result(top.share_pct)}"
            for top in found.top_shares
        ),
        f"  {'comparable' if found.is_comparable else 'NOT comparable'}: {works:,} works, "
        f"{found.works_required:,} required",
    ]


def _score_lines(scores: JournalScores) -> list[str]:
    def division(score: Score) -> str:
        return (
            f"{number(float(score.total))} / {scores.works:,} works = {_result(score)}; "
            f"95% interval {number(score.lower)} to {number(score.upper)}"
        )

    comparable = "comparable" if scores.is_comparable else "NOT comparable: too few works"
    return [
        f"\nAcross its cohorts ({comparable})",
        "  A work's score is its citations over its cohort's mean. Its top weight shares out ties.",
        f"  MNCS          scores {division(scores.mncs)}",
        f"  PP(top 10%)   100 × weights {division(scores.pp_top_10pct)}",
    ]
