"""Who cites a journal, and its `impact_2y` worked out again from the links."""

from collections import Counter
from collections.abc import Sequence

from oca_assets.analysis.explanations import Citations, Citing, Figure, Impact, Link
from oca_assets.citations.citing import citing_journals
from oca_assets.core.database import Relation, records
from oca_assets.core.sql import literal
from oca_assets.schema.citation_measures import JOURNAL_INDICATORS
from oca_assets.schema.citations import CITATION_LINKS, CITATION_NODES, JOURNAL_CITATION_FLOWS
from oca_assets.schema.observatory import OUTPUT_ENTITIES
from oca_assets.schema.sources import JOURNAL_IDENTITIES
from oca_assets.storage.results import Results

_GRAPH = (CITATION_NODES, CITATION_LINKS, JOURNAL_CITATION_FLOWS, JOURNAL_INDICATORS)


def explain_citations(results: Results, journal_id: str, years: Sequence[int]) -> Citations | None:
    """None where the home has no citation graph, or OpenAlex does not know the journal."""
    db = results.db
    results.require(if_current=_GRAPH)
    (number,) = db.row("SELECT openalex_number('S', {{ id }})", id=journal_id)
    if number is None or not all(map(results.has, (*_GRAPH, JOURNAL_IDENTITIES))):
        return None
    identities = results.rows(JOURNAL_IDENTITIES)
    journal = db.sql("SELECT {{ id }} AS journal_id", id=journal_id)
    links = db.store(
        db.query(
            "analysis/links_to_journal.sql",
            links=results.rows(CITATION_LINKS),
            identities=identities,
            number=number,
            years=years,
        )
    )
    citing = citing_journals(db, results.rows(JOURNAL_CITATION_FLOWS), identities, journal, years)
    named = "citing_journal_id, citing_journal_title, links_count, links_2y"
    in_impact = links.filter("is_in_impact_2y").select("* EXCLUDE (is_in_impact_2y)")
    links_2y = [Link(**row) for row in records(in_impact.order("citing_year, cited_id, citing_id"))]
    return Citations(
        links=db.count(links),
        links_from_no_journal=db.count(links.filter("citing_journal_id IS NULL")),
        journals=[Citing(*row) for row in citing.order("rank").select(named).fetchall()],
        countries=_countries(results, links, years),
        impacts=_impacts(results, journal_id, number, years, links_2y),
        links_2y=links_2y,
    )


def _countries(results: Results, links: Relation, years: Sequence[int]) -> list[Citing] | None:
    results.require(if_current=[OUTPUT_ENTITIES])
    if not results.has(OUTPUT_ENTITIES) or not set(years) <= set(results.years(OUTPUT_ENTITIES)):
        return None
    rows = results.db.sql(
        """
        SELECT entity_id, min(entity_name), count(*) AS links, count(*) FILTER (is_in_impact_2y)
        FROM {{ entities }} JOIN {{ links }} ON output_id = citing_id
        WHERE entity_type = 'country' AND publication_year IN {{ years }}
        GROUP BY entity_id ORDER BY links DESC, entity_id
        """,
        entities=results.rows(OUTPUT_ENTITIES),
        links=links,
        years=years,
    )
    return [Citing(*row) for row in rows.fetchall()]


def _impacts(
    results: Results, journal_id: str, number: int, years: Sequence[int], links: list[Link]
) -> list[Impact]:
    citable = results.rows(CITATION_NODES).filter(f"is_citable AND journal_number = {number}")
    outputs = Counter(dict(citable.aggregate("publication_year, count(*)").fetchall()))
    published = results.rows(JOURNAL_INDICATORS).filter(
        f"journal_id = {literal(journal_id)} AND citing_year IN {literal(years)}"
    )
    impacts = []
    for row in records(published.order("citing_year")):
        year = row["citing_year"]
        citing = [link.citing_journal_id for link in links if link.citing_year == year]
        size = outputs[year - 2] + outputs[year - 1]
        figure = Figure(len(citing) / size, row["impact_2y"]) if size else None
        is_provisional = row["citing_year_is_complete"] == 0
        impacts.append(
            Impact(year, len(citing), citing.count(journal_id), size, figure, is_provisional)
        )
    return impacts
