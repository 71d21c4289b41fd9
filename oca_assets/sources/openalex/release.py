"""The date of a release, which decides which windows are closed (method: OpenAlex works, 6)."""

from datetime import UTC, date, datetime

from oca_assets.core.database import Database, Relation
from oca_assets.schema.columns import FIRST_CITING_YEAR


def release_facts(db: Database, works: Relation, manifest_date: date | None) -> dict[str, object]:
    """A date in the future is a record's mistake, and says nothing of the release."""
    today = datetime.now(UTC).date()
    release_date = manifest_date
    if release_date is None:
        (release_date,) = db.row(
            "SELECT max(updated_at)::DATE FROM {{ works }} WHERE updated_at::DATE <= {{ today }}",
            works=works,
            today=today,
        )
    if release_date:
        last_citing_year = release_date.year
    else:
        (last_citing_year,) = db.row(
            "SELECT max(entry.year)"
            " FROM (SELECT unnest(citations_by_year) AS entry FROM {{ works }})"
            " WHERE entry.year <= {{ today.year }}",
            works=works,
            today=today,
        )
    return {
        "release_date": release_date and release_date.isoformat(),
        "last_citing_year": max(last_citing_year or 0, FIRST_CITING_YEAR),
    }
