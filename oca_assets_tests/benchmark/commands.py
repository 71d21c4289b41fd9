"""The commands that read a home, each on a small year and on a large one."""

import shutil
from functools import partial

from oca_assets_tests.benchmark.measure import CAP, ours, report, sample_of_dois, step
from oca_assets_tests.benchmark.observatory import YEAR, run_on_teams, teams_of
from oca_assets_tests.benchmark.years import REAL_YEAR, corpus_of, run_on


def commands(work):
    """On the journals' tables."""
    for works in (100_000, REAL_YEAR):
        corpus = corpus_of(work, works, [YEAR])
        run_on(corpus, [YEAR], is_cold=False)
        home, out, command = corpus / "home", corpus / "out", partial(_command, corpus, works)
        command("explain S7", "--year", YEAR)
        for count in (1000, 100_000):
            listed = sample_of_dois(corpus, count)
            command("score", listed, "--out", out / "scores.csv", note=f"; {count:,} DOIs")
        command("evaluate --all-journals", "--years", YEAR, "--out", out / "ranks.xlsx")
        command("edition save", "first")
        command("diff", "first", "--all-journals")
        command("edition remove", "first")
        command("report --all-journals", "--out", out)
        command("export", "--out", out)

        sources = {"OCA_OPENALEX": corpus / "openalex", "OCA_SCIELO": corpus / "articles.jsonl"}
        settings = sources | {"OCA_HOME": home, "OCA_START_YEAR": YEAR, "OCA_END_YEAR": YEAR}
        env = CAP | {name: str(value) for name, value in settings.items()}
        one = ("-m", "oca_assets.definitions", "--select", "coverage", "--partition", YEAR)
        run = ours("dagster", "asset", "materialize", *one, env=env)
        _report(f"`dagster asset materialize` of a current partition on {works:,}", run)


def exports(work):
    """On a home with the observatory."""
    for works in (100_000, 1_000_000):
        corpus = _built(work, works)
        home, out, command = corpus / "home", corpus / "out", partial(_command, corpus, works)
        copied = "a copy of the tables", step("copy", home / "tables", _emptied(out) / "tables")
        command("export", "--out", out, against=copied)
        loaded = "a bare load", step("load", home / "oca.duckdb", _emptied(out) / "bare.duckdb")
        command("export --format duckdb", "--out", out, against=loaded)
        command("publish", out / "published.duckdb", against=loaded)
        command("report", "--out", out)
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


def _command(corpus, works, name, *arguments, against=None, note=""):
    _emptied(corpus / "out")
    run = ours("oca", *name.split(), *arguments, "--home", corpus / "home", env=CAP)
    ratio = f"; {run.seconds / against[1].seconds:.1f} × {against[0]}" if against else ""
    _report(f"`oca {name}` on {works:,}", run, ratio + note)


def _report(what, run, ratio=""):
    report(what, f"{run}{ratio}", "", f"{run.cpu_seconds:.1f} s of the processor")
