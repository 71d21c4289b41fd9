"""Who cites a journal."""

from collections.abc import Sequence

import pyarrow as pa

from oca_assets.citations.shard_files import ranges_of
from oca_assets.core.database import Database, Relation
from oca_assets.core.shards import in_buckets
from oca_assets.schema.citations import BUCKETS


def citing_journals(
    db: Database,
    flows: Relation,
    identities: Relation,
    journals: Relation,
    years: Sequence[int],
    most: int | None = None,
) -> Relation:
    """For each `journal_id` of `journals`, the `most` journals that cite it most in these citing
    years, as a stored table. `citing_journals.sql` has the columns.
    """
    (buckets,) = db.row(
        "SELECT as_set(list(DISTINCT openalex_number('S', journal_id) % {{ buckets }}))"
        " FROM {{ journals }}",
        buckets=BUCKETS,
        journals=journals,
    )
    flows = db.sql(
        """
        FROM {{ flows }} SEMI JOIN {{ journals }} ON cited_journal_id = journal_id
        WHERE citing_year IN {{ years }} AND bucket IN {{ buckets }}
        """,
        flows=flows,
        journals=journals,
        years=years,
        buckets=buckets,
    )
    parts = (
        db.query(
            "citations/citing_journals.sql",
            flows=in_buckets(flows, shard),
            identities=identities,
            most=most,
        ).to_arrow_table()
        for shard in ranges_of(db, db.count(flows))
    )
    return db.store_arrow(pa.concat_tables(parts))
