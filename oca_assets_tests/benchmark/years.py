"""Years of slim articles in journals: the time of a run, and how it grows."""

import shutil

from oca_assets_tests.benchmark.corpora import inputs_of, new_home, written_once
from oca_assets_tests.benchmark.measure import CAP, ours, report, size_of
from oca_assets_tests.benchmark.slim import write_slim_corpus

REAL_YEAR = 7_000_000


def corpus_of(work, works, years):
    return written_once(work / f"slim-{works}-{len(years)}", write_slim_corpus, works, years)


def run_on(corpus, years, env=CAP, is_cold=True):
    home = new_home(corpus) if is_cold else corpus / "home"
    return ours("oca", "run", *inputs_of(corpus, years), "--home", home, env=env)


def growth(work):
    years = range(2018, 2026)
    small, large = (run_on(corpus_of(work, works, years), years) for works in (500_000, 5_000_000))
    measured = f"{large.seconds / small.seconds:.1f} × the time, {large.peak_gb:.1f} GB"
    report(
        "500,000 to 5,000,000 works",
        measured,
        "at most 11 ×, 4 GB",
        f"{small.seconds:.0f} s, {large.seconds:.0f} s",
    )


def real_year(work):
    corpus = corpus_of(work, REAL_YEAR, [2020])
    run, home = run_on(corpus, [2020]), corpus / "home"
    sizes = ", ".join(f"{name} {size_of(home / name) / 1e9:.2f} GB" for name in ("cache", "tables"))
    detail = f"{run.cpu_seconds:.0f} s of the processor; {sizes}"
    report(f"a year of {REAL_YEAR:,} articles", run, "completes in 4 GB", detail)
    changed = run_on(corpus, [2020], CAP | {"OCA_MIN_PUBLICATIONS": "20"}, is_cold=False)
    report("a changed minimum on it", changed, "minutes")
    shutil.rmtree(home)  # other cases expect the default minimum
