"""Checks that linking lost nothing, counted nothing twice and found enough."""

from typing import Any

from oca_assets.core.database import Database, Relation, records
from oca_assets.core.settings import Settings
from oca_assets.core.sql import identifier
from oca_assets.core.text import short
from oca_assets.linking.journals import journal_facts, listed_journals
from oca_assets.linking.links import resolve_corrections
from oca_assets.linking.merging import coverage
from oca_assets.linking.review import accepted
from oca_assets.schema.checks import EXAMPLES, Finding, expect_none
from oca_assets.schema.columns import Periods
from oca_assets.sources.corrections import Corrections

# With fewer articles than this, a low share says too little to stop a run.
MIN_ARTICLES_TO_FAIL = 100
MAX_LISTED_IDS = 200


def check_links(db: Database, rows: Relation, scielo_articles: Relation) -> Finding:
    """Every article is there once, and no work belongs to two."""
    violations = """
        SELECT article_id AS id, 'is not linked exactly once under its year' AS problem
        FROM (
            SELECT article_id, publication_year, 1 AS times FROM {{ articles }}
            UNION ALL SELECT article_id, scielo_year, -1 FROM {{ links }}
        )
        GROUP BY article_id, publication_year HAVING sum(times) <> 0
        UNION ALL
        SELECT id, 'belongs to two articles'
        FROM (SELECT unnest([w.work_id FOR w IN works]) AS id FROM {{ links }})
        GROUP BY id HAVING count(*) > 1
        """
    passed = "Every article is matched or unmatched once, and no work belongs to two"
    wrong = db.sql(violations, articles=scielo_articles, links=rows)
    return expect_none(wrong, passed, "The links do not conserve the articles")


def check_merged(
    db: Database, rows: Relation, openalex_works: Relation, article_links: Relation, year: int
) -> Finding:
    """Every article and work is in one row, with its citations."""
    passed = "Every article and every work is in exactly one row, with its citations"
    wrong = db.query(
        "linking/conservation.sql",
        merged=rows,
        works=openalex_works,
        links=article_links,
        year=year,
    )
    return expect_none(wrong, passed, "The rows do not conserve the articles and works")


def check_unmatched(db: Database, rows: Relation, article_links: Relation, year: int) -> Finding:
    """The year's SciELO articles are the matched ones plus these."""
    articles, matched, listed = db.row(
        """
        SELECT count(*), count(*) FILTER (reason IS NULL), (
            SELECT count(*) FROM {{ unmatched }}
            WHERE work_id NOT IN (SELECT article_id FROM {{ links }} WHERE reason IS NULL)
        )
        FROM {{ links }} WHERE scielo_year = {{ year }}
        """,
        unmatched=rows,
        links=article_links,
        year=year,
    )
    return Finding(
        articles == matched + listed and listed == db.count(rows),
        f"{articles:,} articles: {matched:,} matched, {listed:,} unmatched",
        figures={"articles": articles, "matched": matched, "unmatched": listed},
    )


def check_coverage_totals(
    db: Database, rows: Relation, scielo_articles: Relation, year: int
) -> Finding:
    """The totals are those of the dump."""
    found = db.row(
        "SELECT coalesce(sum(records_count), 0), coalesce(sum(matched_count + unmatched_count), 0)"
        " FROM {{ rows }}",
        rows=rows,
    )
    expected = db.row(
        "SELECT coalesce(sum(len(records)), 0), count(*) FROM {{ articles }}"
        " WHERE publication_year = {{ year }}",
        articles=scielo_articles,
        year=year,
    )
    summary = "{:,} records in {:,} articles; the dump has {:,} in {:,}"
    return Finding(found == expected, summary.format(*found, *expected))


