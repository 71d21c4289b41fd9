"""What `--citations` costs, and how that grows."""

import shutil

from oca_assets_tests.benchmark.measure import ours, report, size_of
from oca_assets_tests.benchmark.references import REFERENCES_EACH, YEARS, write_citing_corpus

WORKS = 2_000_000


def _run(work, works, form, *more):
    corpus = work / f"citing-{works}-{form}"
    if not (corpus / "articles.jsonl").exists():
        shutil.rmtree(corpus, ignore_errors=True)
        write_citing_corpus(corpus, works, form)
    home = work / "citing-home"
    shutil.rmtree(home, ignore_errors=True)
    sources = ("--openalex", corpus / "openalex", "--scielo", corpus / "articles.jsonl")
    run = ours("oca", "run", *sources, "--home", home, "--memory", "4GB", *more)
    disk = f"{(size_of(home / 'cache') + size_of(home / 'tables')) / 1e9:.2f} GB on disk"
    shutil.rmtree(home)
    return run, f"{run} ({run.cpu_seconds:.0f} s of processor time), {disk}"


def citations(work):
    years = ("--start-year", YEARS[0], "--end-year", YEARS[-1])
    without, plain = _run(work, WORKS, "json", *years)
    run, detail = _run(work, WORKS, "json", *years, "--citations")
    report(
        f"`--citations` on {WORKS * REFERENCES_EACH:,} references among {WORKS:,} works",
        f"{run.seconds / without.seconds:.2f} × the time without it",
        "at most 2.5 ×",
        f"{plain}; {detail}",
    )


def citations_growth(work):
    """One year at one level, so that the time is the graph's, which always has all years."""
    flags = ("--start-year", YEARS[-1], "--end-year", YEARS[-1], "--level", "field", "--citations")
    small, large = (_run(work, works, "parquet", *flags) for works in (WORKS, 10 * WORKS))
    report(
        f"{WORKS * REFERENCES_EACH:,} to {10 * WORKS * REFERENCES_EACH:,} references",
        f"{large[0].seconds / small[0].seconds:.1f} × the time, {large[0].peak_gb:.1f} GB",
        "about 10 ×, 4 GB",
        f"{small[1]}; {large[1]}",
    )
