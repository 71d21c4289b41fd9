"""A user's own assets beside ours."""

import re
from pathlib import Path

import dagster as dg
import duckdb
import pyarrow as pa
import pytest

from oca_assets.core.settings import Settings
from oca_assets.defs.definitions import build_definitions
from oca_assets_tests.support.commands import catalog, oca, process, value
from oca_assets_tests.support.inputs import write

DOCS = Path(__file__).parents[2] / "docs/dagster.md"
INPUTS = {"openalex": "openalex", "scielo": "articles.jsonl", "home": "home", "levels": "field"}


def materialize(*assets, last_year=2020, **options):
    settings = Settings(**INPUTS, start_year=2020, end_year=last_year)
    definitions = dg.Definitions.merge(build_definitions(settings), dg.Definitions(assets))
    return dg.materialize(
        definitions.assets,
        selection=assets,
        resources=definitions.resources,
        raise_on_error=False,
        **options,
    )


@pytest.mark.slow
def test_the_example_in_the_docs(run):
    write("my_assets.py", re.search(r"```python\n(.*?)```", DOCS.read_text(), re.S)[1])
    env = {f"OCA_{name.upper()}": given for name, given in INPUTS.items()}
    env |= {"OCA_START_YEAR": 2020, "OCA_END_YEAR": 2020}
    arguments = ("asset", "materialize", "-f", "my_assets.py", "--select", "journal_sizes")
    result = process("dagster", *arguments, env=env)
    assert result.returncode == 0, result.stderr
    # Of the twenty works of 2020, each journal has ten.
    assert [row["articles"] for row in catalog("home", "FROM journal_sizes")] == [10, 10]


def test_relations_and_arrow_tables_in_and_out(run):
    @dg.asset
    def as_arrow(metrics: pa.Table) -> pa.Table:
        return metrics.select(["journal_id", "journal_publications_count"])

    @dg.asset(key_prefix="team")
    def total(as_arrow):
        return as_arrow.query(
            "given", "SELECT sum(journal_publications_count)::INT AS n FROM given"
        )

    @dg.asset
    def elsewhere():
        return duckdb.connect().sql("SELECT 1 AS n")

    @dg.asset
    def as_stream(metrics):
        return metrics.aggregate("sum(journal_publications_count)::INT").arrow()

    assert materialize(as_arrow, total, elsewhere, as_stream).success
    assert value("home", "FROM as_stream") == 20
    assert " 0 built" in run("home").out
    assert (value("home", "FROM team__total"), value("home", "FROM elsewhere")) == (20, 1)
    assert value("home", "SELECT release_date FROM partitions WHERE asset = 'team__total'")
    oca("export", "--home", "home", "--out", "out")


@pytest.mark.slow
def test_a_range_is_split_by_year_and_no_row_is_lost(run):
    run("home", years=(2020, 2021))
    by_year = {
        "partitions_def": dg.StaticPartitionsDefinition(["2020", "2021"]),
        "backfill_policy": dg.BackfillPolicy.single_run(),
    }
    ends = {
        "dagster/asset_partition_range_start": "2020",
        "dagster/asset_partition_range_end": "2021",
    }

    @dg.asset(**by_year)
    def per_year(merged_data):
        return merged_data.aggregate("publication_year, count(*) AS n")

    @dg.asset(**by_year)
    def shifted(merged_data):
        return merged_data.select("publication_year + 1 AS publication_year")

    @dg.asset(**by_year)
    def yearless(merged_data):
        return merged_data.select("work_id")

    result = materialize(per_year, shifted, yearless, last_year=2021, tags=ends)
    errors = str([event.event_specific_data for event in result.get_step_failure_events()])
    assert "shifted: 19 rows belong to none of the partitions" in errors
    assert "give them the column publication_year" in errors
    assert duckdb.sql("FROM 'home/tables/per_year/2021.parquet'").fetchall() == [(2021, 19)]
