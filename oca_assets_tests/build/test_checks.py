"""The checks that every table has do fail, and then nothing is published."""

from dataclasses import replace

import pytest

from oca_assets.defs.assets import articles, indicators
from oca_assets.schema.columns import Table
from oca_assets.sources import workbook
from oca_assets_tests.support.commands import all_rows
from oca_assets_tests.support.inputs import write


def test_a_column_of_another_type_fails_the_schema_check(run, monkeypatch):
    before, cast = all_rows("home"), Table.cast

    def careless(table, *arguments):
        rows = cast(table, *arguments)
        return rows.select("* REPLACE ('1' AS is_scielo)") if table.name == "journals" else rows

    monkeypatch.setattr(Table, "cast", careless)
    error = run("home", "--journals", write("j.csv", "journal_id,year\nS1,2020\n"), status=1).err
    assert "journals: the schema check failed: is_scielo is VARCHAR, declared as INTEGER" in error
    assert all_rows("home") == before


@pytest.mark.slow
def test_a_reader_that_loses_a_record_fails_the_accounts_check(run, monkeypatch):
    before, load = all_rows("home"), workbook.load_workbook

    def lossy(*arguments):
        loaded = load(*arguments)
        return replace(loaded, rows=loaded.rows.limit(1))

    monkeypatch.setattr(workbook, "load_workbook", lossy)
    listed = write("j.csv", "journal_id,year\nS1,2020\nS2,2020\n")
    error = run("home", "--journals", listed, status=1).err
    assert "journals: the accounts check failed: 2 read is not 1 kept + 0 rejected" in error
    assert all_rows("home") == before


def test_of_years_that_are_checked_together_only_the_wrong_one_fails(run, monkeypatch):
    recipe = indicators.journal_scores.recipe
    right = recipe.rows

    def careless(batch, journals, openalex_sources):
        # The two errors cancel out over the three years.
        shift = "CASE publication_year WHEN 2020 THEN 0.5 WHEN 2021 THEN -0.5 ELSE 0 END"
        rows = right(batch, journals, openalex_sources)
        return rows.select(f"* REPLACE (mncs_all_time + {shift} AS mncs_all_time)")

    monkeypatch.setitem(vars(recipe), "rows", careless)
    error = run("new", years=(2019, 2021), status=1).err
    assert "2020: the normalisation check failed" in error
    assert "(and 1 more failures)" in error


def test_a_table_is_given_only_the_settings_that_it_declares(run, monkeypatch):
    recipe = articles.coverage.recipe
    monkeypatch.setitem(vars(recipe), "code_version", "careless")
    monkeypatch.setitem(vars(recipe), "rows", lambda settings: settings.min_publications)
    with pytest.raises(AttributeError, match="min_publications is not among the settings"):
        run("home")
