"""The Python API."""

import gc
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import oca_assets
from oca_assets import OcaError
from oca_assets.core.database import records
from oca_assets_tests.support.commands import catalog, file_versions
from oca_assets_tests.support.inputs import URL, cohort, write_snapshot

pytestmark = pytest.mark.slow

PAGE = Path(__file__).parents[1] / "docs/python.md"


def test_the_examples_in_the_docs(demo):
    Path("oca-demo").symlink_to(demo)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL):
        exec(example, names)
    trend = catalog(
        demo,
        "SELECT publication_year, mncs_all_time FROM journal_scores"
        " WHERE journal_issn = '0000-004X' AND category_level = 'field' ORDER BY 1",
    )
    assert names["trend"].to_dicts() == trend != []
    (of_2021,) = [row["mncs_all_time"] for row in trend if row["publication_year"] == 2021]
    assert names["journal"].scores.mncs.value == pytest.approx(of_2021)
    assert len(names["best"]) == 5
    assert "scielo" in names["diff"].differences
    assert list(names["moves"].change.abs()) == sorted(names["moves"].change.abs(), reverse=True)


def test_importing_the_package_loads_no_library():
    code = "import sys, oca_assets; print({'duckdb', 'pydantic', 'dagster'} & set(sys.modules))"
    code += "; oca_assets.open_home; print('dagster' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\nFalse\n"


def test_a_copy_is_read_from_its_own_files_and_never_written_to(demo):
    shutil.copytree(demo, "copy")
    before = file_versions("copy"), sorted(Path("copy").rglob("*"))
    with oca_assets.open_home("copy") as home:
        for name in home.tables:
            (expected,) = catalog(demo, f"SELECT count(*) AS n FROM {name}")
            assert len(home.table(name)) == expected["n"]
        assert str(demo) not in home.table("metrics").sql_query()
        assert home.explain("S9900004", 2021).scores.mncs.agrees
        assert home.diff(demo, year=2021).moved == 0
    assert (file_versions("copy"), sorted(Path("copy").rglob("*"))) == before

    for path in Path("copy/.store").rglob("*.parquet"):
        path.write_bytes(path.read_bytes().replace(b"PAR1", b"PAR0", 1))
    with oca_assets.open_home("copy") as home, pytest.raises(OcaError, match=r"coverage.* damaged"):
        home.sql("FROM Coverage")


def test_tables_can_be_joined_and_an_unread_stream_blocks_nothing(demo):
    (expected,) = catalog(demo, "SELECT count(*) AS n FROM coverage")
    with oca_assets.open_home(demo) as home:
        streams = [home.table("coverage").arrow(), home.sql("FROM coverage").arrow()]
        joined = home.table("coverage").join(home.table("metrics"), "journal_id", how="semi")
        assert 0 < len(joined) <= expected["n"]
        assert [stream.read_all().num_rows for stream in streams] == [expected["n"]] * 2


def test_mistakes_are_named(demo):
    with pytest.raises(OcaError, match="nowhere: is not a home"):
        oca_assets.open_home("nowhere")
    with pytest.raises(OcaError, match=r"level is not a setting; did you mean levels\?"):
        oca_assets.run(level="field")
    with oca_assets.open_home(demo) as home:
        with pytest.raises(OcaError, match=r"did you mean journal_scores\?"):
            home.table("journal_score")
        with pytest.raises(OcaError, match=r"did you mean field\?"):
            home.explain("S9900004", 2021, level="fields")
    with pytest.raises(OcaError, match="has been closed"):
        home.table("metrics")


def test_run_explain_and_diff_give_the_methods_figures():
    def run(*journals):
        snapshot = Path(write_snapshot(f"snapshot-{len(journals[0])}", cohort(*journals)))
        return oca_assets.run(openalex=snapshot, start_year=2020, end_year=2020, levels=["field"])

    assert run([1, 3], [0, 4, 12]).rebuilt > 0  # the mean is 4
    shutil.copytree("oca-data", "old")
    unnamed = oca_assets.open_home("old").table("journal_scores")
    gc.collect()
    assert unnamed.select("mncs_all_time").order("1").fetchall()[0] == (0.5,)

    with oca_assets.open_home() as home:
        journal = home.explain("S1", 2020)
        assert [work.citations for work in journal.works] == [3, 1]
        assert (journal.cohorts[0].comparison.cohort_mean, journal.scores.mncs.value) == (4, 0.5)
        assert home.explain(journal.works[0].doi)[0].row.score.value == 0.75
        outcome = run([4], [0, 0, 4])  # the mean is 2
        with pytest.raises(OcaError, match="has been changed by a run; open it again"):
            home.table("metrics")
    with oca_assets.open_home("old") as old:
        first, _ = records(old.diff(outcome.home).changes)
        assert (first["journal_id"], first["old_mncs"], first["new_mncs"]) == (f"{URL}S1", 0.5, 2)


def test_a_home_without_fields_is_explained_at_the_level_that_it_has():
    snapshot = Path(write_snapshot("snapshot", cohort([1, 3], [0, 4, 12])))
    oca_assets.run(openalex=snapshot, start_year=2020, end_year=2020, levels=["subfield"])
    with oca_assets.open_home() as home:
        journal = home.explain("S1", 2020)
        assert (journal.level, journal.scores.mncs.value) == ("subfield", 0.5)
        assert home.diff("oca-data").level == "subfield"
