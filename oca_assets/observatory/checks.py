"""Checks on the observatory's tables."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import count_shards, in_shards
from oca_assets.schema.checks import Finding, expect_none, of_years_together
from oca_assets.schema.columns import Periods
from oca_assets.schema.indicators import ReferenceKind
from oca_assets.schema.observatory import ACCESS_CLASSES, ACCESS_ROUTES, LEADING_PERCENTS


def check_outputs(db: Database, rows: Relation, merged_data: Relation) -> Finding:
    """Every journal article is an output, with the same citations."""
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
    wrong = db.sql(violations, outputs=rows, merged=merged_data)
    return expect_none(wrong, passed, "An article differs")


def check_missing_details(db: Database, rows: Relation) -> Finding:
    """The works say how open they are and how many authors they have."""
    # Works that were saved with a few fields, or from a list reply of the API, lack some.
    total, no_status, no_count, with_authors = db.row(
        """
        SELECT count(*),
            count(*) FILTER (access_source IS NULL AND access_class = 'closed'),
            count(*) FILTER (is_authors_truncated = 1 AND NOT is_list_cut(details)),
            count(details.authorships_count)
        FROM {{ outputs }}
        """,
        outputs=rows,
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


def check_weights(db: Database, rows: Relation) -> Finding:
    """An output's fractional weights of one kind never exceed 1."""
    violations = """
        SELECT openalex_url('W', output_number) AS output_id, entity_type,
            greatest(sum(fractional_weight), max(weight_with_descendants)) AS weight
        FROM {{ rows }} WHERE entity_weight(fractional_weight, weight_with_descendants) > 0
        GROUP BY output_number, entity_type HAVING weight > 1 + 1e-6
        """
    passed = "No output's weights of one kind exceed 1"
    for some in in_shards(rows, "output_number", count_shards(db, db.count(rows) * 40)):
        wrong = db.sql(violations, rows=some)
        found = expect_none(wrong, passed, "An output's weights exceed 1")
        if not found.passed:
            break
    return found


@of_years_together
def check_access_classes(db: Database, rows: Relation) -> Finding:
    """The access classes add up to the outputs."""
    violations = """
        SELECT entity_type, entity_id, outputs_count FROM {{ metrics }}
        WHERE {% for names in sums %}
            outputs_count IS DISTINCT FROM
            0 {% for name in names %} + {{ (name ~ '_count') | name }} {% endfor %} OR
        {% endfor %} diamond_count + diamond_unknown_count > oa_journal_count
        """
    sums = [list(ACCESS_CLASSES), [*ACCESS_ROUTES, "closed"]]
    passed = "The access classes, and the routes, add up to each entity's outputs"
    wrong = db.sql(violations, metrics=rows, sums=sums)
    return expect_none(wrong, passed, "The classes do not add up")


def check_world(
    db: Database,
    rows: Relation,
    output_entities: Relation,
    outputs: Relation,
    merged_data: Relation,
    periods: Periods,
    reference_set: ReferenceKind,
) -> Finding:
    """The fractional figures put the reference set at 1."""
    # Where the cohorts are other rows than `merged_data`, the world is the outputs' own mean.
    figures = [
        {"name": f"fractional_{name}", "source": source, "scale": scale, "world": world}
        for span in (span.name for span in periods.spans)
        for name, source, scale, world in [
            (f"mncs_{span}", f"score_{span}", 1, 1),
            *(
                (f"pp_top_{q}pct_{span}", f"top_{q}pct_{span}_weight", 100, q)
                for q in LEADING_PERCENTS
            ),
        ]
    ]
    means = db.query(
        "observatory/world_means.sql",
        metrics=rows,
        output_entities=output_entities,
        outputs=outputs,
        merged=merged_data,
        kinds=["country", "institution"],
        figures=figures,
        is_own_reference=reference_set != "baselines",
    )
    wrong = db.sql(
        "FROM {{ means }} WHERE abs(world - expected) > 1e-6 * greatest(expected, 1)", means=means
    )
    return expect_none(
        wrong,
        "The fractional figures of countries, and of institutions, add up to the outputs'",
        "The fractional figures do not add up to the outputs'",
    )
