"""Checks that the indicators add up."""

from oca_assets.core.database import Database, Relation
from oca_assets.schema.checks import Finding, expect_none
from oca_assets.schema.columns import Periods

_TOLERANCE = 1e-9  # for each row of the cohort


def check_cohort_totals(db: Database, metrics: Relation, rows: Relation) -> Finding:
    """`rows` are the cohorts' merged rows, counted here once more."""
    violations = """
        WITH published AS (
            SELECT category_openalex_id,
                [sum(journal_publications_count), min(category_publications_count),
                 max(category_publications_count)] AS counts,
                [sum(journal_citations_total), min(category_citations_total),
                 max(category_citations_total)] AS citations
            FROM {{ metrics }} GROUP BY category_openalex_id
        ),
        counted AS (
            SELECT category_openalex_id, count(*) AS n, sum(citations_total) AS total
            FROM {{ rows }} GROUP BY category_openalex_id
        )
        SELECT category_openalex_id AS cohort, n AS merged_rows, counts[1] AS journal_rows,
            total AS merged_citations, citations[1] AS journal_citations
        FROM published FULL JOIN counted USING (category_openalex_id)
        WHERE counts IS DISTINCT FROM [n, n, n] OR citations IS DISTINCT FROM [total, total, total]
        """
    passed = "Each cohort's journals add up to its rows and its citations"
    return expect_none(
        db, violations, passed, "A cohort's journals do not add up", metrics=metrics, rows=rows
    )


def check_cohort_normalisation(db: Database, metrics: Relation, periods: Periods) -> Finding:
    violations = """
        SELECT category_openalex_id AS cohort
        FROM (SELECT *, journal_publications_count AS n FROM {{ metrics }})
        GROUP BY category_openalex_id
        HAVING NOT coalesce(greatest(
            {% for span in periods.spans %}
            abs(sum(n * journal_impact_cohort{{ span.suffix }}) / sum(n)
                - flag(max(category_citations_total{{ span.suffix }}) > 0)),
            {% for q in periods.percents %}
            abs(sum(n * top_{{ q }}pct_{{ span.name }}_fractional_share_pct) / sum(n) - {{ q }})
                / 100,
            {% endfor %}
            {% endfor %}
            0
        ) < {{ tolerance }}, false)
        """
    passed = "In each cohort the top-x weights sum to x·N and the mean score is 1"
    return expect_none(
        db,
        violations,
        passed,
        "A cohort's weights or scores do not add up",
        metrics=metrics,
        periods=periods,
        tolerance=_TOLERANCE,
    )


def check_score_normalisation(db: Database, scores: Relation, periods: Periods) -> Finding:
    targets = {f"mncs_{span.name}": 1 for span in periods.spans} | {
        f"pp_top_{q}pct_{span.name}": q for span in periods.spans for q in periods.percents
    }
    violations = """
        FROM (
            SELECT unnest({{ targets.keys() | list }}) AS measure,
                unnest({{ targets.values() | list }}) AS expected,
                unnest([{% for name in targets %}
                    weighted_avg({{ name | name }}, journal_publications_count),
                {% endfor %}]) AS found
            FROM {{ scores }} HAVING count(*) > 0
        )
        WHERE NOT coalesce(abs(found / expected - 1) < {{ tolerance }}, false)
        """
    passed = "Over all journals the mean score is 1 and the top-x share is x"
    return expect_none(
        db,
        violations,
        passed,
        "The journals' scores do not add up",
        scores=scores,
        targets=targets,
        tolerance=_TOLERANCE,
    )
