"""Editorial profiles. The expected values are counted from the records as they stand here."""

import json

import pytest

from oca_assets.core.database import records
from oca_assets.sources.articlemeta.editorial import without_addresses
from oca_assets_tests.support.inputs import record, work, write
from oca_assets_tests.support.method import Method, by, pick

ORCID = "0000-0002-5432-9560"


def article(pid, doi=None, country="BR", areas=("Health Sciences",), **tags):
    document = record(pid, doi, **tags)
    document["title"] |= {"v310": [{"_": country}], "v441": [{"_": area} for area in areas]}
    return document


def at(*affiliations):
    return [{"i": f"A{n}", "_": name, "p": p} for n, (name, p) in enumerate(affiliations, 1)]


def profile(db, *dump, works=None, **settings):
    (row,) = records(Method(db, works or [work(1)], dump, **settings).profiles())
    return row


def test_the_shares_of_a_year_with_articles_that_openalex_lacks(db, budget):
    budget(3000)
    row = profile(
        db,
        article(
            "A",
            "10.1/w1",
            v40="pt",
            v601="en",
            v10=[{"s": "A", "k": ORCID}, {"s": "B", "k": "ND"}, {"s": "C"}],
            v70=at(("Univ. de São Paulo", "Brasil"), ("UNIV DE SAO PAULO", "BRAZIL"), ("X", "USA")),
        ),
        article("B", "10.1/lost", v40="en", v70=at(("Univ. de S&#227;o Paulo", "br"))),
        article(
            "C", v40="es", v10=[{"k": f"https://orcid.org/{ORCID}"}], v70=at(("Y", "Atlântida"))
        ),
        article("D", "10.1/w2", v40="pt"),
        article("E", v71="ed", v40="en", v10=[{"s": "Editor"}], v70=at(("Y", "Perú"))),
        works=[work(1), work(2, is_retracted=True)],
    )
    expected = {
        "articles_count": 4,
        "retracted_count": 1,
        "with_doi_pct": 75,
        "english_pct": 50,
        "multilingual_pct": 25,
        "affiliations_with_country_count": 4,
        "foreign_affiliations_pct": 25,
        "unread_countries_count": 1,
        "articles_with_country_count": 2,
        "foreign_articles_pct": 50,
        "articles_with_institution_count": 3,
        "largest_institution_pct": pytest.approx(200 / 3),
        "authors_count": 4,
        "authors_with_orcid_pct": 50,
        "articles_with_acceptance_count": 0,
        "median_days_to_acceptance": None,
        "subject_areas": ["Health Sciences"],
    }
    assert {name: row[name] for name in expected} == expected
    assert row["largest_institution"].lower().startswith("univ")


def test_the_name_is_v240s_first_and_the_country_v70s(db):
    own = at(("usp", "Chile"), ("Other", "N/A"), ("Third", ""))
    normalised = [
        {"i": "a1", "_": "A University", "p": "BR"},
        {"i": "a2", "_": "", "p": "BR"},
        {"i": "a9", "_": "Only Here", "p": "PT"},
    ]
    row = profile(db, article("A", v70=own, v240=normalised))
    names = ("affiliations_with_country_count", "foreign_affiliations_pct", "largest_institution")
    assert pick(row, *names) == (3, pytest.approx(200 / 3), "A University")
    assert row["unread_countries_count"] == 0


def test_only_dates_that_are_whole_and_in_order_count(db):
    dates = [
        ("20200101", "20200111", "20200301"),
        ("20200101", "20200101", None),
        ("20200101", "20200410", "20191231"),
        ("20200100", "20200301", "20200401"),
        ("20200101", "20200230", "20200000"),
        ("20200601", "20200101", None),
    ]
    tags = [dict(zip(("v112", "v114", "v223"), each, strict=True)) for each in dates]
    row = profile(db, *(article(f"P{n}", **each) for n, each in enumerate(tags)))
    assert pick(row, "articles_with_acceptance_count", "median_days_to_acceptance") == (3, 10)
    assert pick(row, "articles_with_publication_count", "median_days_to_publication") == (1, 60)


