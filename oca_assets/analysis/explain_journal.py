"""`oca explain JOURNAL`: the published figures, worked out again from the rows behind them."""

import math
from collections.abc import Iterator
from typing import Any

from oca_assets.analysis.find_journal import find_journal
from oca_assets.analysis.text import find_span, number, short, table
from oca_assets.core.database import Database, Relation, records
from oca_assets.core.settings import Level
from oca_assets.core.sql import literal
from oca_assets.indicators.cohorts import cohort_rows, reference_set, scored_years
from oca_assets.publishing.reference import yardstick
from oca_assets.schema.articles import ARTICLE_LINKS, MERGED_DATA
from oca_assets.schema.columns import Span
from oca_assets.schema.indicators import COHORT_BASELINES, JOURNAL_SCORES, METRICS
from oca_assets.storage.results import Results

Row = dict[str, Any]
_COUNTED = {"own": "BIGINT[]", "total": "DOUBLE", "size": "BIGINT"}


def explain_journal(
    results: Results, text: str, year: int, level: Level, span_name: str, most: int | None
) -> str:
    results.require(
        METRICS, MERGED_DATA, ARTICLE_LINKS, optional=[JOURNAL_SCORES, COHORT_BASELINES]
    )
    db, span = results.db, find_span(results.periods, span_name)
    metrics, links = results.rows(METRICS, level, year), results.rows(ARTICLE_LINKS)
    journal_id, title = find_journal(db, text, metrics, links, results.rows(MERGED_DATA))
    its = f"journal_id = {literal(journal_id)}"

    rows = cohort_rows(db, results.rows(MERGED_DATA, year=year), level)
    works = db.records(
        "SELECT work_id, doi, category_openalex_id, category_name, {{ span.column }} AS citations"
        " FROM {{ rows }} WHERE journal_id = {{ id }} ORDER BY citations DESC, work_id",
        rows=rows,
        span=span,
        id=journal_id,
    )
    published = records(metrics.filter(its).order("journal_publications_count DESC, category_id"))
    cohorts = list(_cohorts(results, _counts(results, level, year, span), works, published))
    articles = records(
        db.query("analysis/journal_articles.sql", links=links, id=journal_id, year=year)
    )
    counted = {work["work_id"] for work in works}
    uncategorised = db.records(
        "SELECT work_id FROM {{ merged }} WHERE journal_id = {{ id }} AND {{ category | name }} IS "
        "NULL ORDER BY 1",
        merged=results.rows(MERGED_DATA, year=year),
        id=journal_id,
        category=f"{level}_id",
    )
    scores = (
        records(results.rows(JOURNAL_SCORES, level, year).filter(its))
        if results.has(JOURNAL_SCORES)
        else []
    )

    lines = [
        f"{short(title)} ({short(journal_id)}), {year}, by {level}, {span.name}",
        f"OpenAlex release {results.origin['release_date'] or 'of unknown date'}",
        yardstick(results).sentence,
    ]
    if published and published[0].get(f"{span.name}_is_complete") == 0:
        lines.append("This window is not complete, so its figures are provisional.")
    lines += [
        f"\nWorks counted: {len(works):,}",
        table(
            ("work", "DOI", level, "citations"),
            ((w["work_id"], w["doi"], w["category_name"], w["citations"]) for w in works),
            most,
        ),
        "\nVersions merged",
        table(
            ("row", "what", "rule"), _merges(a for a in articles if a["work_id"] in counted), most
        ),
        "\nLeft out (and any work whose type is not "
        f"{' or '.join(results.origin['counted_types'])})",
        table(
            ("article or work", "why", "title"),
            [
                *_left_out(articles, journal_id, year),
                *((row["work_id"], f"it has no {level}", "") for row in uncategorised),
            ],
            most,
        ),
    ]
    for cohort in cohorts[:most]:
        lines += _cohort_lines(cohort, span, results.periods.percents)
    if most is not None and len(cohorts) > most:
        lines.append(f"\nand {len(cohorts) - most} more cohorts; --all lists them")
    if year not in scored_years(span, results.periods):
        lines.append("\nNo year of this window is in the data, so there are no scores.")
    elif any(cohort["total"] is None for cohort in cohorts):
        lines.append("\nNot all its works have a baseline, so the journal has no scores.")
    elif scores:
        lines += _score_lines(results.db, cohorts, scores[0], span)
    return "\n".join(lines)


def _counts(results: Results, level: Level, year: int, span: Span) -> Relation:
    """The cohorts' citations: those of the rows themselves, unless a baselines file gave them."""
    if reference_set(results.origin) == "baselines":
        return results.rows(COHORT_BASELINES, level, year).filter(f"span = '{span.name}'")
    rows = cohort_rows(results.db, results.rows(MERGED_DATA, year=year), level)
    return rows.select(f"category_openalex_id, {span.column} AS citations, 1 AS publications_count")


