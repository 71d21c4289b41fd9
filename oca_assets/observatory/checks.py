"""Checks on the observatory's tables."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import count_shards, in_shards
from oca_assets.schema.checks import Finding, expect_none
from oca_assets.schema.columns import Periods
from oca_assets.schema.observatory import ACCESS_CLASSES, ACCESS_ROUTES, LEADING_PERCENTS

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
        FROM {{ merged }} AS merged
        LEFT JOIN (
            SELECT unnest(all_work_ids) AS work_id, citations_openalex,
                article_id IS NULL AND len(all_work_ids) > 1 AS has_copies
            FROM {{ outputs }}
        ) USING (work_id)
        WHERE merged.journal_id IS NOT NULL AND if(
            has_copies,  -- whose citations it has too
            citations_total > citations_openalex,
            citations_total IS DISTINCT FROM citations_openalex
        )
        """
    passed = "Every journal article is an output, with the same citations"
    return expect_none(db, violations, passed, "An article differs", outputs=outputs, merged=merged)


def check_missing_details(db: Database, outputs: Relation) -> Finding:
    """Works that were saved with a few fields, or from a list reply of the API, lack some."""
    total, no_status, no_count, with_authors = db.row(
        """
        SELECT count(*),
            count(*) FILTER (access_source IS NULL AND access_class = 'closed'),
            count(*) FILTER (is_authors_truncated = 1 AND NOT is_list_cut(details)),
            count(details.authorships_count)
        FROM {{ outputs }}
        """,
        outputs=outputs,
    )
    gaps = []
    if no_status:
        gaps.append(f"{no_status:,} of {total:,} outputs have no open_access and count as closed")
    if no_count:
        gaps.append(
            f"{no_count:,} of {total:,} outputs have a cut list of authors and no authors_count, "
            "so the listed authors share the whole weight"
        )
    if total and not with_authors:
        gaps.append("no output has authorships, so there are no authors, institutions or countries")
    summary = "; ".join(gaps) or "Every output's access and number of authors is known"
    return Finding(not gaps, summary, is_warning=True)


def check_weights(db: Database, bridge: Relation) -> Finding:
    violations = """
        SELECT openalex_url('W', output_number) AS output_id, entity_type,
            greatest(sum(fractional_weight), max(weight_with_descendants)) AS weight
        FROM {{ bridge }} WHERE entity_weight(fractional_weight, weight_with_descendants) > 0
        GROUP BY output_number, entity_type HAVING weight > 1 + 1e-6
        """
    passed = "No output's weights of one kind exceed 1"
    for some in in_shards(bridge, "output_number", count_shards(db, db.count(bridge) * 40)):
        found = expect_none(db, violations, passed, "An output's weights exceed 1", bridge=some)
        if not found.passed:
            break
    return found


def check_access_classes(db: Database, metrics: Relation) -> Finding:
    violations = """
        SELECT entity_type, entity_id, outputs_count FROM {{ metrics }}
        WHERE {% for names in sums %}
            outputs_count IS DISTINCT FROM
            0 {% for name in names %} + {{ (name ~ '_count') | name }} {% endfor %} OR
        {% endfor %} diamond_count > oa_journal_count
        """
    sums = [list(ACCESS_CLASSES), [*ACCESS_ROUTES, "closed"]]
    passed = "The access classes, and the routes, add up to each entity's outputs"
    return expect_none(
        db, violations, passed, "The classes do not add up", metrics=metrics, sums=sums
    )


def check_world(
    db: Database,
    metrics: Relation,
    bridge: Relation,
    outputs: Relation,
    merged: Relation,
    periods: Periods,
    is_own_reference: bool = True,
) -> Finding:
    """Where the cohorts are other rows than `merged`, the world is the outputs' own mean."""
    figures: list[dict[str, object]] = []
    for span in (span.name for span in periods.spans):
        figures.append(
            {"name": f"fractional_mncs_{span}", "source": f"score_{span}", "scale": 1, "world": 1}
        )
        figures += [
            {
                "name": f"fractional_pp_top_{q}pct_{span}",
                "source": f"top_{q}pct_{span}_weight",
                "scale": 100,
                "world": q,
            }
            for q in LEADING_PERCENTS
        ]
    means = db.query(
        "observatory/world_means.sql",
        metrics=metrics,
        bridge=bridge,
        outputs=outputs,
        merged=merged,
        kinds=["country", "institution"],
        figures=figures,
        is_own_reference=is_own_reference,
    )
    return expect_none(
        db,
        "FROM {{ means }} WHERE abs(world - expected) > 1e-6 * greatest(expected, 1)",
        "The fractional figures of countries, and of institutions, add up to the outputs'",
        "The fractional figures do not add up to the outputs'",
        means=means,
    )
