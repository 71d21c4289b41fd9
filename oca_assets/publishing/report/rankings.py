"""The ranking of each year, overall and within each category."""

from functools import reduce

from oca_assets.core.database import Relation
from oca_assets.core.settings import Level
from oca_assets.core.sql import literal
from oca_assets.publishing.category_labels import category_labels
from oca_assets.publishing.report.files import SiteFiles
from oca_assets.publishing.report.journal_pages import SharedRows
from oca_assets.schema.articles import MERGED_DATA
from oca_assets.schema.indicators import JOURNAL_SCORES, METRICS
from oca_assets.schema.observatory import ENTITY_METRICS
from oca_assets.storage.partitions import Partition
from oca_assets.storage.results import Results

# A level's categories are spread over files of about this many rows, so no choice loads much.
_ROWS_IN_A_FILE = 100_000


def journal_access(results: Results, listed: Relation) -> Relation:
    """Each journal's open and diamond shares by year. Without the observatory there are none."""
    db = results.db
    return db.store(
        db.sql(
            """
            SELECT position, publication_year, json_array(
                outputs_count, shown(open_pct), shown(diamond_pct), shown(diamond_unknown_pct)
            ) AS access
            FROM {{ metrics }} JOIN {{ listed }} ON entity_id = journal_id
            WHERE entity_type = 'journal' AND diamond_pct IS NOT NULL
            """,
            metrics=results.rows_if_any(ENTITY_METRICS),
            listed=listed,
        )
    )


def labelled_categories(results: Results, journals: Relation) -> Relation:
    """The categories of those journals at every level, each with its `category_label`."""
    db = results.db

    def labels(level: Level) -> Relation:
        own = results.rows(METRICS, level).join(journals.select("journal_id"), "journal_id", "semi")
        found = category_labels(db, own, results.rows(MERGED_DATA), level)
        return found.select(f"*, {literal(level)} AS category_level")

    each = (labels(level) for level in results.levels(JOURNAL_SCORES) if level)
    return db.store(reduce(Relation.union, each))


def write_rankings(
    results: Results, listed: Relation, shared: SharedRows, files: SiteFiles
) -> None:
    """`listed` has `journal_id`, and the `position` by which a list names the journal."""
    for level in results.levels(JOURNAL_SCORES):
        (names,) = results.db.row(
            """
            SELECT coalesce(json_group_object(id, category_label), '{}')::VARCHAR FROM (
                SELECT without_openalex_url(category_openalex_id) AS id, category_label
                FROM {{ labels }} WHERE category_level = {{ level }} ORDER BY id
            )
            """,
            labels=shared.labels,
            level=level,
        )
        files.write_data(f"categories-{level}", names)
    for partition in results.partitions(JOURNAL_SCORES):
        with results.db.scope():
            ((ranking,),) = results.db.query(
                "publishing/report/ranking.sql",
                scores=results.rows(JOURNAL_SCORES, partition.level, partition.year),
                categories=_write_categories(results, listed, partition, files),
                listed=listed,
                shared=shared,
                periods=results.periods,
            ).fetchall()
            files.write_data(partition.stem, ranking)


def _write_categories(
    results: Results, listed: Relation, partition: Partition, files: SiteFiles
) -> Relation:
    """Returns the `file` that has the category of each `id`."""
    db = results.db
    rows = db.store(
        db.query(
            "publishing/report/category_rankings.sql",
            metrics=results.rows(METRICS, partition.level, partition.year),
            listed=listed,
            periods=results.periods,
        )
    )
    count = 1 + db.count(rows) // _ROWS_IN_A_FILE
    categories = db.store(rows.aggregate(f"id, (hash(id) % {count})::INTEGER AS file", "id"))
    for file in range(count):
        (own,) = db.row(
            """
            SELECT json_group_object(id, rows)::VARCHAR FROM (
                SELECT id, list(row ORDER BY position) AS rows
                FROM {{ rows }} SEMI JOIN (FROM {{ categories }} WHERE file = {{ file }}) USING (id)
                GROUP BY id ORDER BY id
            )
            """,
            rows=rows,
            categories=categories,
            file=file,
        )
        files.write_data(f"{partition.stem}-{file}", own or "{}")
    return categories
