"""Outputs, entities and their metrics, on a world small enough to work out by hand."""

import gzip
import json
import re
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from oca_assets.observatory import checks
from oca_assets.sources.linked.checks import check_match_rate
from oca_assets_tests.support import observatory_reference as reference
from oca_assets_tests.support.commands import catalog, file_versions, oca, small_run, value
from oca_assets_tests.support.inputs import URL, record, source, work, write, write_snapshot
from oca_assets_tests.support.method import pick, short
from oca_assets_tests.support.observatory import by_, institution, ror, ror_record

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group(__name__)]

UNIVERSITY, HOSPITAL, ABROAD = institution(1, "BR"), institution(2, "BR", 1), institution(3, "NA")


def at(*locations):
    return {
        "primary_location": locations[0],
        "locations": locations,
        "best_oa_location": next((p for p in locations if p["is_oa"]), None),
    }


PRESS = {"host_organization": f"{URL}P1", "host_organization_name": "Press 1"}
CLOSED = {"source": source(1, **PRESS), "is_oa": False}
FREE, LICENSED = CLOSED | {"is_oa": True}, CLOSED | {"is_oa": True, "license": "cc-by"}
OPEN_JOURNAL = {"source": source(2, is_oa=True), "is_oa": True}
REPOSITORY = {"source": source(9, "repository"), "is_oa": True}
FUNDER = {"id": f"{URL}F1", "display_name": "The Fund"}


def world(cited_first=6):
    team = [by_(1, HOSPITAL, ABROAD), by_(2, UNIVERSITY), by_(3, countries=["DE"]), {"author": {}}]
    crowd = [by_(1000 + n, institution(1000 + n, "US" if n else "CL")) for n in range(150)]
    return [
        work(1, cited=cited_first, authorships=[], funders=[FUNDER], **at(CLOSED)),
        work(2, 2021, cited=2, language="pt", authorships=team, **at(LICENSED, REPOSITORY)),
        work(
            3,
            cited=4,
            authorships=[by_(1, HOSPITAL), by_(1, HOSPITAL)],
            grants=[{"funder": FUNDER["id"]}],
            **at(FREE),
        ),
        work(4, authorships=[by_(4, ABROAD)], **at(OPEN_JOURNAL)),
        work(5, type="book-chapter", cited=1, authorships=[by_(2, UNIVERSITY)], **at(REPOSITORY)),
        work(6, type="editorial", cited=1, **at(CLOSED)),
        work(7, type="editorial", cited=1, **at(CLOSED)),
        work(8, is_xpac=True),
        work(9, type="dataset", primary_topic=None, authorships=crowd, **at(CLOSED))
        | {"doi": None},
    ]


DUMP = [
    record(pid, f"10.1/w{n}", v337=[{"l": "pt", "d": f"10.1/w{n + 1}"}])
    for pid, n in (("A", 1), ("B", 6))
]


def run(folder, *more, works=None):
    snapshot = write_snapshot(folder / "s", works or world())
    arguments = small_run(
        folder / "home",
        snapshot,
        "--scielo",
        write(folder / "d.jsonl", DUMP),
        "--observatory",
        *more,
    )
    return oca(*arguments)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    run(folder)
    return folder / "home"


@pytest.fixture(scope="module")
def joined(tmp_path_factory):
    folder = tmp_path_factory.mktemp("joined")

    def event(id_, source_id, **more):
        return {"id": id_, "obj_id": "https://doi.org/10.1/w2", "source_id": source_id} | more

    funders = [{"DOI": "10.13039/1", "name": "the fund"}, {"DOI": "10.13039/2", "name": "Other"}]
    dumps = {
        "crossref": [
            {
                "DOI": "10.1/W1",
                "is-referenced-by-count": 5,
                "funder": funders,
                "member": "7",
                "publisher": "Press 1",
            },
            {"DOI": "10.1/w2", "is-referenced-by-count": 1, "member": "7", "publisher": "Press 1"},
            {
                "DOI": "10.1/w5",
                "type": "book-chapter",
                "ISBN": ["0-306-40615-2", "9780306406157"],
                "container-title": ["Series", "Book"],
                "member": "8",
                "publisher": "Books",
            },
        ],
        "unpaywall": [
            {"doi": "10.1/w3", "is_oa": True, "best_oa_location": {"host_type": "repository"}}
        ],
        "crossref-events": [
            event("a", "news"),
            event("b", "news"),
            event("c", "wikipedia"),
            event("c", "wikipedia", updated="deleted"),
        ],
        # With a cycle, and a parent that the registry lacks.
        "ror": [ror_record(1, "BR", 50), ror_record(50, "BR", 1, 404), ror_record(3, "ZA")],
    }
    flags = [
        a
        for name, rows in dumps.items()
        for a in (f"--{name}", write(folder / f"{name}.jsonl", rows))
    ]
    citations = write(
        folder / "oc.csv", "citing,cited\n10.2/a,10.1/w1\n10.2/b,10.1/w2\n10.2/b,10.1/w2\n"
    )
    groups = write(
        folder / "groups.csv", f"Group;ROR ID\nO'Brien's;{ror(1)}\nO'Brien's;000000003\n"
    )
    run(folder, *flags, "--opencitations", citations, "--groups", groups)
    return folder / "home"


