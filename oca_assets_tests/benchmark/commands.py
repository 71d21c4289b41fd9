"""The commands that read a home, on a small one and on one of a real year's size."""

import shutil

import duckdb

from oca_assets_tests.benchmark.measure import best, ours, report, step
from oca_assets_tests.benchmark.observatory import YEAR, run_on_teams, teams_of

CAP = {"OCA_MEMORY": "4GB"}


def commands(work):
    for works in (100_000, 10_000_000):
        if not (teams_of(work, works) / "home").exists():
            run_on_teams(work, works, "--observatory")
        _on(teams_of(work, works), works)


def _on(corpus, works):
    home, out = corpus / "home", corpus / "out"

    def emptied():
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        return out

    def command(name, *arguments, against=None):
        emptied()
        run = ours("oca", *name.split(), *arguments, "--home", home, env=CAP)
        ratio = f"; {run.seconds / against[1].seconds:.1f} × {against[0]}" if against else ""
        report(f"`oca {name}` on {works:,}", f"{run}{ratio}", "", _processor(run))

    listed = f"SELECT doi FROM '{home}/tables/merged_data/*.parquet' WHERE doi IS NOT NULL"
    dois = corpus / "dois.csv"
    duckdb.sql(f"FROM ({listed}) USING SAMPLE 1000 ROWS (reservoir, 1)").write_csv(str(dois))
    command("score", dois, "--out", out / "scores.csv")
    command("evaluate --all-journals", "--years", YEAR, "--out", out / "ranks.xlsx")
    command("edition save", "first")
    command("diff", "first", "--all-journals")
    command("edition remove", "first")
    command("report", "--out", out)
    copied = "a copy of the tables", step("copy", home / "tables", emptied() / "tables")
    command("export", "--out", out, against=copied)
    loaded = "a bare load", step("load", home / "oca.duckdb", emptied() / "bare.duckdb", env=CAP)
    command("export --format duckdb", "--out", out, against=loaded)
    command("publish", out / "published.duckdb", against=loaded)
    shutil.rmtree(out)

    sources = {"OCA_OPENALEX": corpus / "openalex", "OCA_SCIELO": corpus / "articles.jsonl"}
    settings = sources | {"OCA_HOME": home, "OCA_START_YEAR": YEAR, "OCA_END_YEAR": YEAR}
    env = CAP | {name: str(value) for name, value in settings.items()}
    one = ("-m", "oca_assets.definitions", "--select", "coverage", "--partition", YEAR)
    run = best(lambda: ours("dagster", "asset", "materialize", *one, env=env))
    report(
        f"`dagster asset materialize` of a current partition on {works:,}", run, "", _processor(run)
    )


def _processor(run):
    return f"{run.cpu_seconds:.1f} s of the processor"
