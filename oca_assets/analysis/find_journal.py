"""The journals that a user may mean."""

import re

from oca_assets.analysis.matches import Match, by_name
from oca_assets.core.database import Relation
from oca_assets.schema.articles import ARTICLE_LINKS, MERGED_DATA
from oca_assets.schema.indicators import METRICS
from oca_assets.schema.sources import JOURNAL_IDENTITIES
from oca_assets.storage.results import Results


def find_journals(results: Results, text: str) -> list[Match]:
    """From an OpenAlex id, an ISSN or part of a title."""
    db = results.db
    journal_id, issn = db.row(
        "SELECT openalex_url('S', openalex_number('S', {{ text }})),"
        " if(len({{ text }}) <= 9, issns_in({{ text }})[1], NULL)",
        text=re.sub(r"(?i)^[ep]?-?issn(-l)?:?\s*", "", text),
    )
    if journal_id:  # it may be one of a journal's other ids
        (journal_id,) = db.row(
            "SELECT coalesce(min(journal_id), {{ id }}) FROM {{ merged }}"
            " WHERE {{ id }} IN journal_other_ids",
            id=journal_id,
            merged=results.rows(MERGED_DATA),
        )

    def search(among: str, **tables: Relation) -> list[Match]:
        query = db.query(
            "analysis/journal_names.sql", among=among, issn=issn, id=journal_id, **tables
        )
        if journal_id or issn:
            return [Match("journal", id_, title or "", True) for id_, title, _ in query.fetchall()]
        return by_name("journal", text, query.fetchall())

    links = results.rows(ARTICLE_LINKS)
    found = search("results", metrics=results.rows(METRICS), links=links)
    if not found and results.has(JOURNAL_IDENTITIES):
        found = search("openalex", identities=results.rows(JOURNAL_IDENTITIES))
    return found or search("scielo", links=links)
