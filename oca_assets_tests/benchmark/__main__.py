import argparse
import os
import platform
import tempfile
from pathlib import Path

from oca_assets_tests.benchmark import duplicates, ratios, rival, scale
from oca_assets_tests.benchmark.full_size import write_full_size_corpus


def absolute(text):
    return Path(text).resolve()


parser = argparse.ArgumentParser(prog="make bench ARGS=")
parser.add_argument("--corpus", type=absolute, help="a folder with openalex/ and articles.bson")
parser.add_argument("--works", type=int, default=200_000, help="to generate, without --corpus")
parser.add_argument("--peer", type=absolute, help="the virtual environment of oca-metrics 0.2.2")
parser.add_argument(
    "--scale", nargs="*", choices=scale.CASES, help="these cases instead (default: all)"
)
parser.add_argument(
    "--keep", type=absolute, help="a folder that keeps the data of --scale for reuse"
)
parser.add_argument(
    "--dedupe",
    type=absolute,
    metavar="DIR",
    help="measure oca dedupe instead, on the labelled sets (dedup_*.csv) in this folder",
)
parser.add_argument(
    "--world",
    type=absolute,
    metavar="DIR",
    help="time whole runs instead, on this Parquet snapshot with references, for 2013 to 2025",
)
parser.add_argument(
    "--rival",
    metavar="COMMAND",
    help="with --world: `COMMAND SNAPSHOT DATA build` runs openalex-metrics; use absolute paths",
)
arguments = parser.parse_args()
if arguments.rival and not arguments.world:
    parser.error("--rival needs --world")

print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
print("| Case | Measured | Target | Detail |\n|---|---|---|---|", flush=True)
with tempfile.TemporaryDirectory(prefix="oca-bench-") as name:
    work = arguments.keep if arguments.keep and arguments.scale is not None else Path(name)
    work.mkdir(exist_ok=True)
    if arguments.dedupe:
        duplicates.accuracy(arguments.dedupe, work)
        duplicates.speed(work)
    elif arguments.world:
        rival.against_the_rival(arguments.world, work, arguments.rival)
    elif arguments.scale is not None:
        for case in arguments.scale or scale.CASES:
            scale.CASES[case](work)
    else:
        corpus = arguments.corpus or work / "corpus"
        if not arguments.corpus:
            write_full_size_corpus(corpus, arguments.works)
        ratios.against_the_floor(corpus, work)
        if arguments.peer:
            ratios.against_the_peer(corpus, work, arguments.peer)
