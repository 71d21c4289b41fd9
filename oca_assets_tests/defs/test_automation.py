"""The job `refresh` and the two sensors."""

import time
from pathlib import Path

import dagster as dg
import pytest

from oca_assets.core.settings import Settings
from oca_assets.defs.definitions import build_definitions
from oca_assets_tests.support.commands import all_rows, value
from oca_assets_tests.support.inputs import record, small_world, write

INPUTS = {"openalex": "openalex", "scielo": "articles.jsonl", "home": "home", "levels": "field"}
RELEASE = "SELECT min(release_date)::VARCHAR FROM metrics"


class Deployment:
    def __init__(self, **settings):
        years = {"start_year": 2020, "end_year": 2020}
        self.definitions = build_definitions(Settings(**INPUTS, **years | settings))
        self.instance, self._cursors = dg.DagsterInstance.ephemeral(), {}

    def tick(self, sensor):
        context = dg.build_sensor_context(
            self.instance, self._cursors.get(sensor), definitions=self.definitions
        )
        tick = self.definitions.resolve_sensor_def(sensor).evaluate_tick(context)
        self._cursors[sensor] = tick.cursor
        return tick

    def refresh(self, **years):
        config = {"ops": {"all_results": {"config": years}}}
        job = self.definitions.resolve_job_def("refresh")
        return job.execute_in_process(config, self.instance, raise_on_error=False).success

    def react(self):
        """Whether the refresh that the sensor asks for succeeds, or why it asks for none."""
        tick = self.tick("refresh_on_new_inputs")
        return self.refresh() if tick.run_requests else tick.skip_message

    def out_of_date(self):
        events = self.tick("watch_inputs").asset_events
        checks = [event for event in events if isinstance(event, dg.AssetCheckEvaluation)]
        found = {check.asset_key.path[0]: check.description for check in checks if not check.passed}
        assert (events[-1].asset_key == dg.AssetKey("all_results")) == (not found)
        return found


def test_what_is_out_of_date_shows_on_its_assets(run):
    deployment = Deployment()
    assert deployment.out_of_date() == {}
    assert deployment.tick("watch_inputs").skip_message == "Nothing has changed"
    changed = Deployment(min_publications=5).out_of_date()
    assert set(changed) == {"metrics", "journal_scores"}
    assert "metrics field|2020. Changed: min_publications" in changed["metrics"]

    small_world(citations=2, date="2026-10-14")
    changed = deployment.out_of_date()
    assert "Changed: openalex" in changed["openalex_scan"]
    assert "journals" not in changed
    assert "merged_data" in changed
    Path("articles.jsonl").unlink()
    assert "no such file or folder (OCA_SCIELO)" in deployment.out_of_date()["metrics"]


@pytest.mark.slow
def test_the_sensor_refreshes_the_tables_and_the_report(run):
    deployment = Deployment()
    assert deployment.react() == "Every table is up to date"
    small_world(citations=2, date="2026-10-14")
    assert deployment.react() is True
    assert value("home", RELEASE) == "2026-10-14"
    assert "2026-10-14" in Path("home/report/index.html").read_text()
    assert deployment.react() == "Every table is up to date"

    small_world(citations=3, date="2026-11-14")
    run("home")  # which writes no report
    assert deployment.react() is True
    assert "2026-11-14" in Path("home/report/index.html").read_text()
    assert deployment.react() == "Every table is up to date"
    Path("openalex/data/jsonl/works/updated_date=2026-03-01/part_0001.gz").unlink()
    assert "is in the manifest but missing" in deployment.react()


@pytest.mark.slow
def test_the_sensor_tries_a_failed_refresh_again(run, monkeypatch):
    deployment, before = Deployment(), all_rows("home")
    write("articles.jsonl", [record(f"P{n}", f"10.1/absent{n}") for n in range(100)])
    assert [deployment.react(), deployment.react()] == [False, False]
    assert all_rows("home") == before
    assert "The refresh failed 2 times on these inputs" in deployment.react()
    with monkeypatch.context() as patch:
        later = time.time() + 601
        patch.setattr(time, "time", lambda: later)
        assert deployment.tick("refresh_on_new_inputs").run_requests
    write("articles.jsonl", [record("A", "10.1/w4")])
    assert deployment.tick("refresh_on_new_inputs").run_requests


@pytest.mark.slow
def test_the_job_takes_a_range_of_years(run):
    assert Deployment(start_year=2019, end_year=2021).refresh(start_year=2021)
    built = "SELECT list(DISTINCT publication_year ORDER BY publication_year) FROM metrics"
    assert value("home", built) == [2020, 2021]
