"""Which sources are one journal, and what is said of it."""

import pytest

from oca_assets.core.errors import InputError
from oca_assets.indicators.metrics import journal_descriptions
from oca_assets.linking.checks import check_corrections, check_workbook_ids
from oca_assets.sources.workbook import load_workbook
from oca_assets_tests.support.entities import entity, load_entities, write_entities
from oca_assets_tests.support.inputs import record, source, work, write, write_snapshot
from oca_assets_tests.support.method import Method, by, pick, short

PLACEHOLDER = 4317411217


def work_in(number, *sources, **more):
    locations = [{"source": each} for each in sources]
    return work(number, primary_location=locations[0], locations=locations, **more)


def twin(number, of, **more):
    return source(of, **more) | {"id": source(number)["id"]}


def with_merges(works, *merges):
    snapshot = write_snapshot("s", works)
    lines = [f"S{old},S{new},2026-01-01" for old, new in merges]
    write(
        "s/data/jsonl/sources/merged_ids.csv.gz", "\n".join(["id,merge_into_id,merge_date", *lines])
    )
    return snapshot


def journals_of(rows):
    return {id_: short(row["journal_id"]) for id_, row in by("work_id", rows).items()}


def test_sources_with_one_issn_l_and_one_title_are_one_journal(db):
    works = [
        work(1, journal=9, cited=1),
        work_in(2, twin(10, 9, display_name="JOURNAL-9.", is_oa=True), cited=2),
        work_in(3, twin(11, 9, display_name="Its supplement")),
        work_in(4, source(12, display_name="Journal 9")),
        *(work_in(n, twin(n, 7, issn_l=None)) for n in (5, 6)),
        *(work_in(n, twin(n, 7, display_name="?")) for n in (7, 8)),
        work_in(9, twin(10, 9), cited=4),
    ]
    method = Method(db, works, [record("A", "10.1/w9", journal=9)])
    assert journals_of(method.merged) == {
        **{"W1": "S9", "W2": "S9", "W9": "S9", "W3": "S11", "W4": "S12"},
        **{f"W{n}": f"S{n}" for n in range(5, 9)},
    }
    assert pick(by("work_id", method.works)["W2"], "journal_title", "is_journal_oa") == (
        "Journal 9",
        1,
    )
    row = by("journal_id", method.metrics())["S9"]
    assert pick(row, "journal_publications_count", "journal_citations_total") == (3, 7)


def test_a_merged_source_is_its_last_survivor(db):
    works = [work(n, journal=n) for n in (1, 2, 3, 4, 6, 7)] + [work_in(8, twin(8, 1))]
    method = Method(db, with_merges(works, (1, 2), (2, 3), (4, 5), (6, 7), (7, 6), (90, 91)))
    assert journals_of(method.merged) == {
        **{"W1": "S3", "W2": "S3", "W3": "S3", "W8": "S3"},
        **{"W4": "S5", "W6": "S6", "W7": "S6"},
    }
    rows = by("journal_id", method.metrics())
    assert pick(rows["S3"], "journal_title", "journal_issn") == ("Journal 3", "0000-0003")
    assert rows["S5"]["journal_title"] == "Journal 4"
    assert "S90" not in by("source_id", method.identities)


@pytest.mark.parametrize(
    ("works", "merges", "given"),
    [
        ("data/works", "data/merged_ids/sources/2023-04-13.csv.gz", ""),
        ("legacy-data/works", "legacy-data/merged_ids/sources/2023-04-13.csv.gz", ""),
        ("data/jsonl/works", "data/jsonl/sources/merged_ids.csv.gz", "data/jsonl/works"),
        ("data/parquet/works", "data/jsonl/sources/merged_ids.csv.gz", "data"),
        ("works", "sources/merged_ids.csv", ""),
        ("loose", "sources/merged_ids.csv.gz", ""),
    ],
)
def test_merged_sources_are_found_in_every_layout(db, works, merges, given):
    write(f"s/{works}/updated_date=2026-03-01/part_0.gz", [work(1), work(2, journal=2)])
    write(
        f"s/{merges}", 'merge_date,id,merge_into_id\r\n2023,"https://openalex.org/S1",S2\r\nx\r\n'
    )
    method = Method(db, f"s/{given}")
    assert journals_of(method.works) == {"W1": "S2", "W2": "S2"}
    assert method.scan.rejects.select("position").fetchall() == [(3,)]


def test_a_list_of_merged_sources_needs_its_header(db):
    snapshot = write_snapshot("s", [work(1)])
    write("s/data/jsonl/sources/merged_ids.csv.gz", "S1,S2\n")
    with pytest.raises(InputError, match=r"merged_ids\.csv\.gz: has no header"):
        _ = Method(db, snapshot).scan


