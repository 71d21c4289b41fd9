"""The observatory's cost, on a year whose authors and institutions are as varied as real ones."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from oca_assets_tests.benchmark.measure import ours, report, size_of
from oca_assets_tests.benchmark.slim import write_slim_corpus

_YEAR = 2020


def _disk_use(folder):
    """A file with several names counts once."""
    stats = (path.stat() for path in folder.rglob("*"))
    return sum({stat.st_ino: stat.st_size for stat in stats}.values())


def _run(work, works, *flags):
    """The run, from an empty home, and in gigabytes its largest spill and its largest home."""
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
    spilled = on_disk = 0
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(ours, "oca", "run", *arguments, env={"OCA_MEMORY": "4GB"})
        while not run.done():
            with suppress(FileNotFoundError):  # a file went while it was counted
                spilled = max(spilled, sum(map(size_of, home.rglob("spill"))))
                on_disk = max(on_disk, _disk_use(home))
            time.sleep(0.5)
    return run.result(), spilled / 1e9, on_disk / 1e9


def observatory(work):
    without, run = (_run(work, 1_000_000, *flags)[0] for flags in ((), ("--observatory",)))
    report(
        "`--observatory` on a year of 1,000,000",
        f"{run.seconds / without.seconds:.1f} × the time without it, {run.peak_gb:.1f} GB",
        "at most 3 ×",
        f"{without.seconds:.0f} s, {run.seconds:.0f} s; of the processor, "
        f"{without.cpu_seconds:.0f} s, {run.cpu_seconds:.0f} s",
    )


def observatory_year(work):
    run, spilled, on_disk = _run(work, 10_000_000, "--observatory")
    home = _disk_use(work / "teams-10000000/home") / 1e9
    report(
        "`--observatory` on a year of 10,000,000",
        f"{run}, {spilled:.1f} GB of spill",
        "4 GB, at most 10 GB of spill",
        f"{run.cpu_seconds:.0f} s of the processor; a home of {home:.1f} GB, "
        f"which with the spill was at most {on_disk:.1f} GB",
    )