def outputs(home, *names):
    return {short(row["output_id"]): pick(row, *names) for row in catalog(home, "FROM outputs")}


def entities_of(home, output, kind):
    rows = catalog(
        home, f"FROM output_entities WHERE output_id = '{URL}{output}' AND entity_type = '{kind}'"
    )
    return {short(row["entity_id"]): row["fractional_weight"] for row in rows}


def metrics(home, entity_id, *names):
    quoted = entity_id.replace("'", "''")
    (row,) = catalog(home, f"FROM entity_metrics WHERE entity_id IN ('{quoted}', '{URL}{quoted}')")
    return pick(row, *names)


def test_outputs_merge_versions_and_take_their_access_from_openalex(plain):
    assert outputs(
        plain, "output_type", "access_class", "access_route", "citations_openalex", "score_all_time"
    ) == {
        "W1": ("article", "oa_journal", "both", 8, 2),
        "W3": ("article", "bronze", "publisher_only", 4, 1),
        "W4": ("article", "oa_journal", "publisher_only", 0, 0),
        "W5": ("book-chapter", "green_only", "other_platform_only", 1, None),
        "W6": ("editorial", "oa_journal", "publisher_only", 2, None),
        "W9": ("dataset", "closed", "closed", 0, None),
    }


def test_a_source_that_was_not_given_yields_nulls(plain):
    names = ("citations_crossref", "citations_opencitations", "mentions_count")
    assert (
        set(outputs(plain, *names).values())
        == {metrics(plain, "BR", *names)}
        == {(None, None, None)}
    )


def test_fractional_counting(plain):
    assert entities_of(plain, "W1", "author") == {"A1": 0.25, "A2": 0.25, "A3": 0.25}
    assert entities_of(plain, "W1", "institution") == {"I2": 0.125, "I3": 0.125, "I1": 0.25}
    assert entities_of(plain, "W1", "country") == {"BR": 0.375, "NA": 0.125, "DE": 0.25}
    assert entities_of(plain, "W1", "subregion") == {"419": 0.375, "202": 0.125, "155": 0.25}
    assert entities_of(plain, "W1", "region") == {"019": 0.375, "002": 0.125, "150": 0.25}
    assert entities_of(plain, "W3", "author") == {"A1": 1}
    assert entities_of(plain, "W3", "institution") == {"I2": 1, "I1": None}
    assert entities_of(plain, "W3", "funder") == {"F1": None}


def test_entity_metrics_and_the_flat_tables(plain):
    assert metrics(
        plain, "I1", "entity_name", "outputs_count", "fractional_count", "citations_openalex"
    ) == ("Inst 1", 3, 1.25 + 1.125, 13)  # its own parts, and those of I2
    assert metrics(
        plain, "I1", "scored_count", "mncs_all_time", "pp_top_10pct_all_time", "is_comparable"
    ) == (2, 1.5, 15, 0)
    assert metrics(
        plain, "P1", "outputs_count", "open_pct", "oa_journal_count", "green_count", "uncited_count"
    ) == (4, 75, 2, 1, 1)
    assert metrics(plain, "A1", "orcid", "outputs_count") == ("https://orcid.org/1", 2)
    for table, column, expected in [
        ("entity_access", "access_class", {"oa_journal": 1, "bronze": 1, "green_only": 1}),
        ("entity_output_types", "output_type", {"article": 2, "book-chapter": 1}),
        ("entity_fields", "field", {"Field 1": 3}),
    ]:
        assert {
            r[column]: r["outputs_count"]
            for r in catalog(plain, f"FROM {table} WHERE entity_id = 'BR'")
        } == expected


