"""What became of every reference, as a table."""

from oca_assets.core.database import Database, Relation
from oca_assets.schema.citations import CITATION_ACCOUNTS, DROP_REASONS
from oca_assets.storage.manifest import StoredPartition


def citation_accounts(db: Database, links: StoredPartition) -> Relation:
    counts = {"link": links.rows} | {why: links.accounts.filtered[why] for why in DROP_REASONS}
    return db.from_records(
        (
            {"outcome": outcome, "references_count": count, "references_read": links.accounts.read}
            for outcome, count in counts.items()
        ),
        CITATION_ACCOUNTS.types(),
    )
