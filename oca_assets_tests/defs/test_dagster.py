"""The assets under Dagster's own commands, daemon and sensor."""

import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
import pytest
import requests

from oca_assets_tests.support.commands import (
    BIN,
    all_rows,
    dagster_home,
    file_versions,
    free_port,
    is_listening,
    materialize,
    oca,
    small_run,
    value,
    wait_until,
)
from oca_assets_tests.support.inputs import record, small_world, work, write, write_snapshot

pytestmark = pytest.mark.slow
BY_YEAR = "*merged_data,unmatched_scielo,scielo_merged,journals"
WORKSPACE = Path(__file__).parents[2] / "workspace.yaml"


def environment(snapshot, dump, home):
    return {
        "OCA_OPENALEX": snapshot,
        "OCA_SCIELO": str(dump),
        "OCA_HOME": home,
        "OCA_START_YEAR": "2019",
        "OCA_END_YEAR": "2021",
        "OCA_LEVELS": "field,topic",
        "DAGSTER_HOME": dagster_home(f"dagster-{home}"),
    }


def check_statuses(instance, asset, check):
    key = dg.AssetCheckKey(dg.AssetKey(asset), check)
    infos = instance.event_log_storage.get_asset_check_partition_info([key])
    return {
        i.partition_key: i.latest_execution_status.value
        for i in infos
        if i.partition_key and i.is_current
    }


def reference_rows(snapshot, dump):
    oca(
        *small_run(
            "reference", snapshot, "--scielo", dump, years=(2019, 2021), levels=("field", "topic")
        )
    )
    return all_rows("reference")


def test_single_partitions_and_ranges_give_the_rows_of_oca_run():
    snapshot, dump = small_world()
    env = environment(snapshot, dump, "home")
    too_early = materialize(env, "metrics", "--partition", "field|2020")
    assert too_early.returncode != 0
    assert "Materialize journals first" in too_early.stderr
    for selection, *options in [
        (BY_YEAR, "--partition", "2021"),
        (BY_YEAR, "--partition-range", "2019...2020"),
        ("metrics", "--partition", "topic|2020"),
        ("metrics", "--partition-range", "field|2019...topic|2021"),
    ]:
        result = materialize(env, selection, *options)
        assert result.returncode == 0, result.stderr
        assert not any(word in result.stderr for word in ("BetaWarning", "PreviewWarning"))
    rows, expected = all_rows("home"), reference_rows(snapshot, dump)
    assert rows["metrics"]
    assert rows == {name: expected[name] for name in rows}

    with dg.DagsterInstance.from_config(env["DAGSTER_HOME"]) as instance:
        assert check_statuses(instance, "merged_data", "coverage") == dict.fromkeys(
            ("2019", "2020", "2021"), "SUCCEEDED"
        )
        assert (
            list(check_statuses(instance, "metrics", "conservation").values()) == ["SUCCEEDED"] * 6
        )
        wanted = dg.AssetRecordsFilter(dg.AssetKey("merged_data"), asset_partitions=["2020"])
        metadata = (
            instance.fetch_materializations(wanted, limit=1)
            .records[0]
            .asset_materialization.metadata
        )
    assert metadata["dagster/partition_row_count"].value == 21
    assert len(metadata["preview"].records) == 5
    assert metadata["coverage"].value == (
        "OpenAlex has 2 of 2 SciELO articles with a DOI or a title match (100.0%)"
    )
    assert metadata["origin"].value["release_date"] == "2026-06-30"


def poorly_covered():
    dump = [record(f"P{n}", f"10.1/w{n}") for n in range(100)]
    return write_snapshot("poor", [work(n) for n in range(10)]), write("poor.jsonl", dump)


def test_a_failed_check_exits_non_zero_and_keeps_the_last_good_rows():
    snapshot, dump = small_world()
    reference_rows(snapshot, dump)
    before = file_versions("reference/tables/merged_data") | file_versions(
        "reference/tables/metrics"
    )
    env = environment(*poorly_covered(), "reference")
    result = materialize(env, BY_YEAR, "--partition-range", "2019...2021")
    assert result.returncode != 0
    assert "merged_data 2020: the coverage check failed: OpenAlex has 10 of 100" in result.stderr
    result = materialize(env, "metrics", "--partition", "field|2020")
    assert "Materialize merged_data 2020 first" in result.stderr
    assert before.items() <= file_versions("reference/tables").items()
    with dg.DagsterInstance.from_config(env["DAGSTER_HOME"]) as instance:
        assert check_statuses(instance, "merged_data", "coverage") == {
            "2019": "SUCCEEDED",
            "2020": "FAILED",
            "2021": "SUCCEEDED",
        }
        # The asset's page shows the latest result, so that must be the one for the whole range.
        key = dg.AssetCheckKey(dg.AssetKey("merged_data"), "coverage")
        latest = instance.get_latest_asset_check_evaluation_record(key).evaluation
    assert not latest.passed
    assert "2 of 3 partitions pass; not 2020" in latest.description
    assert latest.metadata["details"].records[0].data["journal"] == "Revista 1"


def test_dagster_names_the_variable_of_a_wrong_or_forgotten_input(run):
    env = {"OCA_OPENALEX": "openalex", "OCA_HOME": "home"}
    before = file_versions("home/tables")
    assert "(OCA_WITHOUT=scielo)" in materialize(env, "journals,scielo_articles").stderr
    wrong = materialize(env | {"OCA_SCIELO": "nowhere"}, "scielo_articles")
    assert "nowhere: no such file or folder (given by --scielo or OCA_SCIELO)" in wrong.stderr
    assert file_versions("home/tables") == before