def test_collaboration_leaves_out_family_and_crowds(plain):
    def partners(entity_id):
        rows = catalog(plain, f"FROM entity_collaborations WHERE entity_id = '{entity_id}'")
        return {short(row["partner_id"]): row["outputs_count"] for row in rows}

    assert partners(f"{URL}I1") == {"BR": 3, "NA": 1, "DE": 1, "I3": 1, "F1": 2, "P1": 2, "S1": 2}
    assert partners("CL") == {"US": 1, "P1": 1, "S1": 1}
    assert partners(f"{URL}A1000") == partners(f"{URL}I1000") == {}
    assert metrics(plain, "I1000", "outputs_count", "fractional_count") == (
        1,
        pytest.approx(1 / 150),
    )


def test_dumps_join_on_the_doi(joined):
    found = outputs(
        joined,
        "access_class",
        "access_source",
        "citations_crossref",
        "citations_opencitations",
        "mentions_count",
    )
    assert found["W1"] == ("oa_journal", "openalex", 6, 2, 2)
    assert found["W3"] == ("green_only", "unpaywall", None, 0, 0)
    assert found["W9"] == ("closed", None, None, None, None)
    assert set(entities_of(joined, "W1", "funder")) == {"F1", "https://doi.org/10.13039/2"}
    assert set(entities_of(joined, "W1", "publisher")) == {"P1"}
    assert set(entities_of(joined, "W5", "publisher")) == {"https://id.crossref.org/member/8"}
    assert metrics(joined, "9780306406157", "entity_name", "outputs_count") == ("Book", 1)
    mentions = catalog(joined, "FROM entity_mentions WHERE entity_id = 'BR'")
    assert [pick(row, "mention_source", "mentions_count", "outputs_count") for row in mentions] == [
        ("news", 2, 1)
    ]


def test_ror_gives_names_parents_and_countries_and_groups_count_once(joined):
    assert set(entities_of(joined, "W3", "institution")) == {"I2", "I1", ror(50)}
    assert metrics(joined, ror(50), "entity_name", "outputs_count") == ("ROR 50", 3)
    assert metrics(joined, "I3", "entity_name", "ror") == ("ROR 3", ror(3))
    assert entities_of(joined, "W4", "country") == {"ZA": 1}
    assert metrics(joined, "O'Brien's", "entity_type", "outputs_count") == ("group", 4)


def test_topic_leaders_and_who_rose(plain, tmp_path):
    leaders = catalog(plain, "FROM topic_leaders WHERE entity_type = 'author' ORDER BY entity_id")
    names = ("entity_id", "top_10pct_weight", "citations_openalex", "rank_by_top_weight")
    assert [pick(row, *names) for row in leaders] == [
        ("A1", 0.3, 12, 1),
        ("A2", 0.3, 9, 2),
        ("A3", 0.3, 8, 3),
    ]
    works = world()
    works[3]["cited_by_count"] = 100
    run(tmp_path, works=works)
    rose, fell = oca("diff", plain, "home").out.split("who rose")[1].split("who fell")
    assert re.search("Author 4 +unranked to 1", rose)
    assert re.search("Author 1 +1 to unranked", fell)


def test_checks_catch_what_they_are_for(db, plain):
    def table(name):
        return db.parquet(plain / f"tables/{name}/2020.parquet")

    doubled = table("output_entities").select(
        "* REPLACE (fractional_weight * 2 AS fractional_weight)"
    )
    assert not checks.check_weights(db, doubled).passed
    assert not checks.check_access_classes(
        db, table("entity_metrics").select("* REPLACE (0 AS both_count)")
    ).passed
    assert not checks.check_outputs(db, table("outputs").limit(0), table("merged_data")).passed
    ours = db.sql("SELECT range AS key FROM range(10)")
    rates = [
        check_match_rate(db, db.sql(f"SELECT range AS key FROM range({r})"), ours).passed
        for r in ("0, 1000", "0, 2", "6, 20")
    ]
    assert rates == [True, True, False]


def test_switching_it_off_costs_nothing_and_loses_no_scan(tmp_path):
    without = small_run("home", write_snapshot("s", world()))
    oca(*without)
    assert value("home", "SELECT count(details) FROM openalex_scan") == 0
    assert not Path("home/tables/outputs").exists()
    assert "add --observatory" in oca(*without, "--ror", "s", status=1).err
    oca(*without, "--observatory")
    cache = file_versions("home/cache")
    assert " 0 built" in oca(*without).out
    assert file_versions("home/cache") == cache
    oca("export", "--home", "home", "--out", "out")
    assert Path("out/entity_metrics.parquet").exists()
    shutil.rmtree("out")
    write_snapshot("s", world(7))
    oca(*without)
    assert (
        "Left out, because they are out of date"
        in oca("export", "--home", "home", "--out", "out").err
    )
    assert not Path("out/entity_metrics.parquet").exists()


