"""From the ids of a list to the works that they name."""

from oca_assets.core.database import Relation
from oca_assets.core.settings import Settings
from oca_assets.core.shards import all_of
from oca_assets.schema.articles import ARTICLE_LINKS, JOURNAL_WORKS, MERGED_DATA
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.openalex.countable import counts_unless_retracted, is_countable
from oca_assets.sources.openalex.merged_works import surviving_works
from oca_assets.storage.results import Results


def look_up(results: Results, keys: Relation) -> Relation:
    """For each `line` that names a known work: `work_id`, `publication_year`, `title` if it is at
    hand, and the `reason` if the work is in no row."""
    db = results.db
    found = db.store(_in_rows(results, keys))
    # The scan is far larger than the rows, so it is read only for the lines that they leave open.
    settled = keys.join(found, "kind, key", "semi")
    if db.count(left := db.store(keys.join(settled, "line", "anti"))):
        found = all_of(db, [found, _in_scan(results, left)], by_name=True)
    best = db.sql(
        "FROM {{ keys }} JOIN {{ found }} USING (kind, key)"
        " QUALIFY row_number() OVER (PARTITION BY line ORDER BY preference) = 1",
        keys=keys,
        found=found,
    )
    return db.store(best.select("line, work_id, publication_year, title, reason"))


def _kinds(keys: Relation) -> list[str]:
    return [kind for (kind,) in keys.select("kind").distinct().fetchall()]


def _in_rows(results: Results, keys: Relation) -> Relation:
    db, kinds = results.db, _kinds(keys)
    given = {"links": results.rows(ARTICLE_LINKS), "keys": keys, "kinds": kinds}
    articles = db.store(db.query("analysis/score/in_articles.sql", **given))
    others = keys.join(articles, "kind, key", "anti")
    columns = {"doi": ("doi", "doi_url(key)"), "work": ("work_id", "openalex_url('W', key)")}
    lone = (
        db.sql(
            # Copies of a work have one DOI, and the most cited stands for them.
            """
            SELECT kind, key, work_id, publication_year
            FROM {{ merged }} JOIN {{ keys }} ON {{ column | name }} = wanted
            QUALIFY row_number() OVER (
                PARTITION BY key ORDER BY citations_total DESC, len(work_id), work_id
            ) = 1
            """,
            merged=results.rows(MERGED_DATA).filter("journal_id IS NOT NULL"),
            keys=db.store(
                others.filter(f"kind = '{kind}'")
                .select(f"kind, key, {as_stored} AS wanted")
                .distinct()
            ),
            column=column,
        )
        for kind, (column, as_stored) in columns.items()
        if kind in kinds
    )
    return all_of(db, [articles, *lone], by_name=True)


def _in_scan(results: Results, keys: Relation) -> Relation:
    results.require(OPENALEX_SCAN)
    db, (stored,) = results.db, results.tables.of(OPENALEX_SCAN.name)
    method = Settings(**{name: results.origin[name] for name in JOURNAL_WORKS.settings})
    numbers = keys.filter("kind = 'work'").select("key::BIGINT AS work_number")
    lists = results.home.verified(stored, stored.cache) if "work" in _kinds(keys) else []
    works = db.query(
        "analysis/score/in_scan.sql",
        # A home of format 1 does not know paratext.
        scan=results.rows(OPENALEX_SCAN).select("* REPLACE (flag(is_paratext) = 1 AS is_paratext)"),
        keys=keys.select("kind, key").distinct(),
        kinds=_kinds(keys),
        survivors=surviving_works(db, lists, numbers),
        is_countable=is_countable(method),
        counts_unless_retracted=counts_unless_retracted(method),
    )
    works = db.store(works)
    if not db.count(works):
        return works
    # The work that was found under another name may be in a row after all.
    as_keys = works.select("'work' AS kind, openalex_number('W', work_id)::VARCHAR AS key")
    return db.sql(
        """
        SELECT works.kind, works.key, coalesce(rows.work_id, works.work_id) AS work_id,
            coalesce(rows.publication_year, works.publication_year) AS publication_year,
            coalesce(rows.title, works.title) AS title,
            if(rows.key IS NULL, works.reason, rows.reason) AS reason
        FROM {{ works }} AS works
        LEFT JOIN {{ rows }} AS rows ON openalex_url('W', rows.key) = works.work_id
        """,
        works=works,
        rows=_in_rows(results, db.store(as_keys)),
    )
