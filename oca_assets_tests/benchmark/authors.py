"""`--entities` on ten million authors, in files of the release's size."""

import json
import random
import shutil

from zlib_ng import gzip_ng

from oca_assets_tests.benchmark.measure import ours, report, size_of
from oca_assets_tests.support.inputs import URL, cohort, topic, write_manifest, write_snapshot

_IN_A_FILE = 400_000


def _institution(number):
    return {
        "id": f"{URL}I{4_210_000_000 + number}",
        "ror": f"https://ror.org/0{number:08d}",
        "display_name": f"Synthetic University {number}",
        "country_code": "BR",
        "type": "education",
        "lineage": [f"{URL}I{4_210_000_000 + number}"],
    }


def _career(rng):
    """All of a record but its id and names. Most authors have a work or two, and a few many."""
    works = min(int(rng.paretovariate(1)), 500)
    years = rng.sample(range(1990, 2027), min(works, 15))
    places = [_institution(rng.randrange(135_000)) for _ in range(min(works, 10))]
    topics = [
        topic(10_000 + n, 1000 + n % 252, n % 26, n % 4)
        for n in rng.sample(range(4516), min(works, 5))
    ]
    counts = {"works_count": works, "cited_by_count": rng.randrange(20 * works)}
    return counts | {
        "summary_stats": {"2yr_mean_citedness": rng.random(), "h_index": 1, "i10_index": 0},
        "affiliations": [{"institution": place, "years": years[:3]} for place in places],
        "last_known_institutions": places[:1],
        "topics": [each | {"count": works} for each in topics],
        "topic_share": [each | {"value": round(rng.random() / 1000, 7)} for each in topics],
        "counts_by_year": [{"year": year, "oa_works_count": 0} | counts for year in years],
        "created_date": "2023-07-21T00:00:00",
        "updated_date": "2026-03-01T10:00:00",
    }


def write_authors(folder, count):
    """One in a hundred is a second copy."""
    rng = random.Random(0)
    careers = [json.dumps(_career(rng))[1:] for _ in range(20_000)]
    for first in range(0, count, _IN_A_FILE):
        path = folder / f"updated_date=2026-03-01/part_{first // _IN_A_FILE:04d}.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        with gzip_ng.open(path, "wt", compresslevel=1) as file:
            for place in range(first, min(first + _IN_A_FILE, count)):
                # Scattered, as in a release.
                number = (place - (place % 100 == 99)) * 7919 % 200_000_033
                url, name = f"{URL}A{5_000_000_000 + number}", f"Author {number}"
                file.write(
                    f'{{"id": "{url}", "display_name": "{name}", "full_name": "{name}",'
                    f' "raw_author_names": ["{name}"], "display_name_alternatives": ["{name}"],'
                    f' "ids": {{"openalex": "{url}"}}, {rng.choice(careers)}\n'
                )
    write_manifest(folder)


def authors(work, count=10_000_000):
    corpus = work / f"authors-{count}"
    folder, home = corpus / "openalex/data/jsonl/authors", corpus / "home"
    if not (folder / "manifest.json").exists():
        write_snapshot(corpus / "openalex", cohort([1, 2], [3]))
        write_authors(folder, count)
    shutil.rmtree(home, ignore_errors=True)

    def run(memory):
        arguments = ("--openalex", corpus / "openalex", "--home", home, "--memory", memory)
        years = ("--start-year", 2020, "--end-year", 2020)
        return ours("oca", "run", "--entities", *arguments, *years)

    first = run("4GB")
    detail = f"{first.cpu_seconds:.0f} s of CPU; cache {size_of(home / 'cache') / 1e9:.2f} GB"
    report(f"`--entities` on {count:,} authors", first, "completes in 4 GB", detail)
    # Files are read one at a time. Only the choice of copies and the checks see all the authors,
    # and a change to the works has those done again.
    write_snapshot(corpus / "openalex", cohort([1, 2], [3]))
    share = int(4e9 * count / 120e6)
    again = run(max(share, 200_000_000))
    what = f"their newest copies and checks in {share / 1e6:.0f} MB, as for 120,000,000 in 4 GB"
    report(what, again, "completes", f"{again.cpu_seconds:.0f} s of CPU")