def test_each_value_is_from_the_first_record_that_has_it(db):
    row = profile(
        db,
        article(
            "A", "10.1/a", collection="spa", v70=at(("S", "Peru")), v10=[{}, {}], v114="20200121"
        ),
        article("A", "10.1/a", collection="scl", v70=at(("F", "Brasil")), v112="20200101"),
    )
    names = ("largest_institution", "foreign_articles_pct", "authors_count")
    assert pick(row, "articles_count", *names, "median_days_to_acceptance") == (1, "F", 0, 2, 20)


def test_nothing_to_divide_by_gives_null(db):
    editorials = profile(db, article("A", v71="ed"))
    assert pick(editorials, "articles_count", "english_pct", "authors_count") == (0, None, 0)
    nowhere = profile(db, record("A", v70=at(("X", "Chile"))))  # the journal has no country
    assert pick(nowhere, "foreign_affiliations_pct", "foreign_articles_pct") == (None, None)


def test_a_moved_article_is_abroad_by_its_new_journals_country(db):
    dump = [
        article("A", "10.1/w1", "BR", ["Engineering"], v70=at(("X", "Brasil"))),
        article("B", "10.1/w2", "CL", journal=2, v70=at(("X", "Chile"))),
    ]
    moved = write("c.csv", "action,pid,journal_id\nset_journal,A,S2")
    row = profile(db, *dump, works=[work(1), work(2, journal=2)], corrections=moved)
    assert pick(row, "journal_key", "foreign_articles_pct") == ("S2", 50)
    assert row["subject_areas"] == ["Health Sciences"]


def test_years_are_pooled_by_their_articles(db):
    days = {2020: ("0111",), 2021: ("0102", "0103", "0104")}
    dump = [
        article(
            f"P{day}",
            year=year,
            v40="en" if year == 2020 else "pt",
            v112="20200101",
            v114=f"2020{day}",
        )
        for year, own in days.items()
        for day in own
    ]
    row = by("journal_key", Method(db, [work(1)], dump).profiles(by_year=False))["S1"]
    assert pick(row, "english_pct", "median_days_to_acceptance") == (25, 2.5)


def test_no_address_is_stored(db):
    address = "someone@example.org"
    affiliation = {"i": "A1", "_": f"A University. E-mail: {address}", "p": address, "e": address}
    dump = [article("A", v70=[affiliation], v10=[{"s": "A", "e": address}])]
    method = Method(db, [work(1)], dump)
    assert records(method.profiles())[0]["largest_institution"] == "A University."
    (cached,) = (method.folder / "parsed").iterdir()
    assert "example.org" not in str(db.parquet(cached).fetchall())
    assert "example.org" not in json.dumps(without_addresses(dump))


def test_the_real_records(db, real_data):
    method = Method(db, [work(1)], real_data / "articlemeta/articles.jsonl", start_year=1997)
    names = (
        *("articles_count", "english_pct", "affiliations_with_country_count"),
        *("foreign_affiliations_pct", "authors_count", "authors_with_orcid_pct"),
        *("median_days_to_acceptance", "median_days_to_publication"),
    )
    rows = records(method.profiles())
    assert {(r["journal_title"], r["publication_year"]): pick(r, *names) for r in rows} == {
        ("Salud Pública de México", 1997): (0, None, 0, None, 0, None, None, None),
        ("Ciência da Informação", 1998): (2, 0, 0, None, 11, 0, None, None),
        ("Biota Neotropica", 2007): (1, 0, 5, 0, 6, 0, 302, None),
        ("Revista de Saúde Pública", 2010): (1, 100, 3, 0, 10, 0, 175, None),
        ("Acta Limnologica Brasiliensia", 2011): (1, 100, 4, 0, 4, 0, 161, 225),
        ("Brazilian Journal of Oceanography", 2012): (1, 100, 3, 0, 3, 0, None, None),
        ("Revista de Saúde Pública", 2013): (1, 100, 1, 0, 4, 0, 306, None),
        ("Revista de Saúde Pública", 2018): (1, 100, 4, 0, 8, 0, 51, 366),
        ("Salud Colectiva", 2018): (1, 100, 5, 100, 5, 100, 301, None),
    }
