"""Real processes that are killed, run out of disk or run at once."""

import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path
from unittest.mock import Mock

import duckdb
import pytest

from oca_assets.core.atomic import scratch_folder
from oca_assets.core.database import records
from oca_assets.core.errors import OcaError
from oca_assets.storage import commits
from oca_assets.storage.home import Home
from oca_assets_tests.support.commands import (
    BIN,
    all_rows,
    oca,
    process,
    running,
    small_run,
)
from oca_assets_tests.support.inputs import small_world

pytestmark = pytest.mark.slow


@pytest.fixture
def refresh(run):
    """A home with results, a newer release, and the rows that it should lead to."""
    old = all_rows("home")
    small_world(citations=2, date="2026-10-14")
    run("fresh")
    return small_run("home", "openalex", "--scielo", "articles.jsonl"), old, all_rows("fresh")


def leftovers():
    return [path for path in Path("home/.scratch").iterdir() if path.name != "sweep"]


def test_sigkill_at_each_stage(refresh):
    arguments, old, new = refresh
    moments = ("Scanning", "Building article_links", "Building merged_data", "Building metrics")
    for moment in moments:
        with running(BIN / "oca", *arguments, stderr=subprocess.PIPE, text=True) as run:
            assert any(line.startswith(moment) for line in run.stderr)
            run.kill()
            run.wait()
        assert leftovers()
        assert all_rows("home") in (old, new)
    assert "Scanning" not in oca(*arguments).err
    assert all_rows("home") == new
    assert not leftovers()
    assert len(list(Path("home/cache/openalex_scan").iterdir())) == 2


class Killed(BaseException):
    pass


def test_a_stop_between_any_two_renames_leaves_one_whole_release(refresh, monkeypatch):
    arguments, old, new = refresh
    with monkeypatch.context() as patch:
        patch.setattr(
            commits, "_save_manifest_and_catalog", Mock(side_effect=OSError("before publishing"))
        )
        patch.setattr(commits, "repair", Mock())
        oca(*arguments, status=1)
    Path("home").rename("held")
    replace, seen = Path.replace, []
    # The two lists of `previous`, the manifest, its copy, the catalog, and then the links.
    for renames in range(7):
        shutil.rmtree("home", ignore_errors=True)
        home = Home.open(shutil.copytree("held", Path("home"), copy_function=os.link))
        left = iter(range(renames))

        def counted(path, target, left=left):
            if next(left, None) is None:
                raise Killed
            return replace(path, target)

        with monkeypatch.context() as patch, scratch_folder(home.path) as scratch:
            patch.setattr(Path, "replace", counted)
            with pytest.raises(Killed):
                commits.publish(home, home.manifest().pending, scratch, is_refresh=True)
        seen.append(all_rows("home"))
        assert seen[-1] in (old, new)
        commits.repair(home.path)
        assert all_rows("home") == (new if renames > 2 else old)
        for table in ("openalex_works", "metrics"):
            files = duckdb.sql(f"FROM 'home/tables/{table}/*.parquet' ORDER BY ALL")
            assert records(files) == all_rows("home")[table]
    assert (seen[0], seen[-1]) == (old, new)


def test_a_full_disk(refresh):
    arguments, old, new = refresh

    def writes_fail_past_30_kb():  # the write fails as on a full disk, with no need to mount one
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    result = process("oca", *arguments, preexec_fn=writes_fail_past_30_kb)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("oca: error: ")
    assert "File too large" in result.stderr
    assert all_rows("home") == old
    oca(*arguments)
    assert all_rows("home") == new
    assert not leftovers()


def test_two_runs_at_once_while_an_analyst_holds_the_catalog(refresh):
    arguments, old, new = refresh
    with (
        duckdb.connect("home/oca.duckdb") as analyst,
        running(BIN / "oca", *arguments, stdout=subprocess.PIPE, text=True) as first,
        running(BIN / "oca", *arguments, stdout=subprocess.PIPE, text=True) as second,
    ):
        summaries = [run.communicate()[0] for run in (first, second)]
        assert (first.returncode, second.returncode) == (0, 0)
        # Its files are kept for `previous`, so it gives the old release whole.
        assert records(analyst.sql("FROM metrics ORDER BY ALL")) == old["metrics"]
    assert sum(" 0 built" in summary for summary in summaries) == 1
    assert all_rows("home") == new


def test_a_step_whose_input_is_replaced_meanwhile_commits_nothing(refresh):
    arguments, _, new = refresh
    home = Home.open(Path("home"))
    built_on_the_old_release = home.manifest().tables().of("metrics")
    oca(*arguments)
    for stored in built_on_the_old_release:  # as a slow step would still have them
        (home.path / stored.file.path).touch()
    with (
        scratch_folder(home.path) as scratch,
        pytest.raises(OcaError, match="Another run replaced"),
    ):
        commits.publish(home, built_on_the_old_release, scratch)
    assert all_rows("home") == new
