"""ArticleMeta records to articles."""

import random

import pytest

from oca_assets.core import shards
from oca_assets.core.database import records
from oca_assets.sources.titles import normal_title
from oca_assets_tests.support import reference
from oca_assets_tests.support.inputs import TITLE, record
from oca_assets_tests.support.method import Method, by


def groups(db, dump, **settings):
    return sorted(row["pid_v2"] for row in records(Method(db, dump=dump, **settings).articles))


def strategies_used(db, dump):
    return [
        join["strategy"] for row in records(Method(db, dump=dump).articles) for join in row["joins"]
    ]


@pytest.mark.parametrize(
    ("a", "b", "strategies"),
    [
        (
            record("A", "10.1/x", ["Editorial"]),
            record("B", "10.1/X", ["EDITORIAL"], 2021, 2),
            ["doi"],
        ),
        (
            record("A", "10.1/x", [TITLE]),
            record("B", None, [TITLE], 2021, v337=[{"l": "en", "d": "10.1/x"}]),
            ["doi"],
        ),
        (record("A", "10.1/x"), record("B", "10.1/x"), []),
        (record("A", "10.1/x", []), record("B", "10.1/x", ["?"]), []),
        (record("A", "n/a", [TITLE]), record("B", "n/a", [TITLE], 2021), []),
        (
            record("A", None, ["Editorial"]),
            record("A", None, ["Editorial"], collection="spa"),
            ["pid"],
        ),
        (record("A", None, [TITLE]), record("A", None, [TITLE], 2021, collection="spa"), []),
        (record("A", None, [TITLE]), record("A", None, [TITLE], journal=2, collection="spa"), []),
        (record("A", None, [TITLE]), record("A", collection="spa"), []),
        (record("A", None, [TITLE]), record("B", None, [TITLE], 2021, v881="A"), ["pid"]),
        (record("A"), record("B", year=2021, v881="A"), ["pid"]),
        (record("A"), record("B", journal=2, v881="A"), []),
        (record("A"), record("B", v881="A", v71="re"), []),
        (record("A", None, [TITLE]), record("B", None, [TITLE], v71="partial-retraction"), []),
        (record("A", None, [TITLE], v881="C"), record("B", None, [TITLE], 2021, v881="C"), []),
        (
            record("A", None, [TITLE]),
            record("B", None, ["Outro título qualquer", TITLE]),
            ["title"],
        ),
        (record("A", None, [TITLE], journal=None), record("B", None, [TITLE], journal=None), []),
        (record("A", None, ["Fourteen letter"]), record("B", None, ["Fourteen letter"]), []),
        (
            record("A", None, ["Fifteen letters!!a"]),
            record("B", None, ["Fifteen letters a"]),
            ["title"],
        ),
        (record("A", "10.1/x", [TITLE]), record("B", "10.1/x", [TITLE], v71="er"), []),
        (
            record("A", "10.1/x", [TITLE]),
            record("B", "10.1/x", [TITLE]) | {"document_type": "retraction"},
            [],
        ),
        (record("A", None, [TITLE], v71="ax"), record("B", None, [TITLE], v71="er"), ["title"]),
    ],
)
def test_when_two_records_join(db, a, b, strategies):
    assert strategies_used(db, [a, b]) == strategies


def test_journals_are_the_same_by_title_too(db):
    a, b = record("A", None, [TITLE]), record("B", None, [TITLE], journal=2)
    b["title"]["v100"] = [{"_": "REVISTA  1."}]
    assert groups(db, [a, b]) == [["A", "B"]]
    assert groups(db, [a, b], strategies="doi,pid") == [["A"], ["B"]]


def test_section_names_do_not_join(db):
    names = [
        "Letter to the Editor",
        "Palabras del editor",
        "Apresentação do dossiê",
        "Resposta dos autores",
    ]
    assert groups(db, [record("A", None, names), record("B", None, names)]) == [["A"], ["B"]]


@pytest.mark.parametrize(
    ("years", "collections", "articles"),
    [
        ([2020, 2020, 2021], "aaa", 2),
        ([2020, 2020, 2021, 2022], "aabb", 4),
        ([2020] * 4, "aaab", 1),
        ([2020] * 4, "aaaa", 4),
    ],
)
def test_a_title_that_recurs_is_generic(db, years, collections, articles):
    dump = [
        record(f"P{n}", None, [TITLE], year, collection=collections[n])
        for n, year in enumerate(years)
    ]
    assert len(groups(db, dump)) == articles


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("Ação de <i>Aedes</i>: p < 0,05 &amp; n > 3", "acaodeaedesp005n3"),
        ("A&ccedil;&#227;o &lt;sup&gt;2&lt;/sup&gt;", "acao2"),
        ('<span class="x">STRAßE</span> ﬁm', "strassefim"),
        ("Дengue 登革热", "дengue登革热"),
        ("<b> — </b>", ""),
    ],
)
def test_titles_compare_normalised(text, normal):
    assert normal_title(text) == normal