def test_placeholders_and_deleted_sources_are_no_journal_and_no_work(db):
    nowhere = source(1) | {"id": source(PLACEHOLDER)["id"]}
    works = [
        *(work_in(1, nowhere), work_in(2, nowhere, source(2))),
        *(work_in(3, source(3)), work_in(4, source(3), source(4)), work_in(5, twin(5, 3))),
        *(work(4285719527, journal=2), work_in(6, nowhere, source(6))),
    ]
    method = Method(
        db, with_merges(works, (3, PLACEHOLDER), (6, PLACEHOLDER)), [record("A", "10.1/w6")]
    )
    assert journals_of(method.merged) == {"W2": "S2", "W4": "S4", "W5": "S5", "scielo:A": None}
    assert method.scan.filtered == {"placeholder": 1}


def test_the_workbook_and_the_corrections_follow_a_journals_ids(db):
    works = [work(1, journal=2), work_in(2, twin(3, 2)), work(3, journal=5), work(4, journal=5)]
    workbook = """journal_id,year,journal,country,is_scielo,is_wos,scielo_collection_acronym,area
S1,2020,Old name,Chile,1,0,chl,Health
S2,2020,New name,,0,0,scl,
S3,2020,,,0,1,,
S4,2020,,Peru,0,1,,
S77,2020,,,1,1,,
"""
    method = Method(
        db,
        with_merges(works, (1, 2), (4, 5)),
        [record("A", "10.1/w4", journal=5)],
        journals=write("journals.csv", workbook),
        corrections=write("c.csv", "action,pid,journal_id\nset_journal,A,S1"),
    )
    rows = by("journal_id", method.metrics())
    names = ("journal_title", "journal_country", "is_scielo", "is_wos", "scielo_collection", "area")
    assert {id_: pick(row, "journal_publications_count", *names) for id_, row in rows.items()} == {
        "S2": (3, "New name", "Chile", 1, 1, "chl;scl", "Health"),
        "S5": (1, "Journal 5", "Peru", 0, 1, None, None),
    }
    assert rows["S2"]["journal_issns"] == ["0000-0002"]
    assert check_corrections(db, method.corrections, method.links, method.identities).passed
    listed = load_workbook(db, *method.settings.journals).rows
    finding = check_workbook_ids(db, listed, method.identities, method.links)
    assert (finding.passed, finding.blocks) == (False, False)
    assert [pick(row, "journal_id", "problem") for row in finding.examples] == [
        ("S77", "matches no journal"),
        ("S2", "is listed under several ids that differ in journal_title"),
    ]
    assert check_workbook_ids(
        db, listed.filter("journal_country = 'Peru'"), method.identities, method.links
    ).passed


def test_a_journals_country_comes_from_its_articles_and_its_issns_from_every_input(db):
    def article(pid, doi, country, issn, year=2020):
        document = record(pid, doi, year=year) | {"code_title": [issn]}
        document["title"]["v310"] = [{"_": country}]
        return document

    works = [
        *map(work, (1, 2, 3)),
        work_in(4, source(1, issn=["1111-1111"]), year=2015, type="book"),
    ]
    dump = [
        *(
            article(f"P{n}", f"10.1/w{n}", code, None)
            for n, code in enumerate(("AR", "br", "BR"), 1)
        ),
        article("Q", None, "CL", "2222-2222", 2012),
    ]
    workbook = write("journals.csv", "journal_id,year,journal_issn,country\nS1,2019,3333-3333,Cuba")
    row = by(
        "journal_id", Method(db, [*works, work(5, journal=2)], dump, journals=workbook).metrics()
    )
    assert pick(row["S1"], "journal_country", "journal_issns") == (
        "Brazil",
        ["0000-0001", "1111-1111", "2222-2222", "3333-3333"],
    )
    assert pick(row["S2"], "journal_country", "journal_issns") == (None, ["0000-0002"])


def test_loaded_sources_fill_in_what_the_other_inputs_do_not_say(db):
    works = [*(work(n, journal=n) for n in (1, 2, 3, 4)), work_in(5, twin(5, 1))]
    sources = [
        entity("S1", issn=["1111-111x"]),
        entity("S5", country_code="CL"),
        *(entity(key, country_code="US") for key in ("S2", "S3")),
    ]
    snapshot = write_entities(write_snapshot("s", works), sources=sources)
    in_scielo = record("A", "10.1/w3", journal=3)
    in_scielo["title"]["v310"] = [{"_": "BR"}]
    workbook = load_workbook(db, write("j.csv", "journal_id,year,country\nS2,2020,Peru\n")).rows
    merged = Method(db, snapshot, [in_scielo]).merged
    rows = journal_descriptions(
        db, merged, workbook, [2020], load_entities(db, snapshot, "sources")[0]
    )
    names = ("journal_country", "journal_issns")
    assert {key: pick(row, *names) for key, row in by("journal_id", rows).items()} == {
        "S1": ("Chile", ["0000-0001", "1111-111X"]),
        "S2": ("Peru", ["0000-0002"]),
        "S3": ("Brazil", ["0000-0003"]),
        "S4": (None, ["0000-0004"]),
    }
