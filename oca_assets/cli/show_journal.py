"""What `oca explain JOURNAL` prints."""

from collections import Counter
from collections.abc import Iterator

from oca_assets.analysis.explain_period import PeriodExplanation
from oca_assets.analysis.explanations import (
    Cohort,
    JournalExplanation,
    JournalScores,
    LeftOut,
    LinkedVersion,
    RecordJoin,
    Row,
    Score,
)
from oca_assets.cli.show_citations import citation_lines
from oca_assets.cli.text import checked, interval_text, number, table
from oca_assets.core.text import in_words, short, years_text
from oca_assets.publishing import words
from oca_assets.publishing.words import ENGLISH

_UNCOUNTED = {
    "paratext": "it is paratext",
    "expansion_pack": "it is in the expansion pack",
    "retracted": "it is retracted",
}
_UNRANKED = {
    "too_few_publications": "it has too few works",
    "no_score": "it has no MNCS",
    "baselines": "the other journals are not in the data",
}


def journal_text(journal: JournalExplanation, most: int | None) -> str:
    """No list is longer than `most`."""
    lines = [*_heading([journal]), *_work_lines(journal, journal, most)]
    cohorts = [] if journal.no_score == "no_citing_year" else journal.cohorts
    for cohort in cohorts[:most]:
        lines += _cohort_lines(cohort, journal.span)
    if most is not None and len(cohorts) > most:
        lines.append(f"\nand {len(cohorts) - most} more cohorts; --all lists them")
    if journal.no_score:
        lines.append("\n" + ENGLISH(f"explanation.{journal.no_score}"))
    if journal.scores:
        lines += _score_lines(
            journal.scores, f"its cohorts, by {journal.level}, {journal.span}", "published"
        )
    if journal.citations:
        lines += citation_lines(journal.citations, [journal.year], most)
    return "\n".join(lines)


def period_text(period: PeriodExplanation, most: int | None) -> str:
    """No list of works or cohorts is longer than `most`."""
    first, labels = period.years[0], period.category_labels
    cohorts = [
        (year.year, cohort)
        for year in period.years
        if year.year not in period.unscored_years
        for cohort in year.cohorts
    ]
    cohorts.sort(key=lambda each: -each[1].journal_works)
    lines = [
        *_heading(period.years),
        *_work_lines(period, first, most),
        "\nIts cohorts, those with most of its works first",
        table(
            ("year", first.level, "works", "citations", "cohort mean", "impact"),
            (_cohort_cells(*each, labels) for each in cohorts),
            most,
        ),
        "\nYear by year",
        table(("year", "works", "sum of scores", "MNCS"), map(_year_cells, period.years)),
    ]
    if period.unscored_years:
        fault = ENGLISH.text(words.unscored(period.unscored_years, first.span))
        lines.append(f"\nThese years are not taken together, as {fault}.")
    if period.scores:
        lines += _score_lines(
            period.scores, f"all these years, by {first.level}, {first.span}", "evaluated"
        )
    if period.ranks:
        lines += ["\nIts rank among all journals", *(_rank_line(r, labels) for r in period.ranks)]
    if period.citations:
        lines += citation_lines(period.citations, [year.year for year in period.years], most)
    return "\n".join(lines)


def _heading(years: list[JournalExplanation]) -> list[str]:
    first = years[0]
    retracted = sum(each.retracted_count or 0 for each in years)
    return [
        f"{short(first.title)} ({short(first.journal_id)}), "
        f"{years_text(each.year for each in years)}, by {first.level}, {first.span}",
        f"OpenAlex release {first.release_date or 'of unknown date'}, results {first.citation.id}",
        first.reference.sentence,
        *ENGLISH.provisional([each.year for each in years if each.is_provisional], first.span),
        *(
            [f"{ENGLISH.text(words.retracted(retracted, first.excludes_retracted))}."]
            if retracted
            else []
        ),
        *(
            f"No figures: {ENGLISH.text(words.partial(*each.partial, [each.year]))}."
            for each in years
            if each.partial
        ),
    ]


