"""The commands, run in this process or as real ones."""

import contextlib
import io
import json
import os
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import duckdb

from oca_assets.cli import oca as oca_cli
from oca_assets.cli import oca_metrics, oca_prep
from oca_assets.core.database import records

BIN = Path(sys.executable).parent
_MAINS = {"oca": oca_cli.main, "oca-prep": oca_prep.main, "oca-metrics": oca_metrics.main}


@dataclass
class Result:
    status: int
    out: str
    err: str


def command(name, *arguments, status=0):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        result = Result(_MAINS[name]([str(a) for a in arguments]), out.getvalue(), err.getvalue())
    assert result.status == status, result.err
    return result


def oca(*arguments, status=0):
    return command("oca", *arguments, status=status)


def small_run(home, openalex, *more, years=(2020, 2020), levels=("field",)):
    """The arguments of `oca run` over few partitions."""
    arguments = ["run", "--openalex", openalex, "--home", home, *more]
    arguments += ["--start-year", years[0], "--end-year", years[1]]
    return [str(a) for a in (*arguments, *(a for level in levels for a in ("--level", level)))]


def process(name, *arguments, env=None, **options):
    return subprocess.run(
        [BIN / name, *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        capture_output=True,
        text=True,
        timeout=600,
        **options,
    )


def materialize(env, selection, *options):
    arguments = ("asset", "materialize", "-m", "oca_assets.definitions", "--select", selection)
    return process("dagster", *arguments, *options, env=env)


def dagster_home(path, **config):
    Path(path).mkdir()
    Path(path, "dagster.yaml").write_text(json.dumps({"telemetry": {"enabled": False}} | config))
    return str(Path(path).absolute())


def catalog(home, query):
    # Attached, because DuckDB would hand back a catalog that this process already has open.
    with duckdb.connect() as connection:
        path = str(Path(home, "oca.duckdb")).replace("'", "''")
        connection.execute(f"ATTACH '{path}' AS oca (READ_ONLY); USE oca")
        return records(connection.sql(query))


def value(home, query):
    (row,) = catalog(home, query)
    (found,) = row.values()
    return found


def all_rows(home):
    views = catalog(home, "SELECT view_name FROM duckdb_views() WHERE NOT internal")
    names = [view["view_name"] for view in views if view["view_name"] != "partitions"]
    return {name: catalog(home, f"FROM {name} ORDER BY ALL") for name in names}


def file_versions(folder):
    return {path: path.stat().st_mtime_ns for path in Path(folder).rglob("*") if path.is_file()}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=120, every=0.02):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(every)
    return found


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def running(*arguments, **options):
    child = subprocess.Popen([str(argument) for argument in arguments], **options)
    try:
        yield child
    finally:
        child.terminate()
        try:
            child.wait(30)
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()
