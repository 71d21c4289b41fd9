"""The observatory's cost, on a year whose authors and institutions are as varied as real ones."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from oca_assets_tests.benchmark.measure import ours, report, size_of
from oca_assets_tests.benchmark.slim import write_slim_corpus

_YEAR = 2020


def _run(work, works, *flags):
    """The run, from an empty home, and the most gigabytes that it had spilled at one time."""
    corpus = work / f"teams-{works}"
    if not (corpus / "articles.jsonl").exists():
        shutil.rmtree(corpus, ignore_errors=True)
        write_slim_corpus(corpus, works, [_YEAR], with_teams=True)
    home = corpus / "home"
    shutil.rmtree(home, ignore_errors=True)
    arguments = (
        *("--openalex", corpus / "openalex", "--scielo", corpus / "articles.jsonl"),
        *("--home", home, "--start-year", _YEAR, "--end-year", _YEAR, *flags),
    )
    spilled = 0
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(ours, "oca", "run", *arguments, env={"OCA_MEMORY": "4GB"})
        while not run.done():
            with suppress(FileNotFoundError):  # a file went while it was counted
                spilled = max(spilled, sum(map(size_of, home.rglob("spill"))))
            time.sleep(0.25)
    return run.result(), spilled / 1e9


def observatory(work):
    (without, _), (run, _) = _run(work, 1_000_000), _run(work, 1_000_000, "--observatory")
    report(
        "`--observatory` on a year of 1,000,000",
        f"{run.seconds / without.seconds:.1f} × the time without it, {run.peak_gb:.1f} GB",
        "at most 3 ×",
        f"{without.seconds:.0f} s, {run.seconds:.0f} s; of the processor, "
        f"{without.cpu_seconds:.0f} s, {run.cpu_seconds:.0f} s",
    )


def observatory_year(work):
    run, spilled = _run(work, 10_000_000, "--observatory")
    tables = size_of(work / "teams-10000000/home/tables") / 1e9
    report(
        "`--observatory` on a year of 10,000,000",
        f"{run}, {spilled:.1f} GB of spill",
        "4 GB, at most 10 GB of spill",
        f"{run.cpu_seconds:.0f} s of the processor; {tables:.1f} GB of tables",
    )