def test_dois_compare_normalised(db):
    spellings = [
        "10.1/A(b)",
        " doi: 10.1/a(b) ",
        "https://dx.doi.org/10.1%2Fa%28b%29",
        "DOI.ORG/10.1/a\u00a0(b)",
    ]
    assert {db.row("SELECT normal_doi({{ text }})", text=text)[0] for text in spellings} == {
        "10.1/a(b)"
    }
    for dash in "\u2010\u2011\u2012\u2013\u2014\u2212\uff0d":
        assert db.row("SELECT normal_doi({{ text }})", text=f"10.1/a{dash}1. ") == ("10.1/a-1",)
    for junk in ("", "10.1/", "10.1/.", "S0034-8910", "https://example.org/10.1/a", "%ff"):
        assert db.row("SELECT normal_doi({{ text }})", text=junk) == (None,)


def test_an_article_keeps_everything_of_its_records(db):
    v337 = [
        {"l": "10.1/ES", "d": "es"},
        {"l": "en"},
        {"l": "en", "d": "https://doi.org/10.1/en"},
        {"l": "en", "d": "10.1/en2"},
    ]
    dump = [
        record("C", "10.1/a", [TITLE, "Segundo título do artigo"], 2021, collection="spa"),
        record("B", "junk", [TITLE], 2019, journal=2, v337=v337) | {"doi": "10.1/A"},
        record("D", None, ["Segundo título do artigo"], 2021),
    ]
    article = by("article_id", Method(db, dump=dump).articles)["scielo:B"]
    assert article["pid_v2"] == ["B", "C", "D"]
    assert article["collection"] == ["scl", "spa"]
    assert article["publication_year"] == 2019
    assert article["dois"] == ["10.1/a", "10.1/en", "10.1/en2", "10.1/es"]
    assert (article["doi"], article["doi_with_lang"]) == (
        "10.1/a",
        {"en": "10.1/en", "es": "10.1/es"},
    )
    assert article["journal_issns"] == ["0000-0001", "0000-0002"]
    assert article["titles"] == ["dengueincidenceincoastaltowns", "segundotitulodoartigo"]
    assert [tuple(join.values()) for join in article["joins"]] == [
        ("B:scl", "C:spa", "doi"),
        ("C:spa", "D:scl", "title"),
    ]


def test_ids_never_collide(db):
    dump = [
        record("A", None, ["One"]),
        record("A", None, ["Two"], collection="arg"),
        record("A", None, ["Three"]),
        record("B"),
    ]
    ids = set(by("article_id", Method(db, dump=dump).articles))
    assert ids == {"scielo:A:arg", "scielo:A:scl", "scielo:A:scl:2", "scielo:B"}


@pytest.mark.parametrize("seed", range(12))
def test_clusters_equal_those_of_comparing_every_pair(db, monkeypatch, seed):
    monkeypatch.setattr(shards, "BUDGET", 1e-12)
    monkeypatch.setattr(shards, "MOST_SHARDS", 1 + seed % 3)
    rng = random.Random(seed)
    titles = ["short", "lettertotheeditor", *(f"averylongtitlenumber{n}" for n in range(14))]
    keys = rng.sample([(f"P{n}", collection) for n in range(40) for collection in "abc"], 90)
    plain = [
        {
            "pid": pid,
            "collection": collection,
            "year": rng.choice([2019, 2020, 2020, 2020, 2021]),
            "earlier": f"P{rng.randrange(40)}" if rng.random() < 0.4 else None,
            "dois": {f"10.1/{rng.randrange(25)}" for _ in range(rng.randrange(3))},
            "titles": {titles[int(pid[1:]) % 16], *rng.sample(titles, rng.randrange(2))},
            "issns": {f"0000-000{rng.randrange(6)}" for _ in range(rng.randrange(3))},
            "journal": rng.choice(["", "", "x", "y"]),
            "notice": rng.random() < 0.1,
        }
        for pid, collection in keys
    ]
    dump = [
        record(
            r["pid"],
            None,
            sorted(r["titles"]),
            r["year"],
            None,
            r["collection"],
            v881=r["earlier"],
            v71="er" if r["notice"] else "oa",
            v337=[{"l": "en", "d": doi} for doi in sorted(r["dois"])],
        )
        | {"code_title": sorted(r["issns"]), "title": {"v100": [{"_": r["journal"]}]}}
        for r in plain
    ]
    strategies = rng.sample(["doi", "pid", "title"], 3 if seed % 2 else rng.randint(1, 2))
    articles = by("article_id", Method(db, dump=dump, strategies=strategies).articles)
    found = {
        frozenset((r["pid"], r["collection"]) for r in a["records"]) for a in articles.values()
    }
    assert found == reference.clusters(plain, strategies, {"lettertotheeditor"})
    assert len(found) < len(dump)
    rng.shuffle(dump)
    assert by("article_id", Method(db, dump=dump, strategies=strategies).articles) == articles