def check_coverage(
    db: Database, article_links: Relation, year: int, periods: Periods, settings: Settings
) -> Finding:
    """OpenAlex has enough of the year's SciELO articles."""
    journals = records(
        db.sql(
            """
            SELECT min(journal_title) AS journal, min(journal_issns[1]) AS issn,
                sum(with_doi_count) AS with_doi, sum(found_count) AS found,
                round(100 * found / with_doi, 1) AS found_pct
            FROM {{ coverage }} GROUP BY journal_key HAVING with_doi > 0
            ORDER BY with_doi - found DESC, found_pct, journal
            """,
            coverage=coverage(db, article_links, [year]),
        )
    )
    if not journals:
        return Finding(True, "No SciELO article of this year has a DOI")
    with_doi, found = (sum(row[name] for row in journals) for name in ("with_doi", "found"))
    # OpenAlex is still catching up with the year of its release.
    is_settled = periods.release_date is not None and year < periods.release_date.year
    fails = (
        is_settled
        and with_doi >= MIN_ARTICLES_TO_FAIL
        and found < with_doi * settings.coverage_fail
    )
    warns = found < with_doi * settings.coverage_warn
    summary = f"OpenAlex has {found:,} of {with_doi:,} SciELO articles with a DOI or a title match"
    summary += f" ({found / with_doi:.1%})"
    if fails:
        summary += (
            f", under OCA_COVERAGE_FAIL ({settings.coverage_fail:.0%}). Is the snapshot whole?"
        )
    return Finding(
        passed=not (fails or warns),
        summary=summary,
        is_warning=not fails,
        figures={"with_doi": with_doi, "found": found, "found_pct": 100 * found / with_doi},
        examples=[row for row in journals if row["found"] < row["with_doi"]][:EXAMPLES],
    )


def check_corrections(
    db: Database, corrections: Corrections, links: Relation, identities: Relation
) -> Finding:
    """Of all but `accept`, which has no effect on the links."""
    if not (total := len(corrections.rows) - len(corrections.of("accept"))):
        return Finding(True, "No corrections")
    idle = db.query(
        "linking/idle_corrections.sql",
        entries=resolve_corrections(db, corrections, links).filter("action <> 'accept'"),
        links=links,
        identities=identities,
    )
    return _applied(records(idle), total)


def check_accepted(db: Database, corrections: Corrections, suggested: Relation) -> Finding:
    """`suggested` are the rows of `link_review`, with the accepted ones."""
    entries = corrections.relation(db).filter("action = 'accept'")
    idle = entries.join(accepted(db, corrections, suggested), "row", "anti").select(
        "\"row\", action, pid, 'link_review has no such row' AS problem"
    )
    return _applied(records(idle.order('"row"')), db.count(entries))


def _applied(idle: list[dict[str, Any]], total: int) -> Finding:
    listed = "; ".join(f"row {row['row']}: {row['problem']}" for row in idle[:EXAMPLES])
    summary = f"{len(idle)} of {total} corrections do not apply ({listed})"
    return Finding(
        not idle,
        summary if idle else f"All {total} corrections apply",
        is_warning=True,
        figures={"corrections": total, "applied": total - len(idle)},
        examples=idle,
    )


def check_workbook_ids(
    db: Database, journals: Relation, journal_identities: Relation, article_links: Relation
) -> Finding:
    """Every id or ISSN that the lists of journals name is a journal of the snapshot."""
    return check_listed(db, journals, journal_facts(db, journal_identities, article_links))


def check_listed(db: Database, workbook: Relation, journals: Relation) -> Finding:
    """`journals` are as `listed_journals` takes them."""
    differing = ("journal_id", "listed_as", "scielo_collection_acronym")
    texts = [
        name
        for name, kind in zip(workbook.columns, workbook.types, strict=True)
        if str(kind) == "VARCHAR" and name not in differing
    ]
    # The workbook's own columns can have any name.
    own = ", ".join(f"{identifier(name)} AS text_{n}" for n, name in enumerate(texts))
    workbook = workbook.select(
        f"journal_id, publication_year, journal_issns, list_number, listed_as, {own}"
    )
    problems = records(
        db.query(
            "linking/workbook_problems.sql",
            workbook=workbook,
            listed=listed_journals(db, workbook, journals, [0]),
            texts=texts,
        )
    )
    if not problems:
        return Finding(True, "Every id and ISSN in the workbook is a journal")
    count = len({row["journal_id"] for row in problems})
    listed = "; ".join(
        f"{short(row['journal_id'])} {row['problem']}" for row in problems[:EXAMPLES]
    )
    return Finding(
        False,
        f"{count:,} of the workbook's ids or ISSNs need a look ({listed})",
        is_warning=True,
        figures={"ids": count},
        examples=problems[:MAX_LISTED_IDS],
    )
