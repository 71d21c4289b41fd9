"""`oca explain DOI`: one article, from its records and works to its cohort."""

import re
from collections.abc import Iterator
from typing import Any

from oca_assets.analysis.text import find_span, number, short, table
from oca_assets.core.database import Database, records
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Level
from oca_assets.core.sql import literal
from oca_assets.indicators.cohorts import scored_years
from oca_assets.publishing.reference import yardstick
from oca_assets.schema.articles import ARTICLE_LINKS, MERGED_DATA
from oca_assets.schema.columns import Span
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.storage.results import Results

Row = dict[str, Any]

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


def names_an_article(db: Database, text: str) -> bool:
    """A DOI, a work's id or a PID."""
    return any(_identifiers(db, text)) or bool(
        re.fullmatch(r"(?i)scielo:\S+|S\d{4}-\d{3}[\dX]\S+", text)
    )


def _identifiers(db: Database, text: str) -> tuple[Any, ...]:
    return db.row(
        "SELECT normal_doi({{ t }}), openalex_url('W', openalex_number('W', {{ t }}))", t=text
    )


def explain_article(results: Results, text: str, level: Level, span_name: str) -> str:
    results.require(METRICS, MERGED_DATA, ARTICLE_LINKS, OPENALEX_SCAN)
    db, span = results.db, find_span(results.periods, span_name)
    doi, work_id = _identifiers(db, text)
    articles = db.records(
        """
        FROM {{ links }}
        WHERE {% if doi %} {{ doi }} IN dois OR doi_url({{ doi }}) IN [w.doi FOR w IN works]
            {% elif work_id %} {{ work_id }} IN [w.work_id FOR w IN works]
            {% else %} {{ pid }} IN scielo_pid_v2 {% endif %}
        ORDER BY article_id
        """,
        links=results.rows(ARTICLE_LINKS),
        doi=doi,
        work_id=work_id,
        pid=text.upper().removeprefix("SCIELO:").partition(":")[0],
    )
    sections = []
    for article in articles:
        lines = _article_lines(article)
        if not article["reason"]:
            lines += _row_lines(
                results, article["work_id"], article["publication_year"], level, span
            )
        sections.append(lines)
    if not articles and (doi or work_id):
        sections = _lone_works(results, doi, work_id, level, span)
    if not sections:
        raise OcaError(f"{text!r} is neither a SciELO article nor a live OpenAlex work here")
    return "\n\n".join("\n".join(lines) for lines in sections)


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
    if article["reason"]:
        return [*lines, f"\nUnmatched as {article['reason']}: {_REASONS[article['reason']]}."]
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


def _lone_works(
    results: Results, doi: str | None, work_id: str | None, level: Level, span: Span
) -> list[list[str]]:
    condition = f"doi = doi_url({literal(doi)})" if doi else f"work_id = {literal(work_id)}"
    found = (
        results.rows(MERGED_DATA).filter(condition).select("work_id, publication_year").fetchall()
    )
    if found:
        return [
            [
                f"{short(id_)} belongs to no SciELO article.",
                *_row_lines(results, id_, year, level, span),
            ]
            for id_, year in sorted(found)
        ]
    condition = (
        f"doi = {literal(doi)}"
        if doi
        else f"work_number = openalex_number('W', {literal(work_id)})"
    )
    works = results.rows(OPENALEX_SCAN).filter(condition)
    names = (
        "work_number, type, publication_year::VARCHAR AS year, is_xpac, is_paratext, "
        "is_retracted, journals[1].title AS journal"
    )
    return [
        [
            f"W{work.pop('work_number')} is a live work, but in no row. A row needs a counted "
            "type, a journal, a year that was built, and a work that is neither paratext nor in "
            "the expansion pack.",
            table(list(work), [list(map(short, work.values()))]),
        ]
        for work in records(works.select(names))
    ]


def _row_lines(results: Results, work_id: str, year: int, level: Level, span: Span) -> list[str]:
    if year not in {partition.year for partition in results.partitions(METRICS)}:
        return [f"Its row belongs to {year}, which is not among these years."]
    (row,) = records(results.rows(MERGED_DATA, year=year).filter(f"work_id = {literal(work_id)}"))
    citations = row[span.column]
    lines = [
        f"Counts as {short(work_id)} for {short(row['journal_title'])} "
        f"({short(row['journal_id'])}) in "
        f"{year}, with {citations:,} citations ({span.name})."
    ]
    if row[f"{level}_id"] is None:
        return [*lines, f"It has no {level}, so it is in no cohort at that level."]
    in_cohort = (
        f"category_openalex_id = {literal(row[f'{level}_id'])} AND journal_id = "
        f"{literal(row['journal_id'])}"
    )
    (cohort,) = records(results.rows(METRICS, level, year).filter(in_cohort))
    mean = cohort[f"category_citations_mean{span.suffix}"]
    if mean is None:
        return [*lines, f"The baselines file has no {span.name} figures for its cohort."]
    if year not in scored_years(span, results.periods):
        return [*lines, "No year of this window is in the data, so it has no score."]
    (score,) = results.db.row(
        "SELECT normalised_score({{ c }}, {{ mean }}::DOUBLE)", c=citations, mean=mean
    )
    lines += [
        f"Cohort {short(cohort['category_id'])}: {cohort['category_publications_count']:,} works",
        f"  score    {citations:,} / the cohort's mean of {number(mean)} = {number(score)}",
    ]
    for q in results.periods.percents:
        threshold = cohort[f"top_{q}pct_{span.name}_citations_threshold"]
        lines.append(
            f"  {f'top {q}%':<9}cited {threshold:,} or more: "
            f"{'yes' if citations >= threshold else 'no'}"
        )
    return [*lines, yardstick(results).sentence]