def _work_lines(
    of: JournalExplanation | PeriodExplanation, first: JournalExplanation, most: int | None
) -> Iterator[str]:
    yield f"\nWorks counted: {len(of.works):,}"
    yield table(
        ("work", "DOI", "year", first.level, "citations", "title"),
        ((w.work_id, w.doi, str(w.year), w.category_name, w.citations, w.title) for w in of.works),
        most,
    )
    yield "\nVersions merged"
    merges = ((merge.work_id, _what_merged(merge), merge.rule) for merge in of.merges)
    yield table(("row", "what", "rule"), merges, most)

    def left_out(items: list[LeftOut]) -> str:
        rows = ((item.id, _why_left_out(item, first.level), item.title) for item in items)
        return table(("article or work", "why", "title"), rows, most)

    def is_of_other_type(item: LeftOut) -> bool:
        is_uncounted_article = item.reason == "not_countable" and item.work_type is not None
        return item.reason == "type" or (
            is_uncounted_article and item.work_type not in first.counted_types
        )

    by_type = list(filter(is_of_other_type, of.left_out))
    yield f"\nLeft out for their type, which is not {in_words(first.counted_types, 'or')}"
    if not first.has_scan:
        yield "  " + ENGLISH("explanation.without_scan")
    if counts := Counter(item.work_type or "unknown" for item in by_type):
        yield "  " + ", ".join(f"{short(name)}: {n:,}" for name, n in counts.most_common())
    yield left_out(by_type)
    yield "\nLeft out for other reasons"
    yield left_out([item for item in of.left_out if not is_of_other_type(item)])


def _cohort_cells(year: int, cohort: Cohort, labels: dict[str, str]) -> tuple[object, ...]:
    found = cohort.comparison
    figures = (found.cohort_mean, checked(found.impact)) if found else (None, "no baseline")
    label = labels[cohort.category_openalex_id]
    return str(year), label, cohort.journal_works, cohort.journal_citations, *figures


def _year_cells(year: JournalExplanation) -> tuple[object, ...]:
    if year.scores:
        return str(year.year), len(year.works), year.scores.mncs.total, checked(year.scores.mncs)
    why = year.no_score and ENGLISH(f"explanation.{year.no_score}")
    return str(year.year), len(year.works), None, why


def _rank_line(row: Row, labels: dict[str, str]) -> str:
    share = f"{row['publications_in_category_pct']:.0f}% of its works"
    if row["rank"] is None:
        rank = f"not ranked, as {_UNRANKED[row['unranked_reason']]}"
    else:
        quartile = ENGLISH.quartile(row["quartile"], row["quartile_best"], row["quartile_worst"])
        rank = f"{row['rank']:,} of {row['ranked_journals_count']:,}: {quartile}"
        rank += "" if row["quartile"] else ", which needs 4 ranked journals"
    return f"  {short(labels[row['category_openalex_id']])} ({share}): {rank}"


def _what_merged(merge: RecordJoin | LinkedVersion) -> str:
    if isinstance(merge, RecordJoin):
        return f"records {merge.record} + {merge.other_record}"
    work = short(merge.version_id)
    return f"work {work} ({merge.language}), cited {merge.citations_total} in all"


def _why_left_out(item: LeftOut, level: str) -> str:
    if item.reason == "no_category":
        return f"it has no {level}"
    if item.reason == "type":
        return f"its type is {item.work_type or 'unknown'}"
    if item.reason in _UNCOUNTED:
        return _UNCOUNTED[item.reason]
    if item.reason == "elsewhere":
        return f"counts for {short(item.journal_id)} in {item.year}, as {short(item.work_id)}"
    label = f" ({short(item.work_id)}: {item.work_type})" if item.work_type else ""
    if item.is_retracted:
        label = f" ({short(item.work_id)}: it is retracted)"
    elif item.non_research_type:
        label = f" ({item.non_research_type} in SciELO)"
    return f"unmatched: {item.reason}{label}"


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
        f"  impact        {ratio} = {checked(found.impact)}",
        *(
            f"  {f'top {top.percent}%':<14}cited {top.threshold:,} or more: "
            f"100 × {top.works:,} / {works:,} = {checked(top.share_pct)}"
            for top in found.top_shares
        ),
        f"  {'comparable' if found.is_comparable else 'NOT comparable'}: "
        f"{works:,} work{'s' * (works != 1)}, {found.works_required:,} required",
    ]


def _score_lines(scores: JournalScores, across: str, source: str) -> list[str]:
    def division(score: Score) -> str:
        text = f"{number(float(score.total))} / {scores.works:,} works = {checked(score, source)}"
        return text + interval_text(score.lower, score.upper)

    comparable = "comparable" if scores.is_comparable else "NOT comparable: too few works"
    return [
        f"\nAcross {across} ({comparable})",
        "  A work's score is its citations over its cohort's mean. Its top weight shares out ties.",
        f"  MNCS          scores {division(scores.mncs)}",
        f"  PP(top 10%)   100 × weights {division(scores.pp_top_10pct)}",
    ]
