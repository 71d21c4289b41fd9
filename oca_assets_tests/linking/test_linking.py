"""Articles and works to merged rows."""

import json
from datetime import date

import pytest

from oca_assets.core.database import records
from oca_assets.linking import checks, merging
from oca_assets.schema.columns import Periods
from oca_assets_tests.support.inputs import TITLE, URL, record, source, topic, work
from oca_assets_tests.support.method import Method, by, pick, short


def versions(*dois):
    return [{"l": "xx", "d": doi} for doi in dois]


def test_language_versions_become_one_row(db):
    works = [
        work(30, 2020, cited=5, by_year={2021: 1, 2023: 4}, language="pt", primary_topic=None),
        work(100, 2020, cited=2, by_year={2021: 2}, primary_topic=topic(7, field=2)),
        work(4, 2021, cited=8, by_year={2022: 8}, language="es", primary_topic=topic(8)),
        work(2, 2018, cited=16, by_year={2020: 16}, type="preprint", primary_topic=topic(9)),
        work(5, cited=1),
    ]
    dump = [record("A", "10.1/w4", year=2019, v337=versions("10.1/w30", "10.1/w100", "10.1/w2"))]
    rows = by("work_id", Method(db, works, dump).merged)
    assert set(rows) == {"W30", "W5"}
    row = rows["W30"]
    assert pick(row, "publication_year", "language", "doi") == (
        2020,
        "pt",
        "https://doi.org/10.1/w30",
    )
    assert pick(row, "topic_id", "field", "is_merged", "is_multilingual") == ("T7", "Field 2", 1, 1)
    assert list(map(short, row["all_work_ids"])) == ["W30", "W100", "W4", "W2"]
    assert pick(
        row, "citations_total", "citations_2021", "citations_window_2y", "citations_window_3y"
    ) == (31, 3, 11, 15)
    assert pick(row, "scielo_pid_v2", "scielo_collection") == (["A"], ["scl"])
    own = json.loads(row["oa_individual_works"])[f"{URL}W4"]
    assert pick(own, "language", "journal_id", "citations_total", "citations_2022") == (
        "es",
        "S1",
        8,
        8,
    )
    assert pick(rows["W5"], "is_merged", "all_work_ids", "scielo_pid_v2") == (0, [f"{URL}W5"], [])


@pytest.mark.parametrize(
    "location",
    [
        {"native_id": "10.1/X"},
        {"id": "10.1/x", "provenance": "crossref"},
        {"id": "doi:10.1/x"},
        {"doi": "https://doi.org/10.1/x"},
        {"landing_page_url": "https://doi.org/10.1/x"},
    ],
)
def test_a_doi_is_found_among_the_locations(db, location):
    links = by(
        "article_id", Method(db, [work(1, locations=[location])], [record("A", "10.1/x")]).links
    )
    assert [w["linked_by"] for w in links["scielo:A"]["works"]] == ["location_doi"]


def test_the_works_own_doi_goes_before_a_locations(db):
    works = [work(1, title=TITLE, locations=[{"doi": "10.1/x"}])]
    links = by(
        "article_id",
        Method(db, works, [record("A", "10.1/x", [TITLE]), record("B", "10.1/w1")]).links,
    )
    assert (links["scielo:A"]["reason"], links["scielo:B"]["reason"]) == ("doi_taken", None)


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        (record("B", None, [TITLE], v71="er", v337=versions("10.1/w1")), record("A", "10.1/w1")),
        (record("B", None, v337=versions("10.1/w1")), record("A", "10.1/w1", v71="er")),
        (record("B", "10.1/w1"), record("A", "10.1/other", v337=versions("10.1/w1"))),
        (record("A", "10.1/w1", collection="spa"), record("B", "10.1/w1")),
        (record("A", "10.1/w1", ["One"], collection="arg"), record("A", "10.1/w1", ["Two"])),
    ],
    ids=["title", "not a notice", "main DOI", "PID", "collection"],
)
def test_a_work_goes_to_one_claimant(db, winner, loser):
    method = Method(
        db,
        [work(1, cited=6, title=f"<i>{TITLE.upper()}</i>")],
        [loser, winner],
        counted_types="article,erratum",
    )
    row = by("work_id", method.merged)["W1"]
    assert pick(row, "scielo_pid_v2", "scielo_collection") == (
        [winner["code"]],
        [winner["collection"]],
    )
    assert [r["reason"] for r in records(method.unmatched)] == ["doi_taken"]
    assert method.merged.sum("citations_total").fetchall() == [(6,)]


