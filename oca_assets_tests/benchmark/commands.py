"""The commands that read a home with the observatory, each on a small year and on a large one."""

import shutil
from functools import partial

from oca_assets_tests.benchmark.measure import CAP, ours, report, sample_of_dois, step
from oca_assets_tests.benchmark.observatory import YEAR, run_on_teams, teams_of


def commands(work):
    for works in (100_000, 10_000_000):
        corpus = _built(work, works)
        home, out, command = corpus / "home", corpus / "out", partial(_command, corpus, works)
        command("score", sample_of_dois(corpus, 1000), "--out", out / "scores.csv")
        command("evaluate --all-journals", "--years", YEAR, "--out", out / "ranks.xlsx")
        command("edition save", "first")
        command("diff", "first", "--all-journals")
        command("edition remove", "first")
        command("report", "--out", out)

        sources = {"OCA_OPENALEX": corpus / "openalex", "OCA_SCIELO": corpus / "articles.jsonl"}
        settings = sources | {"OCA_HOME": home, "OCA_START_YEAR": YEAR, "OCA_END_YEAR": YEAR}
        env = CAP | {name: str(value) for name, value in settings.items()}
        one = ("-m", "oca_assets.definitions", "--select", "coverage", "--partition", YEAR)
        run = ours("dagster", "asset", "materialize", *one, env=env)
        _report(f"`dagster asset materialize` of a current partition on {works:,}", run)


def exports(work):
    for works in (100_000, 1_000_000):
        corpus = _built(work, works)
        home, out, command = corpus / "home", corpus / "out", partial(_command, corpus, works)
        copied = "a copy of the tables", step("copy", home / "tables", _emptied(out) / "tables")
        command("export", "--out", out, against=copied)
        loaded = "a bare load", step("load", home / "oca.duckdb", _emptied(out) / "bare.duckdb")
        command("export --format duckdb", "--out", out, against=loaded)
        command("publish", out / "published.duckdb", against=loaded)
        shutil.rmtree(out)


def _built(work, works):
    """With `--keep`, the home of an earlier case serves."""
    if not (teams_of(work, works) / "home/tables/entity_metrics").exists():
        run_on_teams(work, works, "--observatory")
    return teams_of(work, works)


def _emptied(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def _command(corpus, works, name, *arguments, against=None):
    _emptied(corpus / "out")
    run = ours("oca", *name.split(), *arguments, "--home", corpus / "home", env=CAP)
    ratio = f"; {run.seconds / against[1].seconds:.1f} × {against[0]}" if against else ""
    _report(f"`oca {name}` on {works:,}", run, ratio)


def _report(what, run, ratio=""):
    report(what, f"{run}{ratio}", "", f"{run.cpu_seconds:.1f} s of the processor")
