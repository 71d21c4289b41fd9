"""`oca dedupe`: what it finds in labelled sets, and how long 100,000 records take."""

import csv
import random
import sys
from itertools import accumulate, count, islice

from oca_assets_tests.benchmark.measure import ours, report
from oca_assets_tests.support.duplicates import Score, score

RECORDS = 100_000


def accuracy(folder, work):
    files = sorted(folder.glob("dedup_*.csv"))
    if not files:
        sys.exit(f"{folder} has no dedup_*.csv")
    total = Score()
    for file in files:
        ours("oca", "dedupe", file, "--out", work / "groups.csv")
        total += (result := score(file, work / "groups.csv"))
        report(file.name, _found(result), "", _merged_away(result))
    target = "97% found; at most 1 merged away in 3,000 records"
    report("All labelled sets", _found(total), target, _merged_away(total))


def speed(work):
    for case, shared in {
        "a third of them duplicates": {},
        "all with one title": {"title": "Editorial"},
        "all with one DOI": {"doi": "10.5555/supplement"},
    }.items():
        with (work / "records.csv").open("w", newline="") as file:
            rows = [row | shared for row in islice(_records(), RECORDS)]
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        run = ours("oca", "dedupe", work / "records.csv", "--out", work / "groups.csv")
        result = score(work / "records.csv", work / "groups.csv")
        detail = f"{run.cpu_seconds:.1f} s of CPU; {_found(result)}; {_merged_away(result)}"
        report(f"{RECORDS:,} synthetic records, {case}", run, "60 s", detail)


def _found(result):
    share = result.found / max(1, result.duplicates)
    return f"{result.found:,} of {result.duplicates:,} duplicates found ({share:.1%})"


def _merged_away(result):
    return f"{result.merged_away:,} merged away in {result.records:,} records"


def _records():
    """Words and names are as unevenly common as real ones, so that many share a blocking key."""
    chance = random.Random(1)
    syllables = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]
    words = ["".join(chance.choices(syllables, k=chance.randint(2, 5))) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def some(number):
        return chance.choices(words, cum_weights=weights, k=number)

    for work in count():
        page, year = chance.randint(2, 2000), chance.randint(2015, 2025)
        row = {
            "group": work,
            "title": " ".join(some(chance.randint(6, 16))).capitalize(),
            "author": "; ".join(f"{name.title()}, A." for name in some(chance.randint(1, 10))),
            "year": year,
            "journal": f"Journal of {chance.choice(words[:500]).title()}",
            "volume": year - 2000,
            "pages": f"{page}-{page + chance.randint(0, 15)}",
            "doi": f"10.5555/{work}",
        }
        yield row
        if work % 2:
            yield row | chance.choice(
                [
                    {"title": row["title"].upper()},
                    {"title": row["title"][:9] + row["title"][10:], "doi": ""},
                    {"pages": "", "volume": "", "year": year - 1},
                    {"pages": "", "doi": ""},
                ]
            )
