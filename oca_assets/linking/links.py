"""Which OpenAlex works belong to which SciELO article."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Settings
from oca_assets.core.shards import all_of, count_shards, in_shards
from oca_assets.schema.articles import ARTICLE_LINKS
from oca_assets.schema.common import CATEGORY
from oca_assets.sources.corrections import Corrections
from oca_assets.sources.openalex.countable import counts_unless_retracted, is_countable
from oca_assets.sources.titles import normal_title

# Of the works that share one DOI or title, so many are listed for each article that misses them.
LISTED_WORKS = 3
_BYTES_A_LINK = 5000  # in the lists that gather an article's works, which DuckDB cannot spill


def link_articles(
    db: Database,
    articles: Relation,
    live_works: Relation,
    identities: Relation,
    settings: Settings,
    corrections: Corrections,
) -> Relation:
    if not db.count(articles):
        return db.empty(ARTICLE_LINKS.types())
    db.define(normal_title)
    decided = db.store(resolve_corrections(db, corrections, articles))
    doi_works = db.store(
        db.query("linking/doi_works.sql", articles=articles, live_works=live_works)
    )
    known = {
        "articles": articles,
        "identities": identities,
        "decided": decided,
        "doi_works": doi_works,
    }
    searches = db.store(db.query("linking/title_searches.sql", **known))
    # Few works are candidates. They are found by narrow columns, and only then read whole.
    candidates = db.query(
        "linking/candidates.sql",
        live_works=live_works,
        searches=searches,
        has_searches=db.count(searches) > 0,
        **known,
    )
    known["works"] = db.store(
        db.sql(
            "SELECT * EXCLUDE (details, location_dois)"
            " FROM {{ live_works }} SEMI JOIN {{ candidates }} USING (work_number)",
            live_works=live_works,
            candidates=db.store(candidates),
        )
    )
    claims = db.store(db.query("linking/claims.sql", listed_works=LISTED_WORKS, **known))
    settled = db.store(db.query("linking/winners.sql", claims=claims, **known))
    by_title = db.query("linking/title_claims.sql", settled=settled, searches=searches, **known)
    claims = db.store(settled.union(by_title))

    def linked(articles: Relation, claims: Relation) -> Relation:
        own = known | {"articles": articles, "claims": claims}
        versions = db.query(
            "linking/versions.sql",
            is_countable=is_countable(settings),
            counts_unless_retracted=counts_unless_retracted(settings),
            **own,
        )
        category = [column.name for column in CATEGORY]
        return db.query("linking/links.sql", versions=db.store(versions), category=category, **own)

    shards = count_shards(db, max(db.count(articles), db.count(claims)) * _BYTES_A_LINK)
    if shards == 1:
        return linked(articles, claims)
    divided = (in_shards(rows, "article_id", shards) for rows in (articles, claims))
    return all_of(db, map(db.store, map(linked, *divided)))


def resolve_corrections(db: Database, corrections: Corrections, articles: Relation) -> Relation:
    """Each entry with the articles that its PIDs name, and `article_id` if that is just one."""
    return db.sql(
        """
        WITH names AS (
            SELECT article_id, unnest(flatten(
                [[r.pid, r.pid || ':' || r.collection] FOR r IN records]
            )) AS name
            FROM {{ articles }}
        ),
        named AS (
            SELECT name, as_set(list(article_id)) AS ids FROM names
            WHERE name IN (SELECT unnest([pid, other_pid]) FROM {{ entries }}) GROUP BY name
        )
        SELECT entries.*, as_set(a.ids) AS article_ids, as_set(b.ids) AS other_article_ids,
            if(len(a.ids) = 1, a.ids[1], NULL) AS article_id
        FROM {{ entries }} AS entries
        LEFT JOIN named AS a ON a.name = pid
        LEFT JOIN named AS b ON b.name = other_pid
        """,
        articles=articles,
        entries=corrections.relation(db),
    )
