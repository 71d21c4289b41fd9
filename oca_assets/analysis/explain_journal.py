"""A journal's published figures, worked out again from the rows behind them."""

from collections.abc import Iterator
from dataclasses import replace

from oca_assets.analysis.explanations import (
    Cohort,
    Comparison,
    CountedWork,
    Figure,
    JournalExplanation,
    JournalScores,
    LeftOut,
    LinkedVersion,
    NoScore,
    RecordJoin,
    Row,
    Score,
    TopShare,
)
from oca_assets.analysis.matches import Match
from oca_assets.analysis.scanned_works import ScannedWorks
from oca_assets.core.database import Database, Relation, records
from oca_assets.core.settings import Level
from oca_assets.core.sql import literal
from oca_assets.indicators.cohorts import cohort_rows, reference_set, row_scores, scored_years
from oca_assets.publishing.citation import Citation
from oca_assets.publishing.evaluation.period import Period
from oca_assets.publishing.reference import reference_set_of
from oca_assets.schema.articles import ARTICLE_LINKS, MERGED_DATA
from oca_assets.schema.columns import TOP_PERCENTS, Span
from oca_assets.schema.indicators import COHORT_BASELINES, JOURNAL_SCORES, METRICS
from oca_assets.storage.results import Results

_COUNTED = {"own": "BIGINT[]", "total": "DOUBLE", "size": "BIGINT"}


def explain_journal(
    period: Period, journal: Match, year: int, scanned: ScannedWorks | None, scored: dict[str, Row]
) -> JournalExplanation:
    """One of the period's years. `scored` is the result of `work_scores`."""
    results, db, level, span = period.results, period.results.db, period.level, period.span
    metrics, links = results.rows(METRICS, level, year), results.rows(ARTICLE_LINKS)
    merged = results.rows(MERGED_DATA, year=year)
    its = f"journal_id = {literal(journal.id)}"

    articles = records(
        db.query("analysis/journal_articles.sql", links=links, id=journal.id, year=year)
    )
    titles = {a["work_id"]: a["title"] for a in articles} | (scanned.titles if scanned else {})
    rows = cohort_rows(db, merged, level).filter(its)
    named = f"work_id, doi, category_openalex_id, category_name, {span.column} AS citations"
    works = [
        CountedWork(**row, **scored[row["work_id"]], year=year, title=titles.get(row["work_id"]))
        for row in records(rows.select(named).order("citations DESC, work_id"))
    ]
    published = records(metrics.filter(its).order("journal_publications_count DESC, category_id"))
    cohorts = list(_recounted(db, _counts(results, level, year, span), works, published))
    counted = {work.work_id for work in works}
    uncategorised = merged.filter(f"{its} AND {level}_id IS NULL").select("work_id, doi").fetchall()

    left_out = [
        *_left_out(articles, journal.id, year),
        *(
            LeftOut(id_, "no_category", titles.get(id_), doi=doi)
            for id_, doi in sorted(uncategorised)
        ),
        *(_not_countable(scanned, articles, year) if scanned else ()),
    ]

    no_score: NoScore | None = None
    scores = None
    its_year = f"{its} AND publication_year = {year}"
    partial = period.partial.filter(its_year).select("works_count, release_works_count").fetchall()
    if partial:
        no_score = "partial_journal"
    elif year not in scored_years(span, results.periods):
        no_score = "no_citing_year"
    elif any(cohort["total"] is None for cohort in cohorts):
        no_score = "no_baseline"
    elif results.has(JOURNAL_SCORES):
        for row in records(results.rows(JOURNAL_SCORES, level, year).filter(its)):
            scores = _scores(db, cohorts, row, span)

    return JournalExplanation(
        journal_id=journal.id,
        title=journal.name,
        year=year,
        level=level,
        span=str(span.name),
        release_date=results.periods.release_date,
        reference=reference_set_of(results),
        counted_types=results.origin["counted_types"],
        is_provisional=year in period.provisional_years,
        has_scan=scanned is not None,
        works=works,
        merges=[merge for a in articles if a["work_id"] in counted for merge in _merges(a)],
        left_out=[replace(item, own_year=year) for item in left_out],
        cohorts=[_cohort(cohort, span) for cohort in cohorts],
        scores=scores,
        no_score=no_score,
        retracted_count=_retracted_count(period, its_year),
        excludes_retracted=results.origin["exclude_retracted"],
        citation=Citation.of(results),
        partial=partial[0] if partial else None,
    )


def work_scores(period: Period, journal_id: str) -> dict[str, Row]:
    """The cohort's mean, the score and the top weight of each of its rows, by `work_id`."""
    db, of, span = period.results.db, period.cohorts, period.span.name
    own = db.store(of.merged.filter(f"journal_id = {literal(journal_id)}"))
    categories = own.select(f"{period.level}_id AS category_openalex_id")
    baselines = of.reference.baselines.join(categories, "category_openalex_id", "semi")
    of = replace(of, merged=own, reference=replace(of.reference, baselines=baselines))
    scores = row_scores(db, of, of.periods).join(
        of.figures, "publication_year, category_openalex_id", "left"
    )
    named = f"expected_{span} AS cohort_mean, score_{span} AS score"
    named += f", top_10pct_{span}_weight AS top_10pct_weight"
    return {row.pop("work_id"): row for row in records(scores.select(f"work_id, {named}"))}


def _retracted_count(period: Period, condition: str) -> int | None:
    if period.retractions is None:
        return None
    return sum(int(row["retracted_count"]) for row in records(period.retractions.filter(condition)))


