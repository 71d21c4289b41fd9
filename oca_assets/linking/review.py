"""Links that a person should look at."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Settings
from oca_assets.linking.links import LISTED_WORKS
from oca_assets.schema.articles import LINK_REVIEW
from oca_assets.sources.corrections import Corrections
from oca_assets.sources.openalex.countable import is_countable
from oca_assets.sources.titles import normal_title


def link_review(
    db: Database, links: Relation, live_works: Relation, settings: Settings
) -> Relation:
    if not db.count(links):
        return db.empty(LINK_REVIEW.types())
    db.define(normal_title)
    # Stored first, so that only these few titles are normalised.
    unlinked_works = db.store(
        db.sql(
            """
            FROM (
                SELECT openalex_url('W', work_number) AS work_id, publication_year, title,
                    openalex_url('S', journals[1].number) AS journal_id
                FROM {{ live_works }} WHERE {{ is_countable }}
            )
            SEMI JOIN (
                SELECT scielo_journal_id AS journal_id,
                    unnest(years_around(scielo_year)) AS publication_year
                FROM {{ links }} WHERE reason IS NOT NULL
            ) USING (journal_id, publication_year)
            ANTI JOIN (SELECT unnest([w.work_id FOR w IN works]) AS work_id FROM {{ links }})
            USING (work_id)
            """,
            live_works=live_works,
            links=links,
            is_countable=is_countable(settings),
        )
    )
    return db.query(
        "linking/review.sql",
        links=links,
        unlinked_works=unlinked_works,
        listed_works=LISTED_WORKS,
    )


def accepted(db: Database, corrections: Corrections, suggested: Relation) -> Relation:
    """The `review_id` of each suggestion that an `accept` entry names, with that entry's `row`."""
    return db.query("linking/accepted.sql", entries=corrections.relation(db), suggested=suggested)
