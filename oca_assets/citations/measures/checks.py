"""Checks that the measures add up."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Level
from oca_assets.core.sql import literal
from oca_assets.schema.checks import Finding, expect_none


def check_indicator_totals(
    db: Database, indicators: Relation, links: Relation, last_year: int
) -> Finding:
    violations = db.query(
        "citations/measures/check_totals.sql",
        indicators=indicators,
        links=links,
        last_year=last_year,
    )
    return expect_none(
        db,
        "FROM {{ rows }}",
        "In each year the journals' numerators add up to the links",
        "The journals' links do not add up",
        rows=violations,
    )


def check_indicator_normalisation(db: Database, indicators: Relation) -> Finding:
    violations = db.query("citations/measures/check_normalisation.sql", indicators=indicators)
    return expect_none(
        db,
        "FROM {{ rows }}",
        "In each year the network's shares sum to 100, its mean influence is 1, and the weighted "
        "links add up to whole outputs",
        "A year's normalised indicators do not add up",
        rows=violations,
    )


def check_score_totals(
    db: Database, scores: Relation, journal_scores: Relation, level: Level
) -> Finding:
    """Both are of one year."""
    violations = db.sql(
        """
        SELECT journal_id, ours.journal_publications_count AS publications,
            theirs.journal_publications_count AS in_journal_scores,
            references_count, links_count, self_links_count
        FROM {{ scores }} AS ours FULL JOIN {{ journal_scores }} AS theirs USING (journal_id)
        WHERE publications IS DISTINCT FROM in_journal_scores
            OR links_count NOT BETWEEN self_links_count AND references_count
        """,
        scores=scores,
        journal_scores=journal_scores.filter(f"category_level = {literal(level)}"),
    )
    passed = "Each journal has its rows of journal_scores, and no more links than references"
    return expect_none(
        db, "FROM {{ rows }}", passed, "A journal's rows or links do not add up", rows=violations
    )


def check_score_means(db: Database, scores: Relation, rows: Relation) -> Finding:
    """`rows` are those in a cohort. Unless all their journals have scores, the mean is not 1."""
    if db.count(rows.join(scores, "publication_year, journal_id", "anti")):
        return Finding(True, "Does not apply: only the journals that are whole have rows")
    violations = db.sql(
        """
        SELECT publication_year,
            mean_of_journals(mncs_distinct, journal_publications_count) AS with_self,
            mean_of_journals(mncs_without_self, journal_publications_count) AS without_self
        FROM {{ scores }} GROUP BY ALL
        HAVING (abs(with_self - 1) < 1e-9 AND abs(without_self - 1) < 1e-9) IS NOT true
        """,
        scores=scores,
    )
    passed = "Over all journals both mean scores are 1"
    return expect_none(
        db, "FROM {{ rows }}", passed, "The journals' scores do not add up", rows=violations
    )


def check_pattern_links(db: Database, patterns: Relation, flows: Relation) -> Finding:
    violations = db.sql(
        """
        SELECT citing_year, pattern, donor_journal_id, recipient_journal_id, links_2y,
            sum(links_to_citable_count) AS in_flows
        FROM {{ patterns }} LEFT JOIN (
            SELECT *, citing_journal_id AS donor_journal_id,
                cited_journal_id AS recipient_journal_id
            FROM {{ flows }} WHERE citing_year - cited_year IN (1, 2)
        ) USING (citing_year, donor_journal_id, recipient_journal_id)
        GROUP BY ALL HAVING links_2y IS DISTINCT FROM in_flows
        """,
        patterns=patterns,
        flows=flows,
    )
    passed = "Each pattern's links are those of journal_citation_flows"
    return expect_none(
        db,
        "FROM {{ rows }}",
        passed,
        "A pattern's links are not those of the flows",
        rows=violations,
    )
