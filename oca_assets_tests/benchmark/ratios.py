"""The pipeline against the floor and the peer, on full-size works."""

import shutil
import sys

from oca_assets_tests.benchmark.full_size import write_parquet_snapshot
from oca_assets_tests.benchmark.measure import best, ours, report, size_of, step, timed
from oca_assets_tests.support.commands import catalog, dagster_home
from oca_assets_tests.support.s3_server import s3_server

YEARS = ("--start-year", 2018, "--end-year", 2025)
# Our commands import their work late, so `--help` would understate their start-up.
_START_UP = "import gc, oca_assets.cli.common, oca_assets.drop_in.{}; gc.freeze()"
_MODULES = {"extract-oa": "extract", "prepare-scielo": "prepare", "integrate": "integrate"}


def against_the_floor(corpus, work):
    snapshot, home = corpus / "openalex", work / "home"
    floor = best(lambda: step("floor", snapshot))
    report(
        "floor: inflating alone",
        "1 ×",
        "",
        f"{floor.seconds:.2f} s for {size_of(snapshot) / 1e6:.0f} MB",
    )
    parquet = work / "parquet"
    write_parquet_snapshot(snapshot, parquet)

    def run(*more, source=snapshot, env=None):
        sources = ("--openalex", source, "--scielo", corpus / "articles.bson")
        return ours("oca", "run", *sources, "--home", home, *YEARS, *more, env=env)

    def cold(*more, **options):
        shutil.rmtree(home, ignore_errors=True)
        return run(*more, **options)

    def cold_with_the_ui():
        shutil.rmtree(work / "dagster", ignore_errors=True)
        return cold(env={"DAGSTER_HOME": dagster_home(work / "dagster")})

    def times_the_floor(what, measured, most=None):
        detail = f"{measured}, {measured.cpu_seconds:.1f} s of CPU"
        ratio = f"{measured.seconds / floor.seconds:.1f} × the floor"
        report(what, ratio, f"at most {most} ×" if most else "", detail)

    times_the_floor("`oca run`, cold, with `DAGSTER_HOME` set", best(cold_with_the_ui))
    times_the_floor("`oca run`, cold, from Parquet", best(lambda: cold(source=parquet)))
    whole = best(cold)
    times_the_floor("`oca run`, cold, from JSON", whole, 16)
    cache = size_of(home / "cache/openalex_scan")
    times_the_floor("a run with nothing to do", best(run))

    corrected = run("--corrections", _one_correction(home, work / "corrections.csv"))
    times_the_floor("one new correction", corrected)
    wide = best(lambda: cold("--observatory"))
    report(
        "with `--observatory`", f"{wide.seconds / whole.seconds:.2f} × without", "at most 2 ×", wide
    )

    scan = best(lambda: step("scan", snapshot))
    report(
        "the scan",
        f"{scan.seconds / floor.seconds:.1f} × the floor",
        "at most 4 ×",
        f"{scan}, {cache / 1e6:.1f} MB cached",
    )
    columns = best(lambda: step("scan", parquet))
    report(
        "the scan of Parquet",
        f"{scan.seconds / columns.seconds:.1f} × faster",
        "at least 4 ×",
        f"{columns.seconds:.2f} s",
    )
    _bytes_from_s3(parquet)


def _bytes_from_s3(parquet):
    size = size_of(parquet)
    with s3_server() as s3:
        s3.upload(parquet, "openalex")
        for groups in ((), ("observatory",), ("citations",), ("observatory", "citations")):
            s3.bytes_sent = 0
            on = {f"OCA_{name.upper()}": "1" for name in (*groups, "s3_anonymous")}
            step("scan", "s3://openalex", env=s3.environment | on)
            report(
                " ".join(("Parquet over S3", *(f"`--{group}`" for group in groups))),
                f"{s3.bytes_sent / size:.0%} of the bytes",
                "" if groups else "under 25%",
                f"of {size / 1e6:.0f} MB",
            )


def _one_correction(home, path):
    (link,) = catalog(
        home,
        "SELECT scielo_pid_v2[1] AS pid, work_id FROM article_links WHERE reason IS NULL"
        " AND len(works) = 1 AND scielo_year = 2021 AND publication_year = 2021"
        " ORDER BY ALL LIMIT 1",
    )
    path.write_text("action,pid,work_id\nunlink,{pid},{work_id}\n".format(**link))
    return path


def against_the_peer(corpus, work, peer):
    """The same command lines on both sides, each on its own earlier output."""
    programs = next(
        p.parent for p in (peer / "bin/oca-prep", peer / ".venv/bin/oca-prep") if p.exists()
    )
    works = next(corpus.glob("openalex/**/updated_date=*")).parent
    stages = [
        (
            "extraction",
            "",
            "oca-prep",
            "extract-oa",
            "--base-dir",
            works,
            "--output-dir",
            "{}/oa",
            *YEARS,
        ),
        (
            "SciELO parse and deduplication",
            "at least 3 ×",
            "oca-prep",
            "prepare-scielo",
            "--input",
            corpus / "articles.bson",
            "--format",
            "bson",
            "--output-jsonl",
            "{}/a.jsonl",
            *YEARS,
        ),
        (
            "linking and merging",
            "at least 15 ×",
            "oca-prep",
            "integrate",
            "--scielo-jsonl",
            "{}/a.jsonl",
            "--oa-parquet-dir",
            "{}/oa",
            "--output-parquet",
            "{}/m.parquet",
            *YEARS,
        ),
        (
            "metrics, field level",
            "at least 25 ×",
            "oca-metrics",
            "--parquet",
            "{}/m.parquet",
            "--level",
            "field",
            *YEARS,
        ),
        (
            "metrics, topic level, one year",
            "at least 500 ×",
            "oca-metrics",
            "--parquet",
            "{}/m.parquet",
            "--level",
            "topic",
            "--year",
            2020,
        ),
    ]
    for side in ("peer", "ours"):
        (work / side).mkdir()
    for what, target, name, *arguments in stages:
        theirs = timed(
            programs / name, *(str(a).replace("{}", str(work / "peer")) for a in arguments)
        )
        own = [str(a).replace("{}", str(work / "ours")) for a in arguments]
        # A second extraction would find its cache.
        mine = best(lambda name=name, own=own: ours(name, *own), 3 if target else 1)
        their_start = best(lambda name=name: timed(programs / name, "--help")).seconds
        module = _MODULES.get(arguments[0], "indicators")
        my_start = best(lambda m=module: timed(sys.executable, "-c", _START_UP.format(m))).seconds
        whole, net = (
            theirs.seconds / mine.seconds,
            (theirs.seconds - their_start) / (mine.seconds - my_start),
        )
        measured = f"{whole:.1f} × the peer; {net:.1f} × beyond start-up"
        report(what, measured, target, f"{mine.seconds:.2f} s against {theirs.seconds:.1f} s")
