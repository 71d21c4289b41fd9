"""The checks of the citation graph's links."""

from oca_assets.citations.shard_files import ranges_of
from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import in_buckets
from oca_assets.schema.checks import Finding, check_unique_key
from oca_assets.schema.columns import Table
from oca_assets.storage.manifest import StoredPartition


def check_key_by_bucket(db: Database, table: Table, rows: Relation) -> Finding:
    """No two rows share the table's key, and none lacks it."""
    for buckets in ranges_of(db, db.count(rows)):  # rows with one key have one bucket
        found = check_unique_key(db, table, in_buckets(rows, buckets))
        if not found.passed:
            break
    return found


def check_accounts(stored: StoredPartition) -> Finding:
    """References read = links + dropped, by reason."""
    links_count, accounts = stored.rows, stored.accounts
    dropped = sum(accounts.filtered.values())
    adds_up = accounts.read == links_count + dropped
    reasons = ", ".join(f"{count:,} {why}" for why, count in accounts.filtered.items() if count)
    return Finding(
        adds_up,
        f"{accounts.read:,} references read {'=' if adds_up else 'is not'} {links_count:,} links"
        f" + {dropped:,} dropped{f' ({reasons})' if reasons else ''}",
        figures={"read": accounts.read, "links": links_count} | accounts.filtered,
    )


def check_recount(
    db: Database, rows: Relation, citation_nodes: Relation, stored: StoredPartition
) -> Finding:
    """The links hold at least half of the citations in `cited_by_count`."""
    # OpenAlex counts references between works, so a link counts for all that it stands for.
    recounted, stated = db.row(
        "SELECT (SELECT coalesce(sum(references_count), 0) FROM {{ links }}),"
        " (SELECT coalesce(sum(citations_total), 0) FROM {{ nodes }})",
        links=rows,
        nodes=citation_nodes,
    )
    figures = {"recounted": recounted, "cited_by_count": stated}
    # Rounded down, so that a failure never reads as 50%.
    share = f" ({1000 * recounted // stated / 10}%)" if stated else ""
    summary = f"the links hold {recounted:,} citations{share} and cited_by_count has {stated:,}"
    if 2 * recounted >= stated:
        return Finding(True, summary, figures=figures)
    cause = (
        "most citing works are not here, or were saved without referenced_works"
        if stored.accounts.read
        else "no work has referenced_works"
    )
    return Finding(
        False,
        f"{summary}: {cause}. The citations group needs a whole release of OpenAlex, with every "
        "field. For these works, leave out --citations and unset OCA_CITATIONS",
        figures=figures,
    )


def check_flows(db: Database, rows: Relation, citation_links: Relation) -> Finding:
    """Every link between two journals is in one flow."""
    summed, expected = db.row(
        "SELECT (SELECT coalesce(sum(links_count), 0) FROM {{ flows }}), (SELECT"
        " count(citing_journal_number + cited_journal_number + citing_year + cited_year)"
        " FROM {{ links }})",
        flows=rows,
        links=citation_links,
    )
    return Finding(
        summed == expected, f"The flows hold {summed:,} of the {expected:,} links between journals"
    )
