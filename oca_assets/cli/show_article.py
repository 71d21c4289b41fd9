"""What `oca explain DOI` prints."""

from collections.abc import Iterator

from oca_assets.analysis.explanations import ArticleExplanation, CountedRow, Row
from oca_assets.cli.text import number, table
from oca_assets.core.text import short

_REASONS = {
    "no_doi": "it has no DOI, and no work was linked by its title",
    "not_in_openalex": "no live OpenAlex work has one of its DOIs, and its title links none",
    "doi_taken": "its works went to another article",
    "not_countable": "none of its works is of a kind that counts",
    "no_journal": "no OpenAlex journal was found for it",
}
_JOIN_RULES = {
    "doi": "a DOI and a title in common",
    "pid": "one journal, and either one PID, year and title, or one is the other's earlier PID",
    "title": "one journal, year and title",
    "correction": "an entry in the corrections file",
}
_JOURNAL_RULES = {
    "issn": "it has the SciELO record's ISSN",
    "openalex": "OpenAlex names it, and no journal has the SciELO record's ISSN",
    "correction": "a correction sets it",
}
_NO_SCORE = {
    "no_category": "It has no {level}, so it is in no cohort at that level.",
    "no_baseline": "The baselines file has no {span} figures for its cohort.",
    "no_citing_year": "No year of this window is in the data, so it has no score.",
}


def articles_text(articles: list[ArticleExplanation]) -> str:
    return "\n\n".join("\n".join(_lines(article)) for article in articles)


def _lines(article: ArticleExplanation) -> Iterator[str]:
    if work := article.uncounted_work:
        yield (
            f"{short(article.id)} is a live work, but in no row. A row needs a counted type, a "
            "journal, a year that was built, and a work that is not paratext, in the expansion "
            "pack or, by default, retracted."
        )
        yield table(list(work), [list(map(short, work.values()))])
        return
    if article.link:
        yield from _article_lines(article.link)
    else:
        yield f"{short(article.id)} belongs to no SciELO article."
    if article.row:
        yield from _row_lines(article.row, article.year)
    elif not (article.link and article.link["reason"]):
        yield f"Its row belongs to {article.year}, which is not among these years."


def _article_lines(article: Row) -> list[str]:
    lines = [
        f"{short(article['article_id'])}: {short(article['title'])}",
        f"In SciELO: {short(article['scielo_journal_title'])}, {article['scielo_year']}",
        "Records: " + short([":".join(filter(None, r.values())) for r in article["records"]]),
        *(
            short(f"  {j['record']} + {j['other_record']}, joined by {j['strategy']}")
            + f" ({_JOIN_RULES[j['strategy']]})"
            for j in article["joins"]
        ),
        f"DOIs: {short(article['dois']) or 'none'}",
        "\nLinked works, lead first",
        table(
            ("work", "year", "language", "journal", "countable", "linked by", "citations"),
            (
                (
                    *(w["work_id"], str(w["publication_year"]), w["language"], w["journal_id"]),
                    *("yes" if w["is_countable"] else "no", w["linked_by"], w["citations_total"]),
                )
                for w in article["works"]
            ),
        ),
    ]
    for lost in article["lost_works"]:
        fate = (
            f"went to {short(lost['taken_by'])}"
            if lost["taken_by"]
            else "was unlinked by a correction"
        )
        lines.append(f"  {short(lost['work_id'])} {fate}")
    lines += _scielo_rule_lines(article)
    if reason := article["reason"]:
        is_for_retraction = article["is_retracted"] and article["counts_unless_retracted"]
        why = "it is retracted" if is_for_retraction else _REASONS[reason]
        return [*lines, f"\nUnmatched as {reason}: {why}."]
    return [*lines, f"\nIts journal: {_JOURNAL_RULES[article['journal_rule']]}."]


def _scielo_rule_lines(article: Row) -> Iterator[str]:
    """Where SciELO's record, and not a DOI or OpenAlex, decided."""
    if any(work["linked_by"] == "title" for work in article["works"]):
        yield (
            "No DOI finds it, so it takes the works that have its title and journal and are within "
            "a year of it. An unlink correction undoes that."
        )
    if kind := article["non_research_type"]:
        yield f"SciELO labels it as not research, so its type is {kind}, whatever OpenAlex says."
    if not article["reason"]:
        if article["works"][0]["publication_year"] != article["publication_year"]:
            yield (
                f"Its year is SciELO's, {article['scielo_year']}, because no countable work is "
                "dated within two years of that."
            )
        if languages := article["languages"]:
            yield f"Language: {short(article['language'])}, of {short(languages)}"


def _row_lines(row: CountedRow, year: int | None) -> Iterator[str]:
    yield (
        f"Counts as {short(row.work_id)} for {short(row.journal_title)} ({short(row.journal_id)}) "
        f"in {year}, with {row.citations:,} citations ({row.span})."
    )
    if row.no_score:
        yield _NO_SCORE[row.no_score].format(level=row.level, span=row.span)
    if score := row.score:
        basis = f"by {row.level}, {row.span}"
        yield f"Cohort {short(score.category_name)}: {score.cohort_works:,} works ({basis})"
        yield (
            f"  score    {row.citations:,} / the cohort's mean of {number(score.cohort_mean)} = "
            f"{number(score.value)}"
        )
        for percent, threshold in score.thresholds.items():
            answer = "yes" if row.citations >= threshold else "no"
            yield f"  {f'top {percent}%':<9}cited {threshold:,} or more: {answer}"
        yield score.reference.sentence
