"""A home remembers the settings of the method that were chosen."""

from pathlib import Path

import pytest

from oca_assets.storage.home import Home
from oca_assets.storage.manifest import Manifest
from oca_assets_tests.support.commands import file_versions, materialize, oca, small_run, value
from oca_assets_tests.support.inputs import work, write_snapshot

WORKS = [work(1), work(2, type="review"), work(3, type="letter"), work(4, is_retracted=True)]
ROWS = "SELECT count(*) FROM merged_data"


@pytest.fixture
def run(monkeypatch):
    snapshot = write_snapshot("s", WORKS)

    def with_variables(status=0, **variables):
        with monkeypatch.context() as patch:
            for name, text in variables.items():
                patch.setenv(name, text)
            return oca(*small_run("home", snapshot), status=status)

    return with_variables


@pytest.mark.parametrize(
    ("name", "chosen", "default"),
    [
        ("OCA_COUNTED_TYPES", "article", "article,data-paper,review,software-paper"),
        ("OCA_EXCLUDE_RETRACTED", "false", "true"),
        ("OCA_MIN_PUBLICATIONS", "5", "12"),
    ],
)
@pytest.mark.slow
def test_a_forgotten_setting_stops_the_run_and_any_value_changes_it(run, name, chosen, default):
    run(**{name: chosen})
    before = file_versions("home/tables")
    refusal = run(status=1).err
    assert f"was built with {name}={chosen}, which this run lacks" in refusal
    assert refusal.endswith(f"give {name}={default}\n")
    assert file_versions("home/tables") == before

    assert f"{name} was {chosen} and is now {default}\n" in run(**{name: default}).out
    assert " 0 built" in run().out


@pytest.mark.slow
def test_a_home_with_the_earlier_defaults_takes_the_new_ones_and_keeps_its_own_choices(run):
    run(OCA_COUNTED_TYPES="article", OCA_EXCLUDE_RETRACTED="0", OCA_WINDOWS="2")
    home = Home.open(Path("home"))
    # As version 0.2.0 wrote it, which did not record what was chosen.
    earlier = [stored.model_copy(update={"chosen": None}) for stored in home.manifest().published]
    home.save(Manifest(published=earlier), Path.cwd())

    assert "was built with OCA_WINDOWS=2, which" in run(status=1).err
    summary = run(OCA_WINDOWS="2").out
    assert "OCA_EXCLUDE_RETRACTED was false and is now true, the new default" in summary
    assert value("home", "SELECT list(work_id[-1] ORDER BY work_id) FROM merged_data") == ["1", "2"]


@pytest.mark.slow
def test_dagster_refuses_a_forgotten_setting_too(run):
    run(OCA_COUNTED_TYPES="article")
    env = {"OCA_OPENALEX": "s", "OCA_HOME": "home"}
    result = materialize(env, "*merged_data", "--partition", "2020")
    assert result.returncode != 0
    assert "was built with OCA_COUNTED_TYPES=article" in result.stderr
    assert value("home", ROWS) == 1
