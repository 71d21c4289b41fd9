"""Each entity's outputs by category: entities by outputs, times outputs by categories."""

from collections.abc import Iterator

import pyarrow as pa

from oca_assets.core.arrow_rows import ArrowRows, repeat
from oca_assets.core.database import Database, Relation
from oca_assets.observatory.blocks import StoredBlock
from oca_assets.observatory.entities import Entities
from oca_assets.observatory.matrices import cells_as_matrix, placed


def breakdown(of: Entities, by: str, name: str | None = None) -> ArrowRows:
    """By the outputs' column `by`, whose values the column `name` names."""
    return _counted(of, of.outputs, by, name)


def _counted(
    of: Entities, rows: Relation, by: str, name: str | None = None, amount: str | None = None
) -> ArrowRows:
    """`rows` are outputs, once for each value of `by`. `amount` is added up."""
    categories = numbered_categories(of.db, rows, by, name)
    if not len(categories):
        return ArrowRows([])
    places = of.places()
    cells = rows.join(categories, f"publication_year, {by}").join(places, "output_number")
    shape = len(places), len(categories)
    counts = cells_as_matrix(cells.select("place, category"), *shape)
    amounts = amount and cells_as_matrix(cells.select(f"place, category, {amount}"), *shape)
    names = categories.order("category").select("* EXCLUDE (category, publication_year)")
    labels = names.to_arrow_table()

    def counted(stored: StoredBlock) -> Iterator[pa.Table]:
        entities, members = stored.members(shape[0])
        found = (members @ counts).tocoo()
        if not found.nnz:
            return
        columns = repeat(entities, found.row) | repeat(labels, found.col)
        if amount:
            columns[amount] = (members @ amounts)[found.row, found.col]
        yield pa.table(columns | {"outputs_count": found.data})

    return ArrowRows(map(counted, of.blocks()))


def numbered_categories(db: Database, rows: Relation, by: str, name: str | None) -> Relation:
    """A `category`, from 0, for each year and value of the column `by`."""
    found = db.query("observatory/categories.sql", outputs=rows, by=by, name=name)
    return placed(db, found, "category")


def mentions(of: Entities, events: Relation) -> ArrowRows:
    mentioned = of.db.sql(
        """
        SELECT output_number, publication_year, mention_source,
            sum(records_count)::BIGINT AS mentions_count
        FROM {{ events }} JOIN (
            SELECT output_number, publication_year, unnest(credited_dois) AS doi FROM {{ outputs }}
            WHERE mentions_count > 0
        ) USING (doi)
        GROUP BY ALL
        """,
        outputs=of.outputs,
        events=events,
    )
    return _counted(of, of.db.store(mentioned), "mention_source", amount="mentions_count")
