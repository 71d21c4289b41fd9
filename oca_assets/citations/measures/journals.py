"""The journals of the citation graph."""

from oca_assets.core.database import Relation


def journal_titles(identities: Relation) -> Relation:
    """`journal_number` and `journal_title`, from `journal_identities`."""
    own = identities.filter("source_id = journal_id")
    return own.select("source_number AS journal_number, journal.title AS journal_title")
