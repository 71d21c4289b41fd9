"""The United Nations' Sustainable Development Goals, as OpenAlex assigns them to works."""

from oca_assets.core.database import Database, Relation

# In the order of their numbers, from 1.
GOALS = (
    "No poverty",
    "Zero hunger",
    "Good health and well-being",
    "Quality education",
    "Gender equality",
    "Clean water and sanitation",
    "Affordable and clean energy",
    "Decent work and economic growth",
    "Industry, innovation and infrastructure",
    "Reduced inequalities",
    "Sustainable cities and communities",
    "Responsible consumption and production",
    "Climate action",
    "Life below water",
    "Life on land",
    "Peace, justice and strong institutions",
    "Partnerships for the goals",
)


def goals_of(db: Database, outputs: Relation) -> Relation:
    """Each output once for each of its goals."""
    return db.sql(
        """
        SELECT * EXCLUDE (goal), openalex_url('sdgs/', goal) AS sdg_id, {{ names }}[goal] AS sdg
        FROM (
            SELECT output_number, publication_year, access_class, citations_openalex,
                unnest(sdgs) AS goal
            FROM {{ outputs }}
        )
        WHERE goal BETWEEN 1 AND {{ names | length }}
        """,
        outputs=outputs,
        names=GOALS,
    )
