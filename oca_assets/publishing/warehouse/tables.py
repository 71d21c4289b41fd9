"""Replacing the release in an attached database, in one transaction."""

from collections.abc import Sequence
from contextlib import suppress

import duckdb

from oca_assets import __version__
from oca_assets.core.database import Database, Relation
from oca_assets.core.errors import OcaError
from oca_assets.core.progress import log
from oca_assets.core.sql import Sql, identifier
from oca_assets.publishing.citation import Citation
from oca_assets.publishing.release import described_columns, release_rows
from oca_assets.schema.columns import Table
from oca_assets.schema.release import OCA_RELEASE
from oca_assets.storage.results import Results


def replace_release(results: Results, tables: Sequence[Table], database: str, label: str) -> None:
    """`label` is what the user calls the database."""
    db = results.db
    # Every checksum is verified before the transaction, which then need not wait for that.
    rows = {table: release_rows(results, table) for table in tables}
    db.execute("BEGIN")
    try:
        earlier = _earlier_tables(db, database, {table.name for table in tables}, label)
        for name in sorted(earlier):
            db.execute("DROP TABLE {{ table }}", table=_qualified(database, name))
        counts = {}
        for table in tables:
            log.info(f"Copying {table.name}")
            counts[table.name] = _create(results, table, rows[table], database)
        _create(results, OCA_RELEASE, _contents(results, counts), database)
    except Exception:
        with suppress(duckdb.Error):  # after some errors it has rolled back by itself
            db.execute("ROLLBACK")
        raise
    db.execute("COMMIT")
    if gone := sorted(earlier - {*counts, OCA_RELEASE.name}):
        log.warning(f"Removed, because this release does not have them: {', '.join(gone)}")


def _qualified(database: str, table: str) -> Sql:
    return Sql(f"{identifier(database)}.main.{identifier(table)}")


def _earlier_tables(db: Database, database: str, new: set[str], label: str) -> set[str]:
    """Those of the release that is there now. Fails if anything else has a name that is needed."""
    found = db.records(
        """
        SELECT lower(table_name) AS name, table_type = 'BASE TABLE' AS is_table
        FROM information_schema.tables
        WHERE lower(table_catalog) = lower({{ database }}) AND table_schema = 'main'
        """,
        database=database,
    )
    ours = {OCA_RELEASE.name} & {each["name"] for each in found}
    if ours:
        listed = db.records(
            "SELECT table_name FROM {{ table }}", table=_qualified(database, OCA_RELEASE.name)
        )
        ours |= {row["table_name"] for row in listed}
    ours &= {each["name"] for each in found if each["is_table"]}
    if taken := sorted({each["name"] for each in found} & new - ours):
        raise OcaError(
            f"{label} has {', '.join(taken)}, which oca did not publish. Nothing was changed; "
            "rename what is there, or publish to another database"
        )
    return ours


def _create(results: Results, table: Table, rows: Relation, database: str) -> int:
    """Returns the number of rows."""
    target = _qualified(database, table.name)
    (count,) = results.db.row("CREATE TABLE {{ t }} AS FROM {{ rows }}", t=target, rows=rows)
    results.db.execute(
        """
        COMMENT ON TABLE {{ target }} IS {{ description }};
        {% for column in columns %}
        COMMENT ON COLUMN {{ target }}.{{ column.name | name }} IS {{ column.meaning }};
        {% endfor %}
        """,
        target=target,
        description=table.description,
        columns=described_columns(results, table, rows),
    )
    return int(count)


def _contents(results: Results, counts: dict[str, int]) -> Relation:
    citation = Citation.of(results)
    # Not `from_records`: that stores a table, and a transaction writes to one database only.
    return OCA_RELEASE.cast(
        results.db.sql(
            """
            SELECT unnest({{ names }}) AS table_name, unnest({{ counts }}) AS rows_count,
                {{ release_date }} AS release_date, {{ is_synthetic }} AS is_synthetic,
                {{ version }} AS oca_version, {{ citation.id }} AS results_id,
                {{ citation.line() }} AS citation, {{ inputs }} AS inputs
            """,
            names=list(counts),
            counts=list(counts.values()),
            release_date=results.periods.release_date,
            is_synthetic=results.home.is_synthetic,
            version=__version__,
            citation=citation,
            inputs=list(map(": ".join, citation.inputs())),
        )
    )
