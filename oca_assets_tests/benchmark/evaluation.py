"""`oca evaluate` over four years of the size of real ones."""

from oca_assets_tests.benchmark.corpora import inputs_of, written_once
from oca_assets_tests.benchmark.measure import CAP, ours, report
from oca_assets_tests.benchmark.slim import write_slim_corpus


def evaluation(work, works_in_a_year=7_000_000, memory="4GB"):
    corpus = work / f"evaluation-{works_in_a_year}"
    home, years = corpus / "home", range(2020, 2024)
    written_once(corpus, write_slim_corpus, len(years) * works_in_a_year, years)
    levels = ("--level", "field", "--level", "topic")
    ours("oca", "run", *inputs_of(corpus, years), *levels, "--home", home, env=CAP)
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
