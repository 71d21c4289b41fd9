"""The networks that a home has ("VOSviewer" in docs/citations.md)."""

from collections.abc import Iterator
from dataclasses import dataclass

from oca_assets.core.database import Relation
from oca_assets.publishing.release import in_citing_years
from oca_assets.schema.articles import ARTICLE_LINKS
from oca_assets.schema.citation_measures import JOURNAL_INDICATORS
from oca_assets.schema.citations import JOURNAL_CITATION_FLOWS
from oca_assets.schema.columns import Table
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.observatory import ENTITY_COLLABORATIONS, ENTITY_METRICS
from oca_assets.schema.sources import JOURNAL_IDENTITIES
from oca_assets.storage.results import Results

_PARTNERS = {"country": "countries", "institution": "institutions", "funder": "funders"}


@dataclass(frozen=True)
class Network:
    name: str
    # `item`, `priority` (the highest are kept), `label`, `url`, and VOSviewer's weights and scores.
    items: Relation
    # `item`, `other` and `strength`, in any number of rows for one pair.
    pairs: Relation
    # If so, the two directions of a pair add up. Otherwise they are two counts of one thing.
    is_directed: bool


def networks(results: Results) -> Iterator[Network]:
    # The journal network has every citing year, also those that have no `metrics`.
    results.require(optional=[ARTICLE_LINKS, JOURNAL_IDENTITIES, METRICS])
    if _has(results, JOURNAL_CITATION_FLOWS, JOURNAL_INDICATORS):
        yield _journals(results)
    if _has(results, ENTITY_COLLABORATIONS, ENTITY_METRICS):
        yield from (_partners(results, kind) for kind in _PARTNERS)


def _has(results: Results, *tables: Table) -> bool:
    results.require(if_current=tables)
    return all(map(results.has, tables))


def _journals(results: Results) -> Network:
    db = results.db
    flows = in_citing_years(results.rows(JOURNAL_CITATION_FLOWS), results.selection)
    indicators = in_citing_years(results.rows(JOURNAL_INDICATORS), results.selection)
    (year,) = db.row(
        "SELECT coalesce(max(citing_year) FILTER (citing_year_is_complete = 1), max(citing_year))"
        " FROM {{ indicators }}",
        indicators=indicators,
    )
    items = db.query(
        "publishing/vosviewer/journals.sql",
        flows=flows,
        identities=results.rows(JOURNAL_IDENTITIES),
        article_links=results.rows(ARTICLE_LINKS),
        metrics=results.rows(METRICS) if results.has(METRICS) else None,
        indicators=indicators,
        year=year,
    )
    pairs = flows.select(
        "citing_journal_id AS item, cited_journal_id AS other, links_count AS strength"
    )
    return Network("journals", items, pairs, is_directed=True)


def _partners(results: Results, kind: str) -> Network:
    of_kind = f"entity_type = '{kind}'"
    items = results.db.query(
        "publishing/vosviewer/entities.sql", metrics=results.rows(ENTITY_METRICS).filter(of_kind)
    )
    pairs = (
        results.rows(ENTITY_COLLABORATIONS)
        .filter(f"{of_kind} AND partner_type = entity_type")
        .select("entity_id AS item, partner_id AS other, outputs_count AS strength")
    )
    return Network(_PARTNERS[kind], items, pairs, is_directed=False)
