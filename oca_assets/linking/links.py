"""Which OpenAlex works belong to which SciELO article."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Settings
from oca_assets.schema.articles import ARTICLE_LINKS
from oca_assets.schema.common import CATEGORY
from oca_assets.sources.corrections import Corrections
from oca_assets.sources.openalex.countable import is_countable
from oca_assets.sources.titles import normal_title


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
    # Few works are claimed. They are found by their DOIs alone, and only then read whole.
    claims = db.store(
        db.query("linking/claims.sql", articles=articles, live_works=live_works, decided=decided)
    )
    works = db.store(
        db.sql(
            "SELECT * EXCLUDE (details), {{ is_countable }} AS is_countable"
            " FROM {{ live_works }} SEMI JOIN {{ claims }} USING (work_number)",
            is_countable=is_countable(settings),
            live_works=live_works,
            claims=claims,
        )
    )
    settled = db.store(
        db.query("linking/winners.sql", claims=claims, works=works, articles=articles)
    )
    return db.query(
        "linking/links.sql",
        articles=articles,
        works=works,
        claims=settled,
        decided=decided,
        identities=identities,
        category=[column.name for column in CATEGORY],
    )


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
