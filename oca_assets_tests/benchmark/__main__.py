import argparse
import os
import platform
import tempfile
from pathlib import Path

from oca_assets_tests.benchmark import duplicates, ratios, scale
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
arguments = parser.parse_args()

print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
print("| Case | Measured | Target | Detail |\n|---|---|---|---|", flush=True)
with tempfile.TemporaryDirectory(prefix="oca-bench-") as name:
    work = arguments.keep if arguments.keep and arguments.scale is not None else Path(name)
    work.mkdir(exist_ok=True)
    if arguments.dedupe:
        duplicates.accuracy(arguments.dedupe, work)
        duplicates.speed(work)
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
