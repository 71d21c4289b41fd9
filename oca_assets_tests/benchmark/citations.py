"""What `--citations` costs, and how that grows."""

import shutil

from oca_assets_tests.benchmark.corpora import inputs_of, new_home, written_once
from oca_assets_tests.benchmark.measure import CAP, ours, report, size_of
from oca_assets_tests.benchmark.references import REFERENCES_EACH, YEARS, write_citing_corpus

WORKS = 2_000_000


def _run(work, works, form, years, *more):
    corpus = written_once(work / f"citing-{works}-{form}", write_citing_corpus, works, form)
    home = new_home(corpus)
    run = ours("oca", "run", *inputs_of(corpus, years), "--home", home, *more, env=CAP)
    disk = f"{(size_of(home / 'cache') + size_of(home / 'tables')) / 1e9:.2f} GB on disk"
    shutil.rmtree(home)
    return run, f"{run} ({run.cpu_seconds:.0f} s of processor time), {disk}"


def citations(work):
    without, plain = _run(work, WORKS, "json", YEARS)
    run, detail = _run(work, WORKS, "json", YEARS, "--citations")
    report(
        f"`--citations` on {WORKS * REFERENCES_EACH:,} references among {WORKS:,} works",
        f"{run.seconds / without.seconds:.2f} × the time without it",
        "at most 2.5 ×",
        f"{plain}; {detail}",
    )


def citations_growth(work):
    """One year at one level, so that the time is the graph's, which always has all years."""
    flags = ("--level", "field", "--citations")
    small, large = (
        _run(work, works, "parquet", YEARS[-1:], *flags) for works in (WORKS, 10 * WORKS)
    )
    report(
        f"{WORKS * REFERENCES_EACH:,} to {10 * WORKS * REFERENCES_EACH:,} references",
        f"{large[0].seconds / small[0].seconds:.1f} × the time, {large[0].peak_gb:.1f} GB",
        "about 10 ×, 4 GB",
        f"{small[1]}; {large[1]}",
    )
