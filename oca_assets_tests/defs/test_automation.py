"""The job `refresh` and the two sensors."""

import shutil
import tempfile
import time
from pathlib import Path

import dagster as dg
import pytest

from oca_assets.core.settings import Settings
from oca_assets.defs.definitions import build_definitions
from oca_assets_tests.support.commands import all_rows, file_versions, free_port, oca, value
from oca_assets_tests.support.inputs import record, small_world, write

INPUTS = {"openalex": "openalex", "scielo": "articles.jsonl", "home": "home", "levels": "field"}
RELEASE = "SELECT min(release_date)::VARCHAR FROM metrics"


class Deployment:
    def __init__(self, **settings):
        years = {"start_year": 2020, "end_year": 2020}
        self.definitions = build_definitions(Settings(**INPUTS, **years | settings))
        self.instance, self._cursors = dg.DagsterInstance.local_temp(tempfile.mkdtemp(dir=".")), {}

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

    def materialize(self, *assets, **options):
        given = {"resources": self.definitions.resources, "instance": self.instance}
        return dg.materialize(
            self.definitions.assets, selection=assets, raise_on_error=False, **given, **options
        ).success

    def made(self, asset):
        """Its materializations, from the latest."""
        found = self.instance.fetch_materializations(dg.AssetKey(asset), limit=100).records
        return [record.asset_materialization for record in found]

    def status(self, asset, check):
        key = dg.AssetCheckKey(dg.AssetKey(asset), check)
        return self.instance.get_latest_asset_check_evaluation_record(key).evaluation

    def react(self):
        """Whether the refresh that the sensor asks for succeeds, or why it asks for none."""
        tick = self.tick("refresh_on_new_inputs")
        return self.refresh() if tick.run_requests else tick.skip_message

    def out_of_date(self):
        events = self.tick("watch_inputs").asset_events
        checks = [event for event in events if isinstance(event, dg.AssetCheckEvaluation)]
        found = {check.asset_key.path[0]: check.description for check in checks if not check.passed}
        assert not any(isinstance(event, dg.AssetMaterialization) for event in events)
        assert isinstance(events[-1], dg.AssetObservation) == bool(found)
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
    assert "no such file or folder (given by --scielo" in deployment.out_of_date()["metrics"]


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


def absent_articles():
    write("articles.jsonl", [record(f"P{n}", f"10.1/absent{n}") for n in range(100)])


@pytest.mark.slow
def test_a_failed_refresh_shows_its_check_and_no_table_as_new(run):
    deployment = Deployment()
    assert deployment.refresh()
    (made,) = deployment.made("scielo_merged")
    rows = value("home", "SELECT count(*) FROM scielo_merged")
    assert made.metadata["dagster/partition_row_count"].value == rows
    assert deployment.status("metrics", "conservation").passed

    absent_articles()
    assert not deployment.refresh()
    assert len(deployment.made("scielo_merged")) == len(deployment.made("all_results")) == 1
    assert "not 2020" in deployment.status("merged_data", "coverage").description
    # It is one run, which plans no partition that a termination could mark as failed.
    assert [run.job_name for run in deployment.instance.get_runs()] == ["refresh"] * 2
    planned = deployment.instance.all_logs(
        deployment.instance.get_runs()[0].run_id, dg.DagsterEventType.ASSET_MATERIALIZATION_PLANNED
    )
    assert [event.dagster_event.asset_key.path for event in planned] == [["all_results"]]

    shutil.rmtree("home")
    gone = deployment.out_of_date()
    assert "Not in the home: metrics field|2020" in gone["metrics"]
    assert {"journals", "report", "all_results"} <= gone.keys()


@pytest.mark.slow
def test_a_refresh_that_fails_at_the_index_is_not_green(run):
    deployment = Deployment(search_url=f"http://127.0.0.1:{free_port()}")
    assert not deployment.refresh()
    assert deployment.made("report")
    assert not deployment.made("all_results")
    deployment.tick("watch_inputs")
    assert not deployment.made("all_results")


@pytest.mark.slow
def test_a_passing_year_does_not_hide_anothers_failed_check(run):
    deployment = Deployment(end_year=2021)
    absent_articles()
    assert deployment.materialize("scielo_articles", "article_links")
    for year, passes in (("2020", False), ("2021", True)):
        assert deployment.materialize("openalex_works", "merged_data", partition_key=year) is passes
    latest = deployment.status("merged_data", "coverage")
    assert (latest.passed, latest.severity) == (False, dg.AssetCheckSeverity.ERROR)
    assert "not 2020. 2020: OpenAlex has 0 of 100" in latest.description


@pytest.mark.slow
def test_a_step_that_scores_computes_the_baselines_that_it_lacks_and_stores_none(run):
    small_world(citations=2, date="2026-10-14")
    deployment = Deployment()
    tables = ["openalex_scan", "journal_identities", "article_links", "link_review"]
    tables += ["openalex_works", "journal_works", "merged_data", "unmatched_scielo", "coverage"]
    stored = file_versions("home/tables/cohort_baselines")
    assert deployment.materialize(*tables, partition_key="2020")
    assert deployment.materialize("metrics", "journal_scores", partition_key="field|2020")
    assert file_versions("home/tables/cohort_baselines") == stored
    assert not deployment.made("cohort_baselines")
    run("new")
    assert all_rows("home")["metrics"] == all_rows("new")["metrics"]
    # The home's own are those of the earlier release, and the readers do without them.
    for command in (("explain", "S1", "--year", 2020), ("export", "--out", "out")):
        oca(*command, "--home", "home")
    assert deployment.materialize("article_profiles", "journal_profiles", partition_key="2020")
    for home in ("home", "new"):
        oca("evaluate", "--home", home, "--years", 2020, "--all-journals", "--out", f"{home}.csv")
    assert Path("home.csv").read_text() == Path("new.csv").read_text()
