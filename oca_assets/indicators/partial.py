"""Journals of which the input has only a part ("The reference set" in docs/method.md)."""

from oca_assets.core.database import Database, Relation

# A release and a later copy of some of its works never hold quite the same works.
LEAST_PCT = 90


def journal_sizes(db: Database, merged: Relation, works: Relation) -> Relation:
    """Each journal's number of works in each year, from `merged_data` and `openalex_works`."""
    return db.query("indicators/journal_sizes.sql", merged=merged, works=works)


def under_every_id(db: Database, sizes: Relation) -> Relation:
    """For a baselines file. A subset may know a journal by only one of its other ids."""
    return db.sql(
        "SELECT publication_year, unnest(list_append(other_ids, journal_id)) AS journal_id,"
        " works_count FROM {{ sizes }}",
        sizes=sizes,
    )


def partial_journals(db: Database, sizes: Relation, in_release: Relation) -> Relation:
    """Both are of the same years. `in_release` has the sizes of a baselines file."""
    return db.sql(
        """
        SELECT publication_year, journal_id, journal_title,
            coalesce(given.works_count, 0) AS works_count,
            in_release.works_count AS release_works_count
        FROM {{ in_release }} AS in_release
        LEFT JOIN {{ sizes }} AS given USING (publication_year, journal_id)
        WHERE 100 * coalesce(given.works_count, 0) < {{ least }} * in_release.works_count
        """,
        sizes=sizes,
        in_release=in_release,
        least=LEAST_PCT,
    )


def of_whole_journals(db: Database, rows: Relation, partial: Relation) -> Relation:
    return db.sql(
        "FROM {{ rows }} ANTI JOIN {{ partial }} USING (publication_year, journal_id)",
        rows=rows,
        partial=partial,
    )
