"""Random works and articles give the rows of the plain-Python method, in any order."""

import random

import pytest

from oca_assets.core import shards
from oca_assets.core.database import records
from oca_assets_tests.support import reference_links
from oca_assets_tests.support.inputs import (
    issn_of,
    record,
    source,
    topic,
    work,
    write,
    write_snapshot,
)
from oca_assets_tests.support.method import Method, by, short

TITLES = ["short", *(f"averylongtitlenumber{n}" for n in range(14))]
LANGUAGES = [None, "pt", "es", "en"]
LABELS = {None: "oa", "editorial": "pv", "erratum": "er", "retraction": "re"}


def random_world(rng):
    def doi():
        # The first few are on many works and many articles.
        return f"10.1/d-{rng.randrange(rng.choice([2, 60, 60, 150]))}"

    sources = [
        {"number": n, "issn_l": issn_of(rng.randrange(4)), "title": rng.choice("ab")}
        for n in range(1, 9)
    ]
    order = rng.sample(range(1, 11), 4)
    merges = {order[0]: order[1], order[rng.choice([1, 2])]: order[3]}
    works = [
        {
            "number": number,
            "doi": doi(),
            "location_dois": {doi() for _ in range(rng.choice([0, 0, 0, 2]))},
            "title": rng.choice(TITLES),
            "year": rng.choice([2012, 2018, 2019, 2020, 2020, 2021, 2022]),
            "type": rng.choice(["article"] * 5 + ["editorial", "preprint"]),
            "is_excluded": rng.random() < 0.1,
            "is_retracted": number % 17 == 0,
            "sources": rng.sample(range(1, 9), rng.choice([0, 1, 1, 2])),
            "language": rng.choice(LANGUAGES),
            "topic": rng.choice([None, 1, 2, 3]),
            "by_year": {year: rng.randrange(9) for year in rng.sample(range(2019, 2026), 3)},
        }
        for number in rng.sample(range(1, 2000), 160)
    ]
    articles = []
    for number in range(70):
        dois = [doi() for _ in range(rng.choice([0, 0, 1, 2]))]
        articles.append(
            {
                "pid": f"P{number}",
                "dois": set(dois),
                "main_doi": dois[0] if dois else None,
                "titles": set(rng.sample(TITLES, 2)),
                "year": rng.choice([2019, 2020, 2020, 2021]),
                "issn": issn_of(rng.randrange(6)),
                "type": rng.choice([None] * 9 + list(LABELS)),
                "language": rng.choice(LANGUAGES),
                "full_texts": set(rng.sample(LANGUAGES[1:], rng.randrange(2))),
            }
        )
    return works, articles, sources, merges


def as_openalex(w, sources, rng):
    locations = [
        {"source": source(n, issn_l=s["issn_l"], issn=None, display_name=s["title"])}
        for n in w["sources"]
        for s in [sources[n - 1]]
    ]
    return work(
        w["number"],
        w["year"],
        cited=sum(w["by_year"].values()),
        by_year=w["by_year"],
        doi=w["doi"],
        title=w["title"].upper(),
        type=w["type"],
        is_retracted=w["is_retracted"],
        language=w["language"],
        primary_topic=w["topic"] and topic(w["topic"]),
        primary_location=locations[0] if locations else None,
        locations=locations + [{"doi": doi} for doi in sorted(w["location_dois"])],
        **{rng.choice(["is_xpac", "is_paratext"]): w["is_excluded"]},
    )


def as_articlemeta(a, rng):
    def typed(doi):
        return doi and doi.replace("-", rng.choice("-\u2010\u2013")) + rng.choice(["", "."])

    return record(
        a["pid"],
        typed(a["main_doi"]),
        sorted(a["titles"]),
        a["year"],
        journal=int(a["issn"][-1]) or None,
        v337=[{"l": "en", "d": typed(doi)} for doi in sorted(a["dois"])],
        v71=LABELS[a["type"]],
        v40=a["language"],
    ) | {"code_title": [a["issn"]], "fulltexts": {"pdf": dict.fromkeys(a["full_texts"], "")}}


@pytest.mark.parametrize(("seed", "most_shards"), [*((n, 1) for n in range(4)), (4, 3), (5, 3)])
def test_rows_equal_those_of_comparing_every_pair(db, monkeypatch, seed, most_shards):
    monkeypatch.setattr(shards, "BUDGET", 1e-12)
    monkeypatch.setattr(shards, "MOST_SHARDS", most_shards)
    rng = random.Random(seed)
    works, articles, sources, merges = random_world(rng)
    counted = ["article", "editorial"] if seed % 3 == 0 else ["article"]
    rows, reasons, rules = reference_links.merged_rows(works, articles, sources, merges, counted)
    assert set(rules.values()) == {"doi", "location_doi", "title"}

    snapshot = write_snapshot("s", [as_openalex(w, sources, rng) for w in works])
    lines = [f"S{old},S{new}" for old, new in merges.items()]
    write("s/data/jsonl/sources/merged_ids.csv.gz", "\n".join(["id,merge_into_id", *lines]))
    dump = [as_articlemeta(a, rng) for a in rng.sample(articles, len(articles))]
    # No PID repeats, so this strategy leaves each record an article of its own.
    method = Method(db, snapshot, dump, strategies="pid", counted_types=counted)

    links = records(method.links)
    assert {short(w["work_id"]): w["linked_by"] for a in links for w in a["works"]} == rules
    assert {a["scielo_pid_v2"][0]: a["reason"] for a in links if a["reason"]} == reasons
    names = next(iter(rows.values())).keys()
    assert rows == {
        id_: {name: short(row[name]) for name in names}
        | {"all_work_ids": list(map(short, row["all_work_ids"]))}
        for id_, row in by("work_id", method.merged.filter("journal_id IS NOT NULL")).items()
    }
