"""Whole runs against another tool that scores each work: EPFL's openalex-metrics."""

import shlex
import shutil
import sys

import duckdb

from oca_assets_tests.benchmark.measure import ours, report, timed

YEARS = ("--start-year", 2013, "--end-year", 2025)
RUNS = (
    (("--level", "subfield"), 1),
    ((), 2),
    (("--citations",), 3),
    (("--observatory", "--citations"), 5),
)
_DIFFERING = """
SELECT count(*), count(*) FILTER (NOT coalesce(abs(ncs - score_all_time) < 1e-9, false))
FROM read_parquet($theirs)
FULL JOIN read_parquet($ours) ON output_id = 'https://openalex.org/W' || work_id
"""


def against_the_rival(snapshot, work, command=None):
    """Without the rival's `command`, only our own times are given. Both sides get two threads."""
    home, data, rival = work / "home", work / "rival", None
    if command:
        rival = timed(*shlex.split(command), snapshot, data, "build")
        report("the rival's whole build", "1 ×", "", _times(rival))
    for flags, most in RUNS:
        shutil.rmtree(home, ignore_errors=True)
        run = ours(
            "oca", "run", "--openalex", snapshot, "--home", home, "--threads", 2, *YEARS, *flags
        )
        ratio = f"{run.cpu_seconds / rival.cpu_seconds:.1f} × the rival" if rival else ""
        report(f"`{' '.join(('oca run', *flags))}`", ratio, f"at most {most} ×", _times(run))
    if rival:
        files = {
            "theirs": f"{data}/metrics/work_metrics/*/*.parquet",
            "ours": f"{home}/tables/outputs/*.parquet",
        }
        ((works, differing),) = duckdb.execute(_DIFFERING, files).fetchall()
        report("works whose score differs from the rival's", differing, 0, f"of {works:,}")
        if differing:
            sys.exit("The scores differ, so the times compare different jobs")


def _times(run):
    busy = run.cpu_seconds / run.seconds
    return f"{run.cpu_seconds:.1f} s of the processor, {busy:.1f} cores busy; {run}"
