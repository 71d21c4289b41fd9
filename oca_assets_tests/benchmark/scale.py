"""Growth and memory, on slim records."""

import shutil
from functools import partial

from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets_tests.benchmark.authors import authors
from oca_assets_tests.benchmark.citations import citations, citations_growth
from oca_assets_tests.benchmark.commands import commands, exports
from oca_assets_tests.benchmark.evaluation import evaluation
from oca_assets_tests.benchmark.measure import (
    CAP,
    best,
    ours,
    report,
    sample_of_dois,
    size_of,
    step,
)
from oca_assets_tests.benchmark.observatory import observatory, observatory_year
from oca_assets_tests.benchmark.orcid import orcid
from oca_assets_tests.benchmark.slim import write_dump, write_ids, write_slim_corpus
from oca_assets_tests.benchmark.tenth import tenth, tenth_with_groups


def _corpus(work, works, years):
    corpus = work / f"slim-{works}-{len(years)}"
    if not (corpus / "articles.jsonl").exists():
        shutil.rmtree(corpus, ignore_errors=True)
        write_slim_corpus(corpus, works, years)
    shutil.rmtree(corpus / "home", ignore_errors=True)
    return corpus


def _run(corpus, years, *more, env=CAP):
    sources = ("--openalex", corpus / "openalex", "--scielo", corpus / "articles.jsonl")
    span = ("--start-year", years[0], "--end-year", years[-1])
    return ours("oca", "run", *sources, "--home", corpus / "home", *span, *more, env=env)


def _sizes(home):
    return ", ".join(f"{name} {size_of(home / name) / 1e9:.2f} GB" for name in ("cache", "tables"))


def growth(work):
    years = range(2018, 2026)
    small, large = (_run(_corpus(work, works, years), years) for works in (500_000, 5_000_000))
    measured = f"{large.seconds / small.seconds:.1f} × the time, {large.peak_gb:.1f} GB"
    report(
        "500,000 to 5,000,000 works",
        measured,
        "at most 11 ×, 4 GB",
        f"{small.seconds:.0f} s, {large.seconds:.0f} s",
    )


def real_year(work):
    corpus = _corpus(work, 7_000_000, [2020])
    home, run = corpus / "home", _run(corpus, [2020])
    sizes = _sizes(home)
    report("a year of 7,000,000 articles", run, "completes in 4 GB", sizes)
    start_up = best(lambda: ours("oca", "--version"))
    explain = best(lambda: ours("oca", "explain", "S7", "--year", 2020, "--home", home))
    report(
        "`oca explain` on it",
        f"{explain.seconds - start_up.seconds:.1f} s beyond start-up",
        "under 2 s",
    )
    site = ours(
        "oca", "report", "--home", home, "--out", corpus / "report", "--all-journals", env=CAP
    )
    report("`oca report` on it", site, "", site.output.splitlines()[0])
    for count, target in ((1000, "1 s"), (100_000, "completes in 4 GB")):
        arguments = (sample_of_dois(corpus, count), "--home", home, "--out", corpus / "scores.csv")
        scored = best(partial(ours, "oca", "score", *arguments, env=CAP))
        beyond = f"{scored.seconds - start_up.seconds:.1f} s beyond start-up"
        report(f"`oca score` on {count:,} DOIs", beyond, target, scored)
    report(
        "a changed minimum on it",
        _run(corpus, [2020], env=CAP | {"OCA_MIN_PUBLICATIONS": "20"}),
        "minutes",
    )


def scielo(work):
    runs = []
    for records in (150_000, 1_500_000):
        write_dump(work / "dump.jsonl", records)
        arguments = ("--input", work / "dump.jsonl", "--output-jsonl", work / "articles.jsonl")
        runs.append(ours("oca-prep", "prepare-scielo", *arguments, env=CAP))
    measured = f"{runs[1].seconds / runs[0].seconds:.1f} × the time"
    report("150,000 to 1,500,000 SciELO records", measured, "about 10 ×", f"{runs[0]}; {runs[1]}")


def ids(work):
    copies, deleted = work / "copies.parquet", work / "deleted_ids.csv"
    write_ids(copies, deleted, 100_000_000, OPENALEX_SCAN.types())
    run = step("choose_live", copies, deleted, env=CAP)
    report(
        "newest copies and a deleted list, 100,000,000 ids each",
        run,
        "completes in 4 GB",
        run.output.splitlines()[-2],
    )
    for path in (copies, deleted):
        path.unlink()


CASES = {
    case.__name__: case
    for case in (growth, real_year, observatory, scielo, ids, orcid, authors, evaluation)
}
CASES |= {case.__name__: case for case in (citations, citations_growth, tenth, observatory_year)}
CASES |= {case.__name__: case for case in (tenth_with_groups, commands, exports)}