def _counts(results: Results, level: Level, year: int, span: Span) -> Relation:
    """The cohorts' citations: those of the rows themselves, unless a baselines file gave them."""
    if reference_set(results.origin) == "baselines":
        return results.rows(COHORT_BASELINES, level, year).filter(f"span = '{span.name}'")
    rows = cohort_rows(results.db, results.rows(MERGED_DATA, year=year), level)
    return rows.select(f"category_openalex_id, {span.column} AS citations, 1 AS publications_count")


def _recounted(
    db: Database, counts: Relation, works: list[CountedWork], published: list[Row]
) -> Iterator[Row]:
    """Each published row, with its cohort's `size` and `total` and the journal's `own` counts."""
    counted = db.records(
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
        own = [work.citations for work in works if work.category_openalex_id == id_]
        yield row | by_id.get(id_, {"size": None, "total": None}) | {"own": own}


def _merges(article: Row) -> Iterator[RecordJoin | LinkedVersion]:
    row, works = article["work_id"], article["works"]
    for join in article["joins"]:
        yield RecordJoin(row, join["record"], join["other_record"], join["strategy"])
    if len(works) > 1 or works[0]["linked_by"] == "title":
        for work in works:
            yield LinkedVersion(
                row, work["work_id"], work["language"], work["citations_total"], work["linked_by"]
            )


def _left_out(articles: list[Row], journal_id: str, year: int) -> Iterator[LeftOut]:
    for article in articles:
        id_, title = article["article_id"], article["title"]
        counted_in = (article["journal_id"], article["publication_year"])
        if article["reason"]:
            left_out = LeftOut(
                id_, article["reason"], title, article["non_research_type"], doi=article["doi"]
            )
            if left_out.reason == "not_countable" and article["works"]:
                lead = article["works"][0]["work_id"]
                left_out = replace(
                    left_out,
                    work_id=lead,
                    work_type=article["work_type"],
                    is_retracted=bool(article["is_retracted"]),
                )
            yield left_out
        elif counted_in != (journal_id, year):
            yield LeftOut(
                id_, "elsewhere", title, None, article["work_id"], *counted_in, doi=article["doi"]
            )


def _not_countable(scanned: ScannedWorks, articles: list[Row], year: int) -> Iterator[LeftOut]:
    """A version of a SciELO article counts, or is left out, with that article."""
    linked = {work["work_id"] for article in articles for work in article["works"]}
    for work in scanned.uncounted:
        if work["publication_year"] == year and (id_ := work["work_id"]) not in linked:
            yield LeftOut(
                id_,
                work["reason"],
                scanned.titles.get(id_),
                work_type=work["type"],
                is_retracted=work["reason"] == "retracted",
                doi=work["doi"],
            )


def _cohort(cohort: Row, span: Span) -> Cohort:
    return Cohort(
        cohort["category_openalex_id"],
        cohort["category_id"],
        journal_works=len(cohort["own"]),
        journal_citations=sum(cohort["own"]),
        comparison=None if cohort["total"] is None else _comparison(cohort, span),
    )


def _comparison(cohort: Row, span: Span) -> Comparison:
    own = cohort["own"]
    mean, baseline = sum(own) / len(own), cohort["total"] / cohort["size"]
    top_shares = []
    for percent in TOP_PERCENTS:
        name = f"top_{percent}pct_{span.name}"
        threshold = cohort[f"{name}_citations_threshold"]
        reached = sum(citations >= threshold for citations in own)
        share = Figure(100 * reached / len(own), cohort[f"{name}_publications_share_pct"])
        top_shares.append(TopShare(percent, threshold, reached, share))
    return Comparison(
        cohort_works=cohort["size"],
        cohort_citations=cohort["total"],
        cohort_mean=baseline,
        journal_mean=mean,
        impact=Figure(
            mean / baseline if baseline else 0.0, cohort[f"journal_impact_cohort{span.suffix}"]
        ),
        top_shares=top_shares,
        works_required=cohort["cohort_impact_min_pubs_required"],
        is_comparable=bool(cohort["cohort_impact_is_comparable"]),
    )


def _scores(db: Database, cohorts: list[Row], published: Row, span: Span) -> JournalScores:
    count = sum(len(cohort["own"]) for cohort in cohorts)
    weight_sum = (
        sum(len(c["own"]) * c[f"top_10pct_{span.name}_fractional_share_pct"] for c in cohorts) / 100
    )
    score_sum, mncs, top_share = db.row(
        """
        SELECT fsum(normalised_score(citations, total / size)) AS scores,
            unit_mean(normalised_score(citations, total / size), 1),
            100 * {{ weights }}::DOUBLE / nullif({{ count }}, 0)
        FROM (SELECT unnest(own) AS citations, total, size FROM {{ cohorts }})
        """,
        cohorts=db.from_records(
            ({name: cohort[name] for name in _COUNTED} for cohort in cohorts), _COUNTED
        ),
        weights=weight_sum,
        count=count,
    )

    def score(name: str, value: float, total: float) -> Score:
        interval = published[f"{name}_lower"], published[f"{name}_upper"]
        return Score(value, published[name], total, *interval)

    return JournalScores(
        works=count,
        is_comparable=bool(published["is_comparable"]),
        mncs=score(f"mncs_{span.name}", mncs, score_sum),
        pp_top_10pct=score(f"pp_top_10pct_{span.name}", top_share, weight_sum),
    )
