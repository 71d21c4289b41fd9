"""Ctrl-C, sent to real processes."""

import os
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from oca_assets_tests.support.commands import running, small_run
from oca_assets_tests.support.inputs import small_world, write

PROJECT = Path(__file__).parents[2] / "pyproject.toml"
# What each command is doing when the interrupt comes.
BUSY = {
    "an import": "ready(); time.sleep(600)\ndef main(): pass",
    "a query": """
def main():
    import duckdb
    threading.Timer(0.1, ready).start()
    duckdb.sql("SELECT sum(hash(range)) FROM range(1e15::BIGINT)").fetchall()
""",
    "a finaliser, which swallows it": """
class Slow:
    def __del__(self): ready(); time.sleep(600)
def main():
    Slow()
    return 0
""",
    "a child process": """
def main():
    subprocess.run([sys.executable, "-c", CHILD])
CHILD = "import sys, time; print('ready', file=sys.stderr); time.sleep(1)"
""",
    "a thread that goes on writing, under another's handler": """
def main():
    from oca_assets.core.atomic import temporary_folder
    signal.signal(signal.SIGINT, lambda *_: print("caught", file=sys.stderr))
    with temporary_folder(pathlib.Path("out")) as folder, ThreadPoolExecutor() as pool:
        def work():
            while True:
                (folder / "part").write_text("x")
        pool.submit(work)
        ready()
""",
}
PRELUDE = """
import pathlib, signal, subprocess, sys, threading, time
from concurrent.futures import ThreadPoolExecutor
def ready(): print("ready", file=sys.stderr)
"""


def interrupted(code, *arguments, after):
    """What the process says after Ctrl-C. As in a terminal, all of its group gets the signal."""
    with running(
        *(sys.executable, "-c", code, *arguments),
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        assert any(line.startswith(after) for line in child.stderr)
        os.killpg(child.pid, signal.SIGINT)
        assert child.wait(60) == 130
        return child.stderr.read()


@pytest.mark.parametrize("busy_with", BUSY)
def test_one_line_and_no_leftovers(busy_with):
    write("busy.py", PRELUDE + BUSY[busy_with])
    code = "from oca_assets.cli.interrupt import run_interruptibly as run; run('oca', 'busy')"
    assert interrupted(code, after="ready") == "oca: interrupted\n"
    assert not list(Path().glob("out/*"))


@pytest.mark.slow
def test_a_run_inside_dagster():
    module, function = tomllib.loads(PROJECT.read_text())["project"]["scripts"]["oca"].split(":")
    snapshot, dump = small_world()
    said = interrupted(
        f"from {module} import {function}; {function}()",
        *small_run("home", snapshot, "--scielo", dump),
        after="Scanning",
    )
    assert said.endswith("oca: interrupted\n")
    assert "Traceback" not in said
    assert "error" not in said
