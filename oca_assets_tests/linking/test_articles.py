"""What SciELO knows of an article decides its year, type and languages, and finds it by title."""

import pytest

from oca_assets.core.database import records
from oca_assets.linking.checks import check_corrections
from oca_assets.linking.review import link_review
from oca_assets_tests.support.inputs import TITLE, record, source, work, write
from oca_assets_tests.support.method import Method, by, pick, short

OTHER_TITLE = "Incidência de dengue no litoral"


def versions(*numbers):
    return [{"l": "en", "d": f"10.1/w{number}"} for number in numbers]


def linked(method):
    return {
        row["scielo_pid_v2"][0]: row["reason"] or [short(w["work_id"]) for w in row["works"]]
        for row in records(method.links)
    }


def review(method):
    rows = link_review(method.db, method.links, method.live, method.settings)
    return records(rows.order("kind, pid, work_id"))


def test_the_year_is_the_nearest_works_unless_that_is_far_from_scielos(db):
    years = [1970, 2020, 2019, 2021, 2018, 2017, 2102, None]
    works = [work(n, year, cited=1, by_year={2021: 1}) for n, year in enumerate(years)]
    dump = [
        record("A", v337=versions(0, 1)),
        record("B", v337=versions(3, 2)),
        *(record(pid, f"10.1/w{n}") for n, pid in enumerate("CDEF", 4)),
    ]
    method = Method(db, works, dump)
    rows = by("work_id", method.merged)
    assert {id_: pick(r, "publication_year", "citations_window_2y") for id_, r in rows.items()} == {
        **{"W1": (2020, 2), "W2": (2019, 2), "W4": (2018, 0)},
        **dict.fromkeys(("W5", "W6", "W7"), (2020, 1)),
    }
    assert [pick(row, "kind", "work_id", "note") for row in review(method)] == [
        ("year_disagreement", id_, f"Counts in 2020, as in SciELO; OpenAlex gives the work {year}")
        for id_, year in (("W5", "the year 2017"), ("W6", "the year 2102"), ("W7", "no year"))
    ]


def test_what_scielo_labels_as_not_research_has_that_type(db):
    types = {
        **dict.fromkeys(("ed", "in", "PV", "editorial"), "editorial"),
        **dict.fromkeys(("er", "ax", "addendum"), "erratum"),
        **dict.fromkeys(("re", "partial-retraction"), "retraction"),
        **{"le": "letter", "rc": "book-review", "ab": "conference-abstract"},
        **dict.fromkeys(("an", "pr"), "other"),
        **dict.fromkeys(("oa", "ra", "cr", "sc", "nd", ""), "article"),
    }
    dump = [
        record(f"P{n}", f"10.1/w{n}", v71=label) | {"document_type": "undefined"}
        for n, label in enumerate(types)
    ]
    links = by("article_id", Method(db, [work(n) for n in range(len(types))], dump).links)
    for n, kind in enumerate(types.values()):
        row = links[f"scielo:P{n}"]
        assert row["combined"]["type"] == kind
        assert row["reason"] == (None if kind == "article" else "not_countable")


def test_a_label_holds_only_if_every_record_has_one(db):
    dump = [
        *(record("A", "10.1/w1", v71="ed"), record("A", "10.1/w1", collection="spa")),
        record("B", "10.1/w2") | {"document_type": "letter"},
        record("C", "10.1/w3", v71="ed"),
        record("D", v71="ed"),
    ]
    works = [work(1), work(2), work(3, type="review")]
    found = {"A": ["W1"], "B": "not_countable", "C": "not_countable", "D": "no_doi"}
    assert linked(Method(db, works, dump)) == found
    assert linked(Method(db, works, dump, counted_types="article,editorial")) == found | {
        "C": ["W3"]
    }


def test_languages_are_those_of_the_full_texts_and_the_works(db):
    dump = [
        record("A", "10.1/w1", v40="pt"),
        record("B", "10.1/w2", v40="en", v601="ES") | {"fulltexts": {"pdf": {"fr": ""}}},
        record("C", "10.1/w3", v40="EN") | {"fulltexts": {"html": {"en-GB": ""}, "pdf": None}},
        record("D", "10.1/w4") | {"fulltexts": "none"},
        record("E", v40="es", v601="pt"),
    ]
    works = [*map(work, range(1, 6)), work(6, language=None), work(7, journal=2)]
    method = Method(db, works, dump)
    assert {
        id_: pick(row, "language", "languages", "is_multilingual")
        for id_, row in by("work_id", method.merged).items()
    } == {
        "W1": ("pt", ["en", "pt"], 1),
        "W2": ("en", ["en", "es", "fr"], 1),
        **dict.fromkeys(("W3", "W4", "W5", "W7"), ("en", ["en"], 0)),
        "W6": (None, [], 0),
        "scielo:E": ("es", ["es", "pt"], 1),
    }
    journals = by("journal_id", method.metrics())
    assert [journals[id_]["is_journal_multilingual"] for id_ in ("S1", "S2")] == [1, 0]


