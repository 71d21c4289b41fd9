"""Why a run has no indicator."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.settings import Settings
from oca_assets.sources.openalex.countable import is_countable


def why_no_indicators(db: Database, live_works: Relation, settings: Settings) -> str:
    """Names the first condition of the method that no work is left to meet."""
    live, countable, in_journal, in_years, categorised, first, last = db.row(
        """
        SELECT count(*), count_if(counts), count_if(in_journal), count_if(in_years),
            count_if(in_years AND coalesce(
                {% for level in levels %}{{ (level ~ '_id') | name }}, {% endfor %} NULL
            ) IS NOT NULL),
            min(publication_year) FILTER (in_journal), max(publication_year) FILTER (in_journal)
        FROM (
            SELECT *, {{ is_countable }} AS counts, counts AND len(journals) > 0 AS in_journal,
                in_journal AND publication_year IN {{ years }} AS in_years
            FROM {{ works }}
        )
        """,
        works=live_works,
        is_countable=is_countable(settings),
        years=settings.years,
        levels=settings.levels,
    )
    years = f"{settings.start_year} to {settings.end_year}"
    if not live:
        cause = "every work is deleted or merged away"
    elif not countable:
        types = " or ".join(settings.counted_types)
        cause = f"none of its {live:,} works is a countable {types} (OCA_COUNTED_TYPES)"
    elif not in_journal:
        cause = f"none of its {countable:,} countable works has a journal among its locations"
    elif not in_years:
        cause = f"its journal articles are of {first} to {last}; set --start-year and --end-year"
    elif not categorised:
        cause = f"none of its {in_years:,} journal articles of those years has a primary_topic"
    else:
        cause = "its journal articles are versions of SciELO articles that count in no such year"
    return f"{settings.openalex} gives no indicator for {years}: {cause}. Nothing was published"