def test_with_no_source_dagster_works_on_the_sample_and_says_so():
    result = materialize({"OCA_HOME": "real"}, "journals")
    assert result.returncode == 0, result.stderr
    assert "synthetic sample in ./oca-demo" in result.stderr
    assert value("oca-demo", "SELECT count(*) FROM journals") > 0
    assert not Path("real").exists()


@contextmanager
def dagster_dev(env):
    port = free_port()
    with open("dev.log", "w") as log:
        server = subprocess.Popen(
            [BIN / "dagster", "dev", "-w", WORKSPACE, "-h", "127.0.0.1", "-p", str(port)],
            env=os.environ | env,
            stdout=log,
            stderr=log,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )

    def graphql(query, **variables):
        reply = requests.post(
            f"http://127.0.0.1:{port}/graphql",
            json={"query": query, "variables": variables},
            timeout=60,
        )
        assert "errors" not in reply.json(), reply.text
        return next(iter(reply.json()["data"].values()))

    try:
        wait_until(lambda: is_listening(port))
        yield graphql
    finally:
        server.send_signal(signal.SIGINT)
        try:
            server.wait(30)
        except subprocess.TimeoutExpired:
            os.killpg(server.pid, signal.SIGKILL)


def backfill(graphql, assets):
    launched = graphql(
        """mutation($p: LaunchBackfillParams!) { launchPartitionBackfill(backfillParams: $p) {
             ... on LaunchBackfillSuccess { backfillId } ... on PythonError { message } } }""",
        p={"assetSelection": [{"path": [name]} for name in assets], "allPartitions": True},
    )
    query = "query($id: String!) { partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status } } }"  # noqa: E501

    def final_status():
        status = graphql(query, id=launched["backfillId"])["status"]
        return status if status != "REQUESTED" else None

    return wait_until(final_status, 400, every=1)


def test_a_backfill_gives_the_same_rows_and_stops_at_a_failed_check():
    snapshot, dump = small_world()
    assets = [
        "openalex_scan",
        "journal_identities",
        "scielo_articles",
        "journals",
        "article_links",
        "openalex_works",
        "merged_data",
        "cohort_baselines",
        "metrics",
    ]
    with dagster_dev(environment(snapshot, dump, "home")) as graphql:
        assert backfill(graphql, assets) == "COMPLETED_SUCCESS"
        rows, expected = all_rows("home"), reference_rows(snapshot, dump)
        assert rows["metrics"]
        assert rows == {name: expected[name] for name in rows}

        write(dump, [record(f"P{n}", f"10.1/absent{n}") for n in range(100)])
        assert (
            backfill(graphql, ["scielo_articles", "article_links", "openalex_works"])
            == "COMPLETED_SUCCESS"
        )
        stale = graphql(
            '{ assetNodeOrError(assetKey: {path: ["merged_data"]})'
            " { ... on AssetNode { staleStatusByPartition } } }"
        )
        assert stale["staleStatusByPartition"] == ["STALE"] * 3
        assert (
            backfill(graphql, ["merged_data", "cohort_baselines", "metrics"]) == "COMPLETED_FAILED"
        )
        assert all_rows("home")["metrics"] == expected["metrics"]


def test_materialize_unsynced_offers_the_refresh_once_the_snapshot_changes(run):
    env = environment("openalex", "articles.jsonl", "home")
    env |= {"OCA_START_YEAR": "2020", "OCA_END_YEAR": "2020", "OCA_LEVELS": "field"}
    query = '{ assetNodeOrError(assetKey: {path: ["all_results"]}) { ... on AssetNode { staleStatus } } }'  # noqa: E501
    with dagster_dev(env) as graphql:
        assert backfill(graphql, ["all_results"]) == "COMPLETED_SUCCESS"
        assert graphql(query)["staleStatus"] == "FRESH"
        small_world(citations=2, date="2026-10-14")
        wait_until(lambda: graphql(query)["staleStatus"] == "STALE", every=1)


def test_materialize_all_publishes_everything_or_nothing(run):
    env = environment("openalex", "articles.jsonl", "home")
    env |= {"OCA_START_YEAR": "2020", "OCA_END_YEAR": "2020", "OCA_LEVELS": "field"}
    before, dump = all_rows("home"), Path("articles.jsonl").read_bytes()
    write("articles.jsonl", [record(f"P{n}", f"10.1/absent{n}") for n in range(100)])
    with (
        dagster_dev(env) as graphql,
        dg.DagsterInstance.from_config(env["DAGSTER_HOME"]) as instance,
    ):
        nodes = graphql("{ assetNodes { assetKey { path } isMaterializable } }")
        assets = [node["assetKey"]["path"][0] for node in nodes if node["isMaterializable"]]

        def shown(asset):
            event = instance.get_latest_materialization_event(dg.AssetKey(asset))
            return event.asset_materialization.metadata

        assert backfill(graphql, assets) == "COMPLETED_FAILED"
        assert all_rows("home") == before
        oca("export", "--home", "home", "--out", "out")
        assert shown("scielo_articles")["dagster/row_count"].value == len(before["scielo_articles"])

        Path("articles.jsonl").write_bytes(dump)
        small_world(citations=2, date="2026-10-14")
        assert backfill(graphql, assets) == "COMPLETED_SUCCESS"
        assert "waiting" not in shown("metrics")
        assert check_statuses(instance, "metrics", "conservation") == {"field|2020": "SUCCEEDED"}
        logs = [e.user_message for r in instance.get_runs() for e in instance.all_logs(r.run_id)]
        assert logs.count("Building metrics") == 1
        assert sum(line.startswith("Writing the report") for line in logs) == 1
    run("new")
    assert all_rows("home") == all_rows("new") != before
    assert "2026-10-14" in Path("home/report/index.html").read_text()
