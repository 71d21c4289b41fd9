"""`oca evaluate` over four years of the size of real ones."""

from oca_assets_tests.benchmark.measure import ours, report
from oca_assets_tests.benchmark.slim import write_slim_corpus


def evaluation(work, works_in_a_year=7_000_000, memory="4GB"):
    corpus = work / f"evaluation-{works_in_a_year}"
    home, years = corpus / "home", range(2020, 2024)
    if not (corpus / "articles.jsonl").exists():
        write_slim_corpus(corpus, len(years) * works_in_a_year, years)
    sources = ("--openalex", corpus / "openalex", "--scielo", corpus / "articles.jsonl")
    built = ("--start-year", 2020, "--end-year", 2023, "--level", "field", "--level", "topic")
    ours("oca", "run", *sources, *built, "--home", home, env={"OCA_MEMORY": "4GB"})
    for arguments in (
        ("evaluate", "--out", "a.xlsx"),
        ("evaluate", "--level", "topic", "--out", "a.csv"),
        ("evaluate", "--all-journals", "--out", "a.xlsx"),
        ("explain", "S7"),
    ):
        run = ours(
            "oca", *arguments, "--years", "2020-2023", "--home", home, env={"OCA_MEMORY": memory}
        )
        what = f"`oca {' '.join(arguments)}` on 4 years of {works_in_a_year:,}"
        report(what, run, f"completes in {memory}", f"{run.cpu_seconds:.0f} s of processor time")
