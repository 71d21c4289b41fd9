"""Growth and memory, on slim records."""

from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets_tests.benchmark.authors import authors
from oca_assets_tests.benchmark.citations import citations, citations_growth
from oca_assets_tests.benchmark.commands import commands, exports
from oca_assets_tests.benchmark.evaluation import evaluation
from oca_assets_tests.benchmark.measure import CAP, ours, report, step
from oca_assets_tests.benchmark.observatory import observatory, observatory_year
from oca_assets_tests.benchmark.orcid import orcid
from oca_assets_tests.benchmark.slim import write_dump, write_ids
from oca_assets_tests.benchmark.tenth import tenth, tenth_with_groups
from oca_assets_tests.benchmark.years import growth, real_year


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


_OF_RUNS = (growth, real_year, tenth, tenth_with_groups, observatory, observatory_year)
_OF_PARTS = (scielo, ids, orcid, authors, citations, citations_growth)
_OF_COMMANDS = (evaluation, commands, exports)
CASES = {case.__name__: case for case in (*_OF_RUNS, *_OF_PARTS, *_OF_COMMANDS)}
