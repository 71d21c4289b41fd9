"""Works to serve, and what the tests do with them."""

import gzip
import json
from pathlib import Path

import pyarrow.parquet as pq

from oca_assets_tests.support.commands import oca
from oca_assets_tests.support.inputs import URL, source, topic, work
from oca_assets_tests.support.web import Reply

ISSN = "0000-0001"
YEARS = ("--start-year", 2020, "--end-year", 2021)
SECOND_FIELD = topic(2, field=2)


def located(*sources):
    locations = [{"source": each} for each in sources]
    return {"primary_location": locations[0], "locations": locations}


def world():
    """Journal 1 fills more than a page. Field 1 has more than a page of counts in 2020."""
    return [
        *(work(n, 2020 + n % 2, 1, n % 17) for n in range(1, 121)),
        *(work(n, 2020, 1, n % 5, primary_topic=SECOND_FIELD) for n in range(121, 131)),
        *(work(n, 2020, 2, n - 200) for n in range(200, 420)),
        *(work(n, 2020 + n % 2, 3, n % 9, primary_topic=SECOND_FIELD) for n in range(500, 540)),
        work(600, 2019, 1, 7),
        work(601, 2020, cited=30, **located(source(9, "repository"), source(1))),
        work(602, 2021, 2, 5),
        work(610, 2020, 2, 1000, type="review"),
        work(611, 2020, 2, 1001, is_retracted=True),
        work(612, 2020, 2, 1002, type="paratext", is_paratext=True),
        work(613, 2020, 2, 1003, is_xpac=True),
        work(614, 2020, cited=1004, **located(source(9, "repository"))),
    ]


def institution(number, country="BR", parent=None):
    return {
        "id": f"{URL}I{number}",
        "display_name": f"Institution {number}",
        "ror": f"https://ror.org/0{number:08d}",
        "country_code": country,
        "lineage": [f"{URL}I{each}" for each in (number, parent) if each],
    }


def super_system(number, *children):
    """Its record. Its children's lineages do not have it."""
    associated = [{"id": child["id"], "relationship": "child"} for child in children]
    associated.append({"id": f"{URL}I99", "relationship": "related"})
    return institution(number) | {"is_super_system": True, "associated_institutions": associated}


def authored(*institutions):
    """An author at each."""
    authorships = [
        {
            "author": {"id": f"{URL}A{number}", "display_name": f"Author {number}"},
            "institutions": [each],
            "countries": [each["country_code"]],
        }
        for number, each in enumerate(institutions, 1)
    ]
    return {"authorships": authorships, "open_access": {"is_oa": False, "oa_status": "closed"}}


def fetch(*arguments, out="out", status=0):
    return oca("fetch", *YEARS, *(arguments or ("--issn", ISSN)), "--out", out, status=status)


def saved(name, out="out"):
    lines = gzip.decompress(Path(out, f"{name}.jsonl.gz").read_bytes()).splitlines()
    return [json.loads(line) for line in lines]


def contents(out):
    return saved("works", out), saved("articles", out), pq.read_table(f"{out}/baselines.parquet")


def lists_of_works(request):
    return request.path == "/works" and "sort" in request.params and "cursor" in request.params


def stopped(openalex, *arguments, at="=cited_by_count"):
    """A fetch that ran out of budget, by default when it had the works and wanted the baselines."""
    spent = Reply({"message": "Insufficient budget."}, 429)
    openalex.fault = lambda request: spent if at in request.target else None
    fetch(*arguments, status=1)
    openalex.fault = lambda request: None
    openalex.requests.clear()


def edit_record(**changes):
    path = Path("out/oca-fetch.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | changes, default=str))


def saved_numbers(out="out"):
    return sorted(int(each["id"].removeprefix(f"{URL}W")) for each in saved("works", out))