def test_the_journal_is_the_one_with_the_scielo_issn(db):
    def with_issn(number, issn):
        return {"source": source(number, issn=[issn])}

    works = [
        work(
            1,
            journal=5,
            locations=[
                with_issn(6, "9999-9999"),
                with_issn(8, "0000-0071"),
                with_issn(7, "0000-0071"),
            ],
        ),
        work(2, journal=5),
        work(
            20,
            type="book",
            primary_location=with_issn(12, "0000-0072"),
            locations=[with_issn(100, "0000-0072")],
        ),
        work(3, journal=None),
        work(4, journal=4),
        work(5, journal=3, type="review"),
    ]
    dump = [
        record("A", "10.1/w1", journal=71),
        record("B", "10.1/w2", journal=72),
        record("C", "10.1/w3", journal=73, v337=versions("10.1/w4", "10.1/w5")),
    ]
    rows = by("work_id", Method(db, works, dump).merged)
    assert {id_: pick(row, "journal_id", "journal_issn_l") for id_, row in rows.items()} == {
        "W1": ("S8", "0000-0008"),
        "W2": ("S12", "0000-0012"),
        "W3": ("S4", "0000-0004"),
    }


def test_unmatched_articles_and_their_reasons(db):
    works = [work(1, type="editorial", cited=3), work(2, journal=None, cited=4), work(3)]
    dump = [
        record("A"),
        record("B", "10.1/none"),
        record("C", "10.1/w1", year=2019),
        record("D", "10.1/w2", journal=9),
    ]
    method = Method(db, works, dump)
    unmatched = by("work_id", method.unmatched)
    assert {id_: row["reason"] for id_, row in unmatched.items()} == {
        "scielo:A": "no_doi",
        "scielo:B": "not_in_openalex",
        "scielo:C": "not_countable",
        "scielo:D": "no_journal",
    }
    assert pick(unmatched["scielo:D"], "journal_title", "journal_issns") == (
        "Revista 9",
        ["0000-0009"],
    )
    merged = by("work_id", method.merged)
    assert set(merged) == {"W3", *unmatched}
    names = ("publication_year", "citations_total", "journal_id", "field_id", "all_work_ids")
    assert pick(merged["scielo:C"], *names) == (2019, 0, None, None, [])
    assert by("journal_id", method.metrics())["S1"]["category_publications_count"] == 1


def test_coverage_goes_by_the_scielo_year_and_counts_each_article_once(db):
    works = [work(1, 2018), work(2, type="editorial")]
    dump = [
        *(record("A", "10.1/w1", collection=collection) for collection in ("scl", "spa")),
        *(record("B", "10.1/w2"), record("C", "10.1/none"), record("D")),
    ]
    method = Method(db, works, dump)
    rows = by("scielo_collection", merging.coverage(db, method.links, [2020]))
    names = (
        "journal_id",
        "records_count",
        "articles_count",
        "matched_count",
        "unmatched_no_doi_count",
        "coverage_pct",
    )
    assert pick(rows["scl;spa"], *names) == ("S1", 2, 1, 1, 0, 100)
    assert pick(rows["scl"], *names) == ("S1", 3, 3, 0, 1, 100 / 3)
    assert by("work_id", method.merged)["W1"]["publication_year"] == 2018


@pytest.mark.parametrize(
    ("found", "articles", "release_year", "passed", "blocks"),
    [
        (80, 100, 2026, True, False),
        (79, 100, 2026, False, False),
        (50, 100, 2026, False, False),
        (49, 100, 2026, False, True),
        (1, 99, 2026, False, False),
        (1, 100, 2020, False, False),
    ],
)
def test_the_coverage_check(db, found, articles, release_year, passed, blocks):
    dump = [record(f"P{n}", f"10.1/w{n}", journal=1 if n < found else 2) for n in range(articles)]
    method = Method(db, [work(n) for n in range(found)], [*dump, record("no DOI")])
    finding = checks.check_coverage(
        db, method.links, 2020, Periods((), release_date=date(release_year, 6, 1)), method.settings
    )
    assert (finding.passed, finding.blocks) == (passed, blocks)
    assert [(row["journal"], row["with_doi"]) for row in finding.examples] == [
        ("Revista 2", articles - found)
    ]


def test_conservation_checks_catch_what_they_are_for(db):
    dump = [record("A", "10.1/w1", v337=versions("10.1/w2")), record("B")]
    method = Method(db, [work(1, cited=1), work(2, cited=2), work(3)], dump)
    merged, links = method.merged, method.links

    def conserved(rows):
        return checks.check_merged(db, rows, method.works, links, 2020).passed

    assert conserved(merged)
    assert not conserved(merged.filter("work_id <> 'scielo:B'"))
    assert not conserved(merged.filter(f"work_id <> '{URL}W3'"))
    assert not conserved(
        merged.select(f"* REPLACE (list_append(all_work_ids, '{URL}W2') AS all_work_ids)")
    )
    assert not conserved(merged.select("* REPLACE (citations_total + 1 AS citations_total)"))
    assert checks.check_links(db, links, method.articles).passed
    assert not checks.check_links(db, links.filter("reason IS NULL"), method.articles).passed
    assert checks.check_unmatched(db, method.unmatched, links, 2020).passed
    assert not checks.check_unmatched(db, method.unmatched.limit(0), links, 2020).passed
    coverage = merging.coverage(db, links, [2020])
    assert checks.check_coverage_totals(db, coverage, method.articles, 2020).passed
    assert not checks.check_coverage_totals(db, coverage.limit(0), method.articles, 2020).passed
