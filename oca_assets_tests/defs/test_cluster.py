"""Dagster's Celery executor, with real Redis and PostgreSQL and two workers."""

import os
import shutil
import signal
from contextlib import ExitStack, suppress
from pathlib import Path

import dagster as dg
import pytest

from oca_assets.sample.corpus import Scale, write_corpus
from oca_assets_tests.support import servers
from oca_assets_tests.support.commands import BIN, all_rows, oca, running, small_run, wait_until

pytestmark = pytest.mark.slow
CONFIGURATION = Path(__file__).parents[2] / "docs/cluster/dagster.yaml"


def test_two_workers_share_the_work_and_survive_the_loss_of_one(monkeypatch):
    scale = Scale(
        articles=12_000, files=60, journals=30, topics=36, institutions=30, scielo_every=2
    )
    write_corpus(Path("corpus"), scale)
    Path("dagster").mkdir()
    shutil.copy(CONFIGURATION, "dagster")
    with ExitStack() as stack:
        monkeypatch.setenv("OCA_POSTGRES_URL", stack.enter_context(servers.postgres()))
        env = os.environ | {
            "DAGSTER_HOME": str(Path("dagster").absolute()),
            "OCA_CELERY_BROKER": stack.enter_context(servers.redis()),
            "OCA_CELERY_REDELIVER_SECONDS": "40",
            "OCA_OPENALEX": "corpus/openalex",
            "OCA_SCIELO": "corpus/articles.bson",
            "OCA_HOME": "home",
            "OCA_START_YEAR": "2020",
            "OCA_END_YEAR": "2021",
            "OCA_LEVELS": "field",
            "OCA_SCAN_BATCH_FILES": "15",
            "OCA_THREADS": "1",
        }
        instance = stack.enter_context(dg.DagsterInstance.from_config(env["DAGSTER_HOME"]))

        def start(log, *arguments):
            output = stack.enter_context(Path(f"{log}.log").open("a"))
            child = stack.enter_context(
                running(*arguments, env=env, stdout=output, stderr=output, start_new_session=True)
            )
            stack.callback(kill, child)
            return child

        def worker(name):
            child = start(
                name, BIN / "celery", "-A", "oca_assets.worker", "worker", "-n", name, "-l", "info"
            )
            wait_until(lambda: " ready." in Path(f"{name}.log").read_text())
            return child

        def materialize(selection, *options):
            return start(
                "runs",
                BIN / "dagster",
                "asset",
                "materialize",
                "-m",
                "oca_assets.definitions",
                "--select",
                selection,
                *options,
            )

        def finish(*runs):
            assert [run.wait(600) for run in runs] == [0] * len(runs), Path("runs.log").read_text()[
                -3000:
            ]

        def taken():
            """The worker and the step of each start."""
            events = (
                e.dagster_event
                for run in instance.get_runs()
                for e in instance.all_logs(run.run_id, dg.DagsterEventType.ENGINE_EVENT)
            )
            starts = (
                (e.event_specific_data.metadata.get("Celery worker"), e.step_key) for e in events
            )
            return [(name.value.removeprefix("celery@"), step) for name, step in starts if name]

        def is_writing_a_cache_file(child):
            files = (
                Path(f"/proc/{pid}/fd")
                for pid in Path(f"/proc/{child.pid}/task/{child.pid}/children").read_text().split()
            )
            with suppress(FileNotFoundError):
                return any(
                    "/works-" in os.readlink(link) for folder in files for link in folder.iterdir()
                )

        doomed, _ = worker("doomed"), worker("survivor")
        scan = materialize("*article_links,journals")
        wait_until(lambda: is_writing_a_cache_file(doomed), every=0.002)
        kill(doomed)
        finish(scan)
        lost = [step for name, step in taken() if name == "doomed" and "read[" in step][-1]
        assert ("survivor", lost) in taken()

        worker("newcomer")
        finish(
            *(
                materialize("openalex_works,merged_data", "--partition", year)
                for year in (2020, 2021)
            )
        )
        assert {name for name, step in taken() if step in ("openalex_works", "merged_data")} == {
            "survivor",
            "newcomer",
        }
        finish(materialize("metrics", "--partition-range", "field|2020...field|2021"))
        job = ("job", "execute", "-m", "oca_assets.definitions", "-j", "refresh")
        finish(start("runs", BIN / "dagster", *job))
        assert "all_results.journal_scores" in {step for _, step in taken()}

    oca(
        *small_run(
            "local", "corpus/openalex", "--scielo", "corpus/articles.bson", years=(2020, 2021)
        )
    )
    rows, expected = all_rows("home"), all_rows("local")
    assert rows["metrics"]
    assert rows == {name: expected[name] for name in rows}
    assert [path.name for path in Path("home/.scratch").iterdir()] == []


def kill(child):
    """With the processes that it started."""
    if child.poll() is None:
        os.killpg(child.pid, signal.SIGKILL)
        child.wait()
