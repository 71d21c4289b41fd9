"""Timing a process, and printing a line of the result."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb

from oca_assets_tests.support.commands import BIN

CAP = {"OCA_MEMORY": "4GB"}

# A process inherits its parent's peak memory, so a small one starts the command and measures it.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stderr=subprocess.STDOUT)
seconds, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
print(seconds, usage.ru_maxrss, usage.ru_utime + usage.ru_stime, file=sys.stderr)
sys.exit(status)
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_gb: float
    output: str
    cpu_seconds: float = 0

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.peak_gb:.1f} GB"


def timed(*arguments, env=None):
    """Start-up included. `env` is the only source of settings."""
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("OCA_", "DAGSTER_", "AWS_"))}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [sys.executable, "-c", _LAUNCHER, *map(str, arguments)],
            stdout=output,
            stderr=subprocess.PIPE,
            env=clean | (env or {}),
            cwd=folder,
            check=False,
        )
        output.seek(0)
        text = output.read()
    if done.returncode:
        sys.exit(f"{' '.join(map(str, arguments))} failed:\n{text[-3000:]}")
    seconds, peak, cpu_seconds = map(float, done.stderr.split())
    return Run(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e9, text, cpu_seconds)


def ours(name, *arguments, env=None):
    return timed(BIN / name, *arguments, env=env)


def step(name, *arguments, env=None):
    """A function of steps.py, in a process of its own. It prints the seconds that it took."""
    env = {"PYTHONPATH": str(Path(__file__).parents[2])} | (env or {})  # tests are not installed
    run = timed(sys.executable, "-m", "oca_assets_tests.benchmark.steps", name, *arguments, env=env)
    return Run(float(run.output.split()[-1]), run.peak_gb, run.output)


def best(measure, times=3):
    return min((measure() for _ in range(times)), key=lambda run: run.seconds)


def report(what, measured, target, detail=""):
    print(f"| {what} | {measured} | {target} | {detail} |", flush=True)


def sample_of_dois(corpus, count):
    """A CSV of so many from the corpus's home, for `oca score`."""
    listed = f"SELECT doi FROM '{corpus}/home/tables/merged_data/*.parquet' WHERE doi IS NOT NULL"
    path = corpus / "dois.csv"
    duckdb.sql(f"FROM ({listed}) USING SAMPLE {count} ROWS (reservoir, 1)").write_csv(str(path))
    return path


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def disk_use(folder):
    """A file with several names counts once."""
    stats = (path.stat() for path in folder.rglob("*"))
    return sum({stat.st_ino: stat.st_size for stat in stats}.values())


def run_watching_the_disk(home, *arguments):
    """`oca run` in 4 GB, and in gigabytes its largest spill and its largest home."""
    spilled = on_disk = 0
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(ours, "oca", "run", "--home", home, *arguments, env=CAP)
        while not run.done():
            with suppress(FileNotFoundError):  # a file went while it was counted
                spilled = max(spilled, sum(map(size_of, home.rglob("spill"))))
                on_disk = max(on_disk, disk_use(home))
            time.sleep(0.5)
    return run.result(), spilled / 1e9, on_disk / 1e9
