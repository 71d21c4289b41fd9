"""Checks on the observatory's tables."""

from oca_assets.core.database import Database, Relation
from oca_assets.schema.checks import Finding, expect_none
from oca_assets.schema.observatory import ACCESS_CLASSES, ACCESS_ROUTES

_LOW_MATCH_RATE = 0.5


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


def check_outputs(db: Database, outputs: Relation, merged: Relation) -> Finding:
    violations = """
        SELECT work_id, merged.citations_total, citations_openalex
        FROM {{ merged }} AS merged LEFT JOIN {{ outputs }} ON output_id = work_id
        WHERE merged.journal_id IS NOT NULL AND citations_total IS DISTINCT FROM citations_openalex
        """
    passed = "Every journal article is an output, with the same citations"
    return expect_none(db, violations, passed, "An article differs", outputs=outputs, merged=merged)


def check_weights(db: Database, bridge: Relation) -> Finding:
    violations = """
        SELECT output_id, entity_type, sum(fractional_weight) AS weight
        FROM {{ bridge }} GROUP BY ALL HAVING weight > 1 + 1e-6
        """
    passed = "No output's weights of one kind exceed 1"
    return expect_none(db, violations, passed, "An output's weights exceed 1", bridge=bridge)


def check_access_classes(db: Database, metrics: Relation) -> Finding:
    violations = """
        SELECT entity_type, entity_id, outputs_count FROM {{ metrics }}
        WHERE {% for names in sums %}
            outputs_count IS DISTINCT FROM
            0 {% for name in names %} + {{ (name ~ '_count') | name }} {% endfor %} OR
        {% endfor %} false
        """
    sums = [list(ACCESS_CLASSES), [*ACCESS_ROUTES, "closed"]]
    passed = "The access classes, and the routes, add up to each entity's outputs"
    return expect_none(
        db, violations, passed, "The classes do not add up", metrics=metrics, sums=sums
    )
