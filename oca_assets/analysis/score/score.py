"""Sets of works, each scored as one unit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pyarrow as pa

from oca_assets.analysis.score.entities import entity_lines
from oca_assets.analysis.score.lists import Line, keys_of
from oca_assets.analysis.score.lookup import look_up
from oca_assets.analysis.score.scores import Scores
from oca_assets.analysis.spans import find_span
from oca_assets.analysis.years import require_years
from oca_assets.citations.measures.scores import row_links
from oca_assets.core.database import Relation
from oca_assets.core.errors import InputError
from oca_assets.core.settings import Level
from oca_assets.core.shards import all_of
from oca_assets.core.text import years_text
from oca_assets.indicators.cohorts import Cohorts, cohorts
from oca_assets.observatory.outputs import scored_outputs
from oca_assets.publishing.evaluation.period import Period
from oca_assets.schema.articles import ARTICLE_LINKS, JOURNAL_WORKS, MERGED_DATA
from oca_assets.schema.citations import CITATION_LINKS, CITATION_NODES
from oca_assets.schema.indicators import COHORT_BASELINES, METRICS
from oca_assets.schema.observatory import OUTPUT_VERSIONS
from oca_assets.storage.results import Results

_COHORT = "publication_year, category_openalex_id"


def score(
    results: Results,
    listed: list[Line],
    entities: Mapping[str, Sequence[str]],
    years: range | None,
    level: Level,
    span: str,
    without_self_citations: bool,
) -> Scores:
    """`results` has the level, and the years if any are given."""
    built = results.years(METRICS)
    years = years or range(min(built, default=0), max(built, default=0) + 1)
    require_years(results, METRICS, years)
    results.require(METRICS, MERGED_DATA, ARTICLE_LINKS, optional=[COHORT_BASELINES])
    period = Period(results, years, level, find_span(results.periods, span))
    db, parts = results.db, []
    groups = {
        name: number for number, name in enumerate(dict.fromkeys(each.group for each in listed))
    }
    if listed:
        parts.append(_scored(period, _list_lines(results, listed, groups), without_self_citations))
    if entities:
        lines = db.store(entity_lines(period, entities, first=len(groups)))
        parts.append(_scored(period, lines, without_self_citations))
    return Scores(period, db.store(all_of(db, parts)), without_self_citations)


def _list_lines(results: Results, listed: list[Line], groups: Mapping[str, int]) -> Relation:
    db, keys = results.db, keys_of(results.db, listed)
    columns = {
        "position": pa.array(range(len(listed)), pa.int64()),
        "group_number": pa.array([groups[line.group] for line in listed], pa.int32()),
        "group": [line.group for line in listed],
        "input": [line.text for line in listed],
        "file": pa.array([line.file for line in listed], pa.string()),
        "line": [line.number for line in listed],
    }
    return db.store(
        db.sql(
            """
            SELECT lines.*, found.* EXCLUDE (line), first_key, NULL::DOUBLE AS fractional_weight
            FROM {{ lines }} AS lines
            LEFT JOIN {{ found }} AS found ON found.line = position
            LEFT JOIN (
                SELECT line AS position, arg_max(kind || key, preference) AS first_key
                FROM {{ keys }} GROUP BY line
            ) USING (position)
            """,
            lines=db.store_arrow(pa.table(columns)),
            found=look_up(results, keys),
            keys=keys,
        )
    )


def _scored(period: Period, lines: Relation, without_self_citations: bool) -> Relation:
    db, span = period.results.db, period.span
    are_outputs = "all_work_ids" in lines.columns
    works = lines.select("unnest(all_work_ids) AS work_id" if are_outputs else "work_id")
    needed = "work_id, publication_year, journal_id, journal_title, doi, updated_at"
    needed += (
        ", COLUMNS('^(domain|field|subfield|topic)(_id)?$'), COLUMNS('^citations_(total|win)')"
    )
    own = db.store(period.rows(MERGED_DATA).select(needed).join(works, "work_id", "semi"))
    if without_self_citations:
        of = _without_self_citations(period, own)
    else:
        of = replace(period.cohorts, merged=own)
    of = _only_its_cohorts(of)
    rows = _as_outputs(period, of, without_self_citations) if are_outputs else of.rows
    members = db.query(
        "analysis/score/members.sql",
        rows=db.store(rows),
        figures=of.figures,
        baselines=of.reference.at(period.level),
        span=span,
        periods=of.periods,
    )
    if are_outputs:
        lines = lines.select(
            "* EXCLUDE (all_work_ids), NULL::TEXT AS first_key,"
            " NULL::TEXT AS file, NULL::BIGINT AS line"
        )
    return db.query(
        "analysis/score/outcomes.sql",
        lines=lines,
        members=members,
        titles=_titles(period, lines),
        years=list(period.years),
        unscored_years=period.unscored_years,
    )


def _only_its_cohorts(of: Cohorts) -> Cohorts:
    baselines = of.reference.at(of.level).join(of.rows, _COHORT, "semi")
    return replace(of, reference=replace(of.reference, baselines=of.db.store(baselines)))


def _as_outputs(period: Period, of: Cohorts, is_on_links: bool) -> Relation:
    """One row for each output. On links, the first of a work's copies has the links of them all."""
    results, db = period.results, of.db
    results.require(OUTPUT_VERSIONS)
    versions = (
        results.rows(OUTPUT_VERSIONS).limit(0) if is_on_links else results.rows(OUTPUT_VERSIONS)
    )
    scored, figures = scored_outputs(of, versions)
    return db.sql(
        """
        SELECT openalex_url('W', output_number) AS work_id,
            scored.* EXCLUDE (output_number, cohort),
            publication_year, category_openalex_id, described.* EXCLUDE (work_id)
        FROM {{ scored }} AS scored
        JOIN {{ figures }} USING (cohort)
        LEFT JOIN (
            SELECT work_id, category_name, journal_id, journal_title, doi, topic, topic_id
            FROM {{ rows }}
        ) AS described ON described.work_id = openalex_url('W', output_number)
        """,
        scored=scored,
        figures=figures,
        rows=of.rows,
    )


