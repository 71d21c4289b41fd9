"""Whether a dump is about the same works as the snapshot."""

from oca_assets.core.database import Database, Relation
from oca_assets.schema import linked
from oca_assets.schema.checks import Finding

_LOW_MATCH_RATE = 0.5


def check_dois(db: Database, rows: Relation, openalex_scan: Relation) -> Finding:
    """At least half of its DOIs are in the snapshot, or half of the snapshot's are in it."""
    return check_match_rate(db, rows.select("doi AS key"), openalex_scan.select("doi AS key"))


def check_ror_ids(db: Database, rows: Relation, openalex_scan: Relation) -> Finding:
    """At least half of its ids are in the snapshot, or half of the snapshot's are in it."""
    named = "unnest(flatten([a.institutions FOR a IN details.authorships])).ror AS key"
    return check_match_rate(db, rows.select("ror AS key"), openalex_scan.select(named))


MATCH_RATE_CHECKS = {linked.ROR: check_ror_ids} | dict.fromkeys(
    (linked.CROSSREF, linked.UNPAYWALL, linked.OPENCITATIONS, linked.CROSSREF_EVENTS), check_dois
)


def check_match_rate(db: Database, theirs: Relation, ours: Relation) -> Finding:
    """Both have a `key`. Either may be a subset of the other, so the better rate counts."""
    (given,) = db.row("SELECT count(DISTINCT key) FROM {{ theirs }}", theirs=theirs)
    if not given:
        return Finding(True, "Not given")
    known, matched = db.row(
        """
        SELECT count(*), count(*) FILTER (key IN (SELECT key FROM {{ theirs }}))
        FROM (SELECT DISTINCT key FROM {{ ours }} WHERE key IS NOT NULL)
        """,
        theirs=theirs,
        ours=ours,
    )
    return Finding(
        matched > 0 and matched >= _LOW_MATCH_RATE * min(given, known),
        f"{matched:,} of its {given:,} identifiers are among the snapshot's {known:,}",
        is_warning=True,
        figures={"identifiers": given, "matched": matched, "match_pct": 100 * matched / given},
    )