def test_the_documented_queries(demo):
    page = Path(__file__).parents[2].joinpath("docs/observatory.md").read_text()
    queries = re.findall(r"(?s)```sql\n(.*?)```", page)
    countries, rows, scielo, journals, people, funded = (catalog(demo, sql) for sql in queries)
    assert {"scielo", "other", "scl", "pt"} <= {row["entity_id"] for row in scielo}
    for row in (row for row in scielo if row["entity_id"] == "scielo"):
        assert row["mncs_all_time_lower"] < row["mncs_all_time"] < row["mncs_all_time_upper"]
    assert journals[0]["outputs"] > journals[-1]["outputs"]
    assert any(person["employers"] for person in people)
    assert (
        0 < sum(c["domestic_funded_count"] for c in funded) < sum(c["funded_count"] for c in funded)
    )
    assert len(countries) == 8
    assert countries[0]["fractional_mncs_all_time"] > 1 > countries[-1]["fractional_mncs_all_time"]
    assert all(0 < row["diamond_pct"] < row["open_pct"] for row in countries)
    assert [row["rank_by_top_weight"] for row in rows] == sorted(
        row["rank_by_top_weight"] for row in rows
    )
    assert rows
    assert all(row["top_10pct_weight"] > 0 for row in rows)
    assert all(0 <= row["open_pct"] <= 100 for row in rows)


def test_the_real_records(real_data):
    linked = real_data / "linked"
    dumps = {
        "crossref": "crossref_works.jsonl.gz",
        "unpaywall": "unpaywall.jsonl",
        "opencitations": "opencitations_citations.csv",
        "crossref-events": "crossref_events.jsonl",
        "ror": "ror_v2.jsonl",
    }
    flags = [a for name, file in dumps.items() for a in (f"--{name}", linked / file)]
    summary = oca(
        *small_run("home", real_data / "openalex", "--observatory", *flags, years=(2015, 2024))
    ).out

    def read(paths):
        return [
            json.loads(line)
            for path in paths
            for line in gzip.decompress(path.read_bytes()).splitlines()
        ]

    copies = sorted(
        read(real_data.glob("openalex/*.gz")),
        key=lambda w: (w["updated_date"], w["cited_by_count"]),
    )
    live = {w["id"]: w for w in copies}.values()
    expected = reference.find_outputs([w for w in live if w["publication_year"]])
    works = [output.works[0] for output in expected if 2015 <= output.year <= 2024]
    crossref = {
        r["DOI"].lower(): r["is-referenced-by-count"] for r in read([linked / dumps["crossref"]])
    }
    counts, weights = defaultdict(Counter), Counter()
    for w in works:
        authorships = w.get("authorships") or []
        places = [
            {
                *(a.get("countries") or []),
                *(i.get("country_code") for i in a.get("institutions") or []),
            }
            - {None}
            for a in authorships
        ]
        counts["country"].update(set().union(*places))
        counts["author"].update(
            {a["author"].get("id") or a["author"].get("orcid") for a in authorships} - {None}
        )
        for own in places:
            weights.update(dict.fromkeys(own, 1 / len(places) / max(len(own), 1)))

    found = catalog("home", "SELECT output_id, citations_crossref FROM outputs")
    assert {r["output_id"]: r["citations_crossref"] for r in found} == {
        w["id"]: crossref.get((w["doi"] or "")[16:].lower()) for w in works
    }
    diamond = catalog("home", "FROM outputs WHERE is_diamond AND access_class = 'oa_journal'")
    # The last is green, in an open journal that has a diamond work of the same year.
    assert {r["output_id"] for r in diamond} == {
        w["id"] for w in works if w["open_access"]["oa_status"] == "diamond"
    } | {f"{URL}W3152004048"}
    assert sum(r["citations_crossref"] is not None for r in found) > 5
    query = "SELECT entity_id, sum(outputs_count) AS n, sum(fractional_count) AS part FROM entity_metrics WHERE entity_type = '{}' GROUP BY 1"  # noqa: E501
    for kind, expected in counts.items():
        assert {r["entity_id"]: r["n"] for r in catalog("home", query.format(kind))} == dict(
            expected
        )
    assert {
        r["entity_id"]: r["part"] for r in catalog("home", query.format("country"))
    } == pytest.approx(dict(weights), abs=1e-6)
    assert [tuple(r.values()) for r in catalog("home", "FROM rejected_records")] == [
        ("crossref_events", "crossref_events.jsonl", 13, "obj_id is not a DOI")
    ]
    assert "unpaywall: 0 of its 125 identifiers" in summary
