"""What is fetched."""

import shutil
from collections import Counter
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest

from oca_assets.core import http
from oca_assets.sources.baselines import read_baselines
from oca_assets_tests.sources.fetch.world import (
    ISSN,
    SECOND_FIELD,
    authored,
    fetch,
    institution,
    located,
    saved,
    saved_numbers,
    world,
)
from oca_assets_tests.support.inputs import URL, record, source, topic, work


def distributions():
    found = {}
    for row in pq.read_table("out/baselines.parquet").to_pylist():
        assert row["span"] == "all_time"
        cohort = row["publication_year"], row["category_openalex_id"].removeprefix(URL)
        found.setdefault(cohort, {})[row["citations"]] = row["publications_count"]
    return found


def test_a_journal_gives_its_works_and_the_baselines_of_their_cohorts(serve):
    openalex, _ = serve(world())
    result = fetch()
    assert saved_numbers() == [*range(1, 131), 601]
    assert distributions() == {
        (2020, "fields/1"): Counter([*(n % 17 for n in range(2, 121, 2)), *range(220), 30, 1000]),
        (2021, "fields/1"): Counter([*(n % 17 for n in range(1, 121, 2)), 5]),
        (2020, "fields/2"): Counter(
            [*(n % 5 for n in range(121, 131)), *(n % 9 for n in range(500, 540, 2))]
        ),
    }
    label = read_baselines(Path("out/baselines.parquet")).label
    assert (label.maker, label.counted_on) == ("api", date.today())
    assert sorted(path.name for path in Path("out").iterdir()) == [
        ".written-by-oca.json",
        *("baselines.parquet", "oca-fetch.json", "works.jsonl.gz"),
    ]
    assert "Journal 1 (S1) is not in SciELO" in result.out
    assert result.out.endswith("oca run --openalex out\n")
    # A count and two pages of works, four cohorts of a count and three pages, and the topics.
    assert "about 119 requests to OpenAlex" in result.err
    assert not any("authorships" in each.params.get("select", "") for each in openalex.requests)


def test_baselines_are_counted_under_the_settings_of_the_method(serve, monkeypatch):
    monkeypatch.setenv("OCA_COUNTED_TYPES", "journal-article")
    monkeypatch.setenv("OCA_EXCLUDE_RETRACTED", "0")
    serve(world())
    fetch()
    assert [cited for cited in distributions()[2020, "fields/1"] if cited >= 1000] == [1001]


def test_the_works_that_openalex_hides_are_fetched_and_the_method_decides(serve, monkeypatch):
    works = [
        work(1, cited=1),
        work(2, cited=2, is_retracted=True),
        work(3, cited=3, is_pulled=True),  # withdrawn, which the method does not ask about
        work(4, cited=4, type="dataset", is_non_traditional_child=True),
    ]
    serve(works)
    for excluded, counted in (("0", {1: 1, 2: 1, 3: 1}), ("1", {1: 1, 3: 1})):
        monkeypatch.setenv("OCA_EXCLUDE_RETRACTED", excluded)
        fetch()
        assert (saved_numbers(), distributions()) == ([1, 2, 3, 4], {(2020, "fields/1"): counted})
        shutil.rmtree("out")


def test_articlemeta_is_asked_three_times_a_second_after_the_size_is_said(serve, monkeypatch):
    waits = []
    monkeypatch.setattr(http, "time", SimpleNamespace(monotonic=lambda: 0, sleep=waits.append))
    _, articlemeta = serve([work(1)], [record(f"P{n}") for n in range(250)])
    said = fetch().err
    # A record weighs 60 to 200 kB.
    assert said.index("about 15 to 50 MB from ArticleMeta: 250 records") < said.index("SciELO rec")
    assert waits.count(1 / 3) == len(articlemeta.requests) - 1


def test_a_cut_list_of_locations_is_fetched_whole(serve):
    serve([work(1, **located(*[source(9, "repository")] * 110, source(1)))])
    fetch()
    assert saved("works")[0]["locations"][-1]["source"] == source(1)
    assert distributions() == {(2020, "fields/1"): {0: 1}}


def test_each_level_has_its_baselines(serve):
    serve(
        [work(1, primary_topic=topic(4, 3, 2, 1)), work(2, journal=2), work(3, primary_topic=None)]
    )
    fetch("--issn", ISSN, "--level", "topic", "--level", "subfield", "--level", "domain")
    assert distributions() == {
        (2020, "T4"): {0: 1},
        (2020, "subfields/3"): {0: 1},
        (2020, "domains/1"): {0: 2},
    }


def test_scielo_brings_every_version_of_its_articles(serve):
    odd = ["10.1/(sici)a,b", '10.1/a|b"c', "10.1/x:y<1::aid>3.0.co;2-#"]
    works = [
        work(1),
        work(2, journal=2, doi="10.1/pt"),
        work(3, 1970, doi="10.1/es"),
        work(4, journal=None, doi="10.1/fr", is_xpac=True),
        work(5, journal=2, doi="10.1/w1"),
        *(work(6 + n, journal=2, doi=doi) for n, doi in enumerate(odd)),
        work(9, journal=2),
    ]
    dois = ["HTTPS://DOI.ORG/10.1/PT", "10.1/es", "10.1/fr", *odd, "10.1/un,known"]
    document = record(
        "A", "10.1/w1", v337=[{"l": "xx", "d": doi} for doi in dois], v83="An abstract"
    )
    serve(works, [document | {"citations": [{}]}, record("B", "10.1/w9", journal=2)])
    fetch()
    assert saved_numbers() == [*range(1, 9)]
    del document["article"]["v83"]
    assert saved("articles") == [document | {"code_title": [ISSN]}]


