"""Ranks and quartiles in two sets of results, side by side."""

from oca_assets.analysis.matches import Match
from oca_assets.core.database import Relation
from oca_assets.core.sql import literal
from oca_assets.indicators.cohorts import reference_set
from oca_assets.indicators.evaluation import journal_categories, rank_journals
from oca_assets.publishing.evaluation.period import Period
from oca_assets.schema.observatory import ENTITY_METRICS, ORGANISATIONS
from oca_assets.schema.sources import JOURNAL_IDENTITIES


def renamed_journals(old: Period, new: Period) -> Relation:
    """`old_id` and `new_id`."""
    new.results.add_current(JOURNAL_IDENTITIES)
    identities = new.results.rows_if_any(JOURNAL_IDENTITIES)
    given = {"old": old.journals, "new": new.journals, "identities": identities}
    return new.results.db.store(new.results.db.query("analysis/diff/renamed.sql", **given))


def journal_standings(old: Period, new: Period, renamed: Relation) -> Relation:
    db = new.results.db
    ranks = (_ranks(p, p.journals, journal_categories(db, p.metrics)) for p in (old, new))
    return _side_by_side(new, *ranks, renamed=renamed)


def entity_standings(old: Period, new: Period, subject: Match) -> Relation:
    """Among all of its kind, and an institution among those of its country too."""
    db, country = new.results.db, None
    if subject.kind == "institution":
        own = f"entity_type = 'institution' AND entity_id = {literal(subject.id)}"
        known = (p.results.rows(ORGANISATIONS).filter(own)["country_code"] for p in (new, old))
        country = next((code for rows in known for (code,) in rows.fetchall()), None)
    ranks = (_entity_ranks(period, subject.kind, country) for period in (old, new))
    return _side_by_side(new, *ranks, renamed=db.empty({"old_id": "TEXT", "new_id": "TEXT"}))


def _entity_ranks(period: Period, kind: str, country: str | None) -> Relation:
    results = period.results
    units = results.db.query(
        "analysis/diff/entity_units.sql",
        metrics=period.rows(ENTITY_METRICS),
        kind=kind,
        span=period.span,
        min_publications=results.origin["min_publications"],
    )
    categories = results.db.sql(
        """
        SELECT *, category_id AS category_openalex_id FROM (
            SELECT journal_id, {{ all }} AS category_id FROM {{ units }}
            UNION ALL
            SELECT entity_id, 'institutions of ' || country_code FROM {{ organisations }}
            WHERE entity_type = 'institution' AND country_code = {{ country }}
        )
        """,
        units=(units := results.db.store(units)),
        all="all countries" if kind == "country" else "all institutions",
        organisations=results.rows(ORGANISATIONS),
        country=country,
    )
    return _ranks(period, units, categories)


def _ranks(period: Period, units: Relation, categories: Relation) -> Relation:
    """As in the evaluation, but without the intervals, which take most of its time."""
    has_rivals = reference_set(period.results.origin) != "baselines"
    db = period.results.db
    return rank_journals(db, units, categories, None, period.span, has_rivals)


def _side_by_side(period: Period, *ranks: Relation, renamed: Relation) -> Relation:
    db, (old, new) = period.results.db, ranks
    return db.store(db.query("analysis/diff/standings.sql", old=old, new=new, renamed=renamed))
