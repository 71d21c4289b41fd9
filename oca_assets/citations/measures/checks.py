"""Checks that the measures add up."""

from oca_assets.citations.measures.recent_links import last_citing_year
from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Level
from oca_assets.indicators.cohorts import cohort_rows
from oca_assets.schema.checks import Finding, expect_none, of_years_together
from oca_assets.schema.columns import Periods


def check_indicator_totals(
    db: Database,
    rows: Relation,
    citation_links: Relation,
    citation_nodes: Relation,
    periods: Periods,
) -> Finding:
    """In each year the journals' numerators add up to the links."""
    violations = db.query(
        "citations/measures/check_totals.sql",
        indicators=rows,
        links=citation_links,
        last_year=last_citing_year(db, citation_nodes, periods),
    )
    return expect_none(
        violations,
        "In each year the journals' numerators add up to the links",
        "The journals' links do not add up",
    )


def check_indicator_normalisation(db: Database, rows: Relation) -> Finding:
    """The network's shares sum to 100, and its mean influence is 1."""
    violations = db.query("citations/measures/check_normalisation.sql", indicators=rows)
    return expect_none(
        violations,
        "In each year the network's shares sum to 100, its mean influence is 1, and the weighted "
        "links add up to whole outputs",
        "A year's normalised indicators do not add up",
    )


@of_years_together
def check_score_totals(db: Database, rows: Relation, journal_scores: Relation) -> Finding:
    """Each journal has the rows that it has in `journal_scores`."""
    violations = db.sql(
        """
        SELECT journal_id, ours.journal_publications_count AS publications,
            theirs.journal_publications_count AS in_journal_scores,
            references_count, links_count, self_links_count
        FROM {{ scores }} AS ours FULL JOIN {{ journal_scores }} AS theirs
            USING (publication_year, journal_id)
        WHERE publications IS DISTINCT FROM in_journal_scores
            OR links_count NOT BETWEEN self_links_count AND references_count
        """,
        scores=rows,
        journal_scores=journal_scores,
    )
    passed = "Each journal has its rows of journal_scores, and no more links than references"
    return expect_none(violations, passed, "A journal's rows or links do not add up")


def check_score_means(db: Database, rows: Relation, merged_data: Relation, level: Level) -> Finding:
    """Both mean scores are 1, where all the journals have scores."""
    if db.count(
        cohort_rows(db, merged_data, level).join(rows, "publication_year, journal_id", "anti")
    ):
        return Finding(True, "Does not apply: only the journals that are whole have rows")
    violations = db.sql(
        """
        SELECT publication_year,
            mean_of_journals(mncs_distinct, journal_publications_count) AS with_self,
            mean_of_journals(mncs_without_self, journal_publications_count) AS without_self,
            mean_of_journals(mncs_without_author_self, journal_publications_count)
                AS without_authors
        FROM {{ scores }} GROUP BY ALL
        HAVING (abs(with_self - 1) < 1e-9 AND abs(without_self - 1) < 1e-9) IS NOT true
            OR abs(without_authors - 1) >= 1e-9
        """,
        scores=rows,
    )
    passed = "Over all journals both mean scores are 1"
    return expect_none(violations, passed, "The journals' scores do not add up")


def check_pattern_links(db: Database, rows: Relation, journal_citation_flows: Relation) -> Finding:
    """Each pattern's links are those of `journal_citation_flows`."""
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
        patterns=rows,
        flows=journal_citation_flows,
    )
    passed = "Each pattern's links are those of journal_citation_flows"
    return expect_none(violations, passed, "A pattern's links are not those of the flows")