def test_many_long_dois_are_asked_for_in_lists_that_the_api_takes(serve):
    dois = [f"10.1/{n}" for n in range(130)] + [f"10.2/{'é' * 30}{n}" for n in range(70)]
    works = [work(n, journal=2, doi=doi) for n, doi in enumerate(dois, 1)]
    serve([work(0), *works], [record(f"P{n}", doi) for n, doi in enumerate(dois)])
    fetch()
    assert saved_numbers() == [*range(201)]


def test_the_cohort_that_linking_moves_an_article_to_is_counted(serve):
    works = [
        work(1, 2020, primary_topic=None),
        work(2, 2015, 2, primary_topic=SECOND_FIELD),
        work(3, 1970, primary_topic=topic(3, field=3)),
        work(4, 2020, 2, primary_topic=SECOND_FIELD),
        work(5, 2021, 2, primary_topic=topic(3, field=3)),
        work(6, 2021, 2),
    ]
    translated = record("A", "10.1/w1", v337=[{"l": "pt", "d": "10.1/w2"}])
    serve(works, [translated, record("B", "10.1/w3", year=2021)])
    fetch()
    assert distributions().keys() == {(2020, "fields/2"), (2021, "fields/3")}


def test_records_that_articlemeta_skips_between_pages_are_fetched_all_the_same(serve):
    both = {"code_title": [ISSN, "1111-1111"]}
    documents = [record(f"P{n:04d}") | both for n in range(1010)]
    documents.append(record("P0000", collection="spa") | {"code_title": ["1111-1111"]})
    journal = source(1, issn=[ISSN, "1111-1111"])
    _, articlemeta = serve([work(1, **located(journal))], documents, is_unstable=True)
    fetch()
    assert [(d["code"], d["collection"]) for d in saved("articles")] == sorted(
        (d["code"], d["collection"]) for d in documents
    )
    assert sum(request.params.get("limit") == "100" for request in articlemeta.requests) == 11


def test_documents_without_a_code_or_a_collection_are_kept(serve):
    documents = [record(pid) | {"code_title": [ISSN]} for pid in "ABCD"]
    for document, lacking in zip(documents, ("code", "code", "collection"), strict=False):
        del document[lacking]
    serve([work(1)], documents)
    fetch()
    assert sorted(saved("articles"), key=lambda d: d["article"]["v880"][0]["_"]) == documents


def test_without_scielo_articlemeta_is_not_asked(serve):
    _, articlemeta = serve([work(1)], [record("A", "10.1/w1")])
    fetch("--issn", ISSN, "--without", "scielo")
    assert (articlemeta.requests, saved_numbers()) == ([], [1])


def test_one_journal_under_two_sources_is_fetched_whole(serve):
    first = source(1, issn=[ISSN, "1111-1111"])
    twin = source(7, display_name="JOURNAL 1.", issn_l=ISSN, issn=[ISSN])
    other = source(8, issn=[ISSN])
    serve([work(n, **located(each)) for n, each in enumerate((first, twin, other), 1)])
    assert "matches" not in fetch("--issn", "11111111").out
    assert saved_numbers() == [1, 2]

    both = fetch(out="both").out
    assert "0000-0001 matches 2 journals, which are all fetched: Journal 1 (S1); Journal 8" in both
    assert saved_numbers("both") == [1, 2, 3]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--issn", ISSN, "0000-0005"), "OpenAlex has no journal with the ISSN 0000-0005"),
        (("--issn", "0000-0009"), "is Journal 9 (S9), whose type is repository and not journal"),
        (("--issn", "Nature"), "'Nature' is not an ISSN"),
        (("--issn", ""), "'' is not an ISSN"),
        (("--issn", ISSN, "--start-year", 2021), "no work of Journal 1 (S1) from 2021 to 2021"),
        (("--ror", "I123"), "'I123' is not a ROR id"),
        (("--ror", "https://ror.org/0abcdefgh"), "no institution with the ROR id 0abcdefgh"),
        (("--country", "Brazil"), "'Brazil' is not a country's two-letter code"),
        (("--country", "uk"), "OpenAlex has no work from UK"),
    ],
)
def test_what_matches_nothing_is_said_so_and_leaves_no_folder(serve, arguments, cause):
    serve([work(1), work(2, **located(source(9, "repository")))])
    assert cause in fetch(*arguments, status=1).err
    assert not Path("out").exists()


@pytest.mark.parametrize("subject", [("--ror", "000000001"), ("--country", "br")])
def test_a_cut_list_of_authors_is_fetched_whole(serve, subject):
    ours, theirs = institution(1), institution(2, "FR")
    late = work(1, **authored(*[theirs] * 140, ours))
    serve(
        [late, work(2, **authored(ours)), work(3, **authored(theirs))], institutions=[ours, theirs]
    )
    fetch(*subject)
    assert {each["id"]: len(each["authorships"]) for each in saved("works")} == {
        f"{URL}W1": 141,
        f"{URL}W2": 1,
    }
    assert distributions() == {(2020, "subfields/1"): {0: 3}}


def test_works_that_are_in_no_cohort_have_no_baselines(serve):
    serve([work(1, type="editorial")])
    fetch()
    assert (saved_numbers(), distributions()) == ([1], {})
