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

from oca_assets_tests.support.commands import BIN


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
        started = time.perf_counter()
        child = subprocess.Popen(
            [str(a) for a in arguments],
            stdout=output,
            stderr=output,
            env=clean | (env or {}),
            cwd=folder,
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        text = output.read()
    if status:
        sys.exit(f"{' '.join(map(str, arguments))} failed:\n{text[-3000:]}")
    peak_gb = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    return Run(seconds, peak_gb, text, usage.ru_utime + usage.ru_stime)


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
        run = pool.submit(ours, "oca", "run", "--home", home, *arguments, env={"OCA_MEMORY": "4GB"})
        while not run.done():
            with suppress(FileNotFoundError):  # a file went while it was counted
                spilled = max(spilled, sum(map(size_of, home.rglob("spill"))))
                on_disk = max(on_disk, disk_use(home))
            time.sleep(0.5)
    return run.result(), spilled / 1e9, on_disk / 1e9