def _without_self_citations(period: Period, own: Relation) -> Cohorts:
    """Every row of the cohorts loses its author self-citations, as in `journal_graph_scores`."""
    results, db, span = period.results, period.results.db, period.span
    results.require(if_current=[CITATION_NODES, CITATION_LINKS])
    if results.origin.get("baselines"):
        cause = "is scored against a baselines file, which does not know the world's self-citations"
        raise InputError(results.home, cause)
    if not (results.has(CITATION_LINKS) and results.origin.get("observatory")):
        cause = f"does not know the author self-citations of {years_text(period.years)}"
        raise InputError(results.home, f"{cause}; `oca run --citations --observatory` finds them")
    links = results.rows(CITATION_LINKS)
    if window := dict(zip(results.periods.spans[1:], results.periods.windows, strict=True)).get(
        span
    ):
        links = links.filter(f"citing_year - cited_year BETWEEN 1 AND {window}")
    peers = period.rows(MERGED_DATA).join(own, f"publication_year, {period.level}_id", "semi")
    counts = row_links(db, results.rows(CITATION_NODES), links, peers, period.years, True)
    recounted = peers.select(", ".join(own.columns)).join(
        counts.select("*, openalex_url('W', work_number) AS work_id").select(
            "work_id, links, author_self_links"
        ),
        "work_id",
    )
    recounted = db.store(
        recounted.select(f"* REPLACE (links - author_self_links AS {span.column})")
    )
    whole = cohorts(db, recounted, period.level, results.periods)
    return replace(whole, merged=recounted.join(own, "work_id", "semi"))


def _titles(period: Period, lines: Relation) -> Relation:
    db = period.results.db
    numbers = lines.filter("title IS NULL").select("openalex_number('W', work_id) AS work_number")
    numbers = db.store(numbers.filter("work_number IS NOT NULL"))
    works = period.works_in_journals if db.count(numbers) else None
    works = db.empty(JOURNAL_WORKS.types()) if works is None else works
    found = works.join(numbers, "work_number", "semi")
    return found.select("openalex_url('W', work_number) AS work_id, title")
