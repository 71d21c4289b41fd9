"""Which works make one output ("Outputs" in docs/observatory.md)."""

from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import maybe_repeated
from oca_assets.sources.titles import normal_title


def output_versions(db: Database, live_works: Relation, links: Relation) -> Relation:
    """The few works that are not simply an output of their own, as a stored table.

    They are the works of SciELO's articles and the copies of other works, of all years.
    `output_versions.sql` has the columns.
    """
    linked = db.store(db.query("linking/linked_works.sql", links=links))
    others = db.sql(
        """
        SELECT work_number, doi, publication_year, title, output_type, output_journal
        FROM {{ works }} WHERE doi IS NOT NULL AND publication_year IS NOT NULL
        """,
        works=output_works(db, live_works, linked).filter("is_alone"),
    )
    candidates = db.store(maybe_repeated(db, others, ["doi", "publication_year"]))
    db.define(normal_title)
    return db.store(db.query("linking/output_versions.sql", linked=linked, candidates=candidates))


def output_works(db: Database, live_works: Relation, versions: Relation) -> Relation:
    """Every live work that is an output or a version of one, with the columns of `versions`.

    The row in which `work_number = output_number` stands for the output. Nothing is stored, and
    only the columns that are asked for are read.
    """
    return db.query("linking/output_works.sql", live_works=live_works, versions=versions)