@pytest.mark.parametrize("doi", [None, "10.1/unknown"])
def test_an_article_that_no_doi_finds_takes_works_by_title_journal_and_year(db, doi):
    elsewhere = {"source": source(2)}
    works = [
        work(1, 2021, title=f"<i>{TITLE.upper()}</i>"),
        work(2, 2020, title=OTHER_TITLE, primary_location=elsewhere),
        work(3, 2019, title=TITLE, type="preprint"),
        *(work(4, 2022, title=TITLE), work(5, journal=2, title=TITLE), work(6, title="Editorial")),
        *(work(7, title=TITLE), work(8, title="The study numbered B")),
    ]
    dump = [record("A", doi, [TITLE, OTHER_TITLE, "Editorial"]), record("B", "10.1/w7")]
    method = Method(db, works, dump)
    assert linked(method) == {"A": ["W2", "W1", "W3"], "B": ["W7"]}
    listed = [row for row in review(method) if row["kind"] == "linked_on_title"]
    assert [pick(row, "action", "pid", "work_id") for row in listed] == [
        ("unlink", "A:scl", id_) for id_ in ("W1", "W2", "W3")
    ]


def test_a_title_that_two_articles_have_or_that_recurs_links_nothing(db):
    works = [work(1, title=TITLE), work(2, 2010, title=OTHER_TITLE)]
    dump = [
        *(record("A", None, [TITLE], 2019), record("B", None, [TITLE], 2021)),
        *(record(f"P{year}", None, [OTHER_TITLE], year) for year in (2010, 2015, 2020)),
    ]
    method = Method(db, works, dump)
    assert set(linked(method).values()) == {"no_doi"}
    assert [pick(row, "kind", "pid") for row in review(method)] == [
        ("possible_match", "A:scl"),
        ("possible_match", "B:scl"),
    ]


def test_corrections_undo_a_title_link_a_retitled_copy_and_a_label(db):
    works = [work(1, title=TITLE), work(2, title=TITLE), work(3), work(4, 2021), work(5)]
    dump = [
        record("A", None, [TITLE]),
        *(record("B", "10.1/w3"), record("C", "10.1/w4", year=2021, v881="B")),
        record("D", "10.1/w5", v71="ed"),
    ]
    assert set(by("work_id", Method(db, works, dump).merged)) == {"W1", "W3", "scielo:D"}
    entries = "action,pid,other_pid,work_id\nunlink,A,,W1\nseparate,B,C,\nunlink,D,,W5"
    method = Method(db, works, dump, corrections=write("c.csv", entries))
    assert linked(method) == {"A": ["W2"], "B": ["W3"], "C": ["W4"], "D": "not_in_openalex"}
    assert set(by("work_id", method.merged)) == {"W1", "W2", "W3", "W4", "W5", "scielo:D"}
    assert check_corrections(db, method.corrections, method.links, method.identities).passed


@pytest.mark.parametrize(
    ("doi", "titles"),
    [("10.1/x", None), (None, [TITLE]), ("10.1/x", [TITLE])],
    ids=["DOI", "title", "both"],
)
@pytest.mark.parametrize("n", [400, 4000])
def test_articles_and_works_that_share_a_doi_or_a_title_cost_in_proportion(db, n, doi, titles):
    works = [work(i, doi=doi, title=TITLE) for i in range(n)]
    method = Method(db, works, [record(f"P{i}", doi, titles) for i in range(n)])
    assert db.count(method.live) == n
    # Too little for every pair of 4,000, with nowhere to spill.
    db.execute("SET threads = 1; SET memory_limit = '200MB'; SET max_temp_directory_size = '0B'")
    assert sum(len(a["works"]) + len(a["lost_works"]) for a in records(method.links)) <= 4 * n
    assert len(review(method)) <= 4 * n


def test_among_many_works_of_one_doi_a_title_or_a_correction_still_decides(db):
    works = [work(n, doi="10.1/x") for n in range(1, 9)] + [work(9, doi="10.1/x", title=TITLE)]
    dump = [record("A", "10.1/x"), record("B", "10.1/x"), record("C", "10.1/x", [TITLE])]
    method = Method(db, works, dump, corrections=write("c.csv", "action,pid,work_id\nunlink,A,W8"))
    assert linked(method) == {"A": [f"W{n}" for n in range(1, 8)], "B": ["W8"], "C": ["W9"]}