def _cohorts(
    results: Results, counts: Relation, works: list[Row], published: list[Row]
) -> Iterator[Row]:
    """Each published row, with its cohort's size and sum counted again."""
    counted = results.db.records(
        """
        SELECT category_openalex_id, sum(publications_count) AS size,
            sum(citations::HUGEINT * publications_count) AS total
        FROM {{ counts }}
        WHERE category_openalex_id IN (SELECT unnest({{ ids }}::VARCHAR[])) GROUP BY ALL
        """,
        counts=counts,
        ids=[row["category_openalex_id"] for row in published],
    )
    by_id = {row["category_openalex_id"]: row for row in counted}
    for row in published:
        id_ = row["category_openalex_id"]
        own = [work["citations"] for work in works if work["category_openalex_id"] == id_]
        yield row | by_id.get(id_, {"size": None, "total": None}) | {"own": own}


def _merges(articles: Iterator[Row]) -> Iterator[tuple[str, str, str]]:
    for article in articles:
        for join in article["joins"]:
            yield (
                article["work_id"],
                f"records {join['record']} + {join['other_record']}",
                join["strategy"],
            )
        if len(article["works"]) > 1 or article["works"][0]["linked_by"] == "title":
            for work in article["works"]:
                what = (
                    f"work {short(work['work_id'])} ({work['language']}), cited "
                    f"{work['citations_total']} in all"
                )
                yield article["work_id"], what, work["linked_by"]


def _left_out(articles: list[Row], journal_id: str, year: int) -> Iterator[tuple[str, str, str]]:
    for article in articles:
        if article["reason"]:
            label = article["non_research_type"]
            why = f"unmatched: {article['reason']}" + (f" ({label} in SciELO)" if label else "")
            yield article["article_id"], why, article["title"]
        elif (article["journal_id"], article["publication_year"]) != (journal_id, year):
            where = f"{short(article['journal_id'])} in {article['publication_year']}"
            yield (
                article["article_id"],
                f"counts for {where}, as {short(article['work_id'])}",
                article["title"],
            )


def _result(value: float, published: float) -> str:
    agrees = math.isclose(value, published, rel_tol=1e-9, abs_tol=1e-9)
    return (
        f"{number(float(value))} ({'as published' if agrees else f'BUT {published} IS PUBLISHED'})"
    )


def _cohort_lines(cohort: Row, span: Span, percents: tuple[int, ...]) -> list[str]:
    own, size, total = cohort["own"], cohort["size"], cohort["total"]
    heading = f"\nCohort {short(cohort['category_id'])} ({short(cohort['category_openalex_id'])})"
    if total is None:
        return [heading, f"  The baselines file has no {span.name} figures for it."]
    mean, baseline = sum(own) / len(own), total / size
    impact = _result(
        mean / baseline if baseline else 0, cohort[f"journal_impact_cohort{span.suffix}"]
    )
    comparable = "comparable" if cohort["cohort_impact_is_comparable"] else "NOT comparable"
    lines = [
        heading,
        f"  cohort mean   {total:,} citations / {size:,} works = {number(baseline)}",
        f"  journal mean  {sum(own):,} citations / {len(own):,} works = {number(mean)}",
        "  impact        "
        f"{f'{number(mean)} / {number(baseline)}' if baseline else 'uncited cohort'} = {impact}",
    ]
    for q in percents:
        name = f"top_{q}pct_{span.name}"
        threshold = cohort[f"{name}_citations_threshold"]
        reached = sum(citations >= threshold for citations in own)
        share = _result(100 * reached / len(own), cohort[f"{name}_publications_share_pct"])
        lines.append(
            f"  {f'top {q}%':<14}cited {threshold:,} or more: 100 × {reached:,} / {len(own):,} = "
            f"{share}"
        )
    return [
        *lines,
        f"  {comparable}: {len(own):,} works, {cohort['cohort_impact_min_pubs_required']:,} "
        "required",
    ]


def _score_lines(db: Database, cohorts: list[Row], scores: Row, span: Span) -> list[str]:
    count = sum(len(cohort["own"]) for cohort in cohorts)
    weight_sum = (
        sum(len(c["own"]) * c[f"top_10pct_{span.name}_fractional_share_pct"] for c in cohorts) / 100
    )
    score_sum, mncs, top_share = db.row(
        """
        SELECT fsum(normalised_score(citations, total / size)) AS scores,
            unit_mean(scores, {{ count }}), 100 * unit_mean({{ weights }}::DOUBLE, {{ count }})
        FROM (SELECT unnest(own) AS citations, total, size FROM {{ cohorts }})
        """,
        cohorts=db.from_records(
            ({name: cohort[name] for name in _COUNTED} for cohort in cohorts), _COUNTED
        ),
        weights=weight_sum,
        count=count,
    )

    def line(name: str, value: float) -> str:
        interval = f"{number(scores[f'{name}_lower'])} to {number(scores[f'{name}_upper'])}"
        return f"{count:,} works = {_result(value, scores[name])}; 95% interval {interval}"

    return [
        "\nAcross its cohorts "
        f"({'comparable' if scores['is_comparable'] else 'NOT comparable: too few works'})",
        "  A work's score is its citations over its cohort's mean. Its top weight shares out ties.",
        f"  MNCS          scores {number(float(score_sum))} / {line(f'mncs_{span.name}', mncs)}",
        f"  PP(top 10%)   100 × weights {number(weight_sum)} / "
        + line(f"pp_top_10pct_{span.name}", top_share),
    ]
