"""The data behind `index.html`, in script files: a page opened from disk may not fetch JSON."""

import json
from pathlib import Path
from typing import Any

from oca_assets.core.database import Relation
from oca_assets.schema.articles import COVERAGE
from oca_assets.schema.common import REASONS
from oca_assets.schema.indicators import JOURNAL_SCORES, METRICS
from oca_assets.storage.partitions import Partition
from oca_assets.storage.results import Results

# A level's categories are spread over files of about this many rows, so no choice loads much.
_ROWS_IN_A_FILE = 100_000


def write_data(folder: Path, name: str, as_json: str) -> None:
    folder.mkdir(exist_ok=True)
    # Parsing a string is several times faster than evaluating a literal of the same size.
    script = f"oca.receive({json.dumps(name)}, JSON.parse({json.dumps(as_json)}));\n"
    (folder / f"{name}.js").write_text(script)


def write_rankings(results: Results, journals: Relation, folder: Path) -> None:
    """`journals` has `journal_id`, `page` and `position`, by which the rankings name a journal."""
    (directory,) = results.db.row(
        "SELECT to_json(coalesce(list([page, journal_title, journal_issn] ORDER BY position), []))"
        "::VARCHAR FROM {{ journals }}",
        journals=journals,
    )
    write_data(folder, "journals", directory)
    for partition in results.partitions(JOURNAL_SCORES):
        with results.db.scope():
            _write_ranking(results, journals, partition, folder)
    for year in results.years(COVERAGE):
        ((rows,),) = results.db.query(
            "publishing/report/coverage.sql",
            coverage=results.rows(COVERAGE, year=year),
            journals=journals,
            reasons=REASONS,
        ).fetchall()
        write_data(folder, f"coverage-{year}", rows)


def _write_ranking(
    results: Results, journals: Relation, partition: Partition, folder: Path
) -> None:
    db, name, level, year = results.db, partition.stem, partition.level, partition.year
    values: dict[str, Any] = {"journals": journals, "periods": results.periods}
    in_categories = db.store(
        db.sql(
            """
            SELECT replace(category_openalex_id, 'https://openalex.org/', '') AS id,
            category_id, position, json_array(
                position, journal_publications_count, cohort_impact_is_comparable,
                {% for span in periods.spans %}
                [round(journal_impact_cohort{{ span.suffix }}, 6), NULL, NULL,
                 round(top_10pct_{{ span.name }}_fractional_share_pct, 6)],
                {% endfor %}
            ) AS row
            FROM {{ metrics }} JOIN {{ journals }} USING (journal_id)
            """,
            metrics=results.rows(METRICS, level, year),
            **values,
        )
    )
    files = 1 + db.count(in_categories) // _ROWS_IN_A_FILE
    categories = db.store(
        in_categories.aggregate(
            f"id, min(category_id) AS name, (hash(id) % {files})::INTEGER AS file", "id"
        )
    )
    for file in range(files):
        (rows,) = db.row(
            """
            SELECT json_group_object(id, rows)::VARCHAR FROM (
                SELECT id, list(row ORDER BY position) AS rows
                FROM {{ rows }} SEMI JOIN (FROM {{ categories }} WHERE file = {{ file }}) USING (id)
                GROUP BY id
            )
            """,
            rows=in_categories,
            categories=categories,
            file=file,
        )
        write_data(folder, f"{name}-{file}", rows or "{}")
    ((overall,),) = db.query(
        "publishing/report/ranking.sql",
        scores=results.rows(JOURNAL_SCORES, level, year),
        categories=categories,
        **values,
    ).fetchall()
    write_data(folder, name, overall)
