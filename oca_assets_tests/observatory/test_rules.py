"""What is one output, one author and one institution; how open it is; and its impact."""

import random
from pathlib import Path

import pytest

from oca_assets.core.database import records
from oca_assets.observatory import breakdowns, checks
from oca_assets.schema.observatory import ENTITY_MENTIONS
from oca_assets_tests.support import observatory_reference as reference
from oca_assets_tests.support.inputs import URL, record, source, topic, work, write, write_parquet
from oca_assets_tests.support.method import by, pick, short
from oca_assets_tests.support.observatory import Observatory, by_, institution, ror, ror_record

NO_AUTHOR, DELETED_AUTHOR, NO_INSTITUTION = 9999999999, 5317838346, 4389424196
DELETED = institution(NO_INSTITUTION, "US") | {"ror": None, "display_name": "Deleted Institution"}


def anonymous(author_id, *institutions):
    entry = by_(author_id, *institutions)
    return entry | {"author": entry["author"] | {"orcid": None}}


def with_status(status, is_oa=False, **more):
    location = {"source": source(2 if is_oa else 1, is_oa=is_oa, **more)}
    return {
        "open_access": {"oa_status": status, "is_oa": status != "closed"},
        "primary_location": location,
        "locations": [location],
    }


def columns(rows, key, *names):
    return {id_: pick(row, *names) for id_, row in by(key, rows).items()}


def weights(found, output, kind):
    rows = found.output_entities.filter(f"output_id = '{URL}{output}' AND entity_type = '{kind}'")
    return {id_: row["fractional_weight"] for id_, row in by("entity_id", rows).items()}


def test_placeholders_repeated_authors_and_cut_lists(db):
    brazil, chile = institution(1, "BR", NO_INSTITUTION), institution(2, "CL")
    nobodies = [
        anonymous(NO_AUTHOR, brazil, DELETED),
        anonymous(NO_AUTHOR, DELETED),
        anonymous(DELETED_AUTHOR, chile),
        by_(1),
    ]
    repeated = [by_(1, brazil, brazil), by_(2, chile), by_(1, brazil), by_(1, chile)]
    hosted = {"source": source(1, host_organization=DELETED["id"])}
    works = [
        work(1, authorships=nobodies, primary_location=hosted),
        work(2, authorships=repeated, authors_count=4),
        work(3, authorships=[by_(1, chile), by_(2)], authors_count=8, is_authors_truncated=True),
        work(4, authorships=[by_(1, chile)], is_authors_truncated=True),
        work(5, authorships=[by_(NO_AUTHOR)]),
    ]
    found = Observatory(db, works)
    assert columns(found.outputs, "output_id", "authors_count", "is_authors_truncated") == {
        "W1": (4, 0),
        "W2": (2, 0),
        "W3": (8, 1),
        "W4": (1, 1),
        "W5": (1, 0),
    }
    assert weights(found, "W1", "author") == {"A1": 0.25}
    assert weights(found, "W1", "institution") == {"I1": 0.25, "I2": 0.25}
    assert weights(found, "W1", "country") == {"BR": 0.25, "CL": 0.25}
    assert weights(found, "W1", "publisher") == {}
    assert weights(found, "W2", "author") == {"A1": 0.5, "A2": 0.5}
    assert weights(found, "W2", "institution") == {"I1": 0.25, "I2": 0.75}
    assert weights(found, "W2", "country") == {"BR": 0.25, "CL": 0.75}
    assert weights(found, "W3", "country") == {"CL": 0.125}
    assert weights(found, "W5", "author") == {f"https://orcid.org/{NO_AUTHOR}": 1}
    assert checks.check_missing_details(db, found.outputs).summary == (
        "5 of 5 outputs have no open_access and count as closed; 1 of 5 outputs have a cut list "
        "of authors and no authors_count, so the listed authors share the whole weight"
    )


def test_what_is_an_output_and_a_doi_counts_once(db):
    def copy(number, title, year=2020, **more):
        return work(number, year, doi="10.1/same", title=title, **more)

    works = [
        copy(10, "Um só <i>artigo</i>", cited=6, by_year={2021: 6}, authorships=[by_(1)]),
        copy(9, "UM SO ARTIGO.", authorships=[]),
        copy(11, "Another", cited=3, by_year={2021: 3}, authorships=[by_(1)]),
        copy(12, "Um só artigo", 2021, cited=1),
        copy(13, "", type="dataset"),
        copy(14, "?", type="dataset"),
        copy(15, "Um só artigo", cited=99, type="grant"),
        work(16, type="paratext"),
        work(17, type="other", is_paratext=True),
        work(18, type="dataset", title="No DOI") | {"doi": None},
        work(19, type="dataset", title="No DOI") | {"doi": None},
    ]
    given = {
        "crossref": [{"DOI": "10.1/same", "is-referenced-by-count": 5}],
        "opencitations": "citing,cited\n10.1/x,10.1/same\n10.1/same,10.1/same\n",
        "crossref_events": [{"id": "a", "obj_id": "10.1/same", "source_id": "news"}],
    }
    found = Observatory(db, works, given=given)
    names = ("citations_crossref", "citations_opencitations", "mentions_count")
    assert columns(found.outputs, "output_id", *names) == {"W9": (5, 1, 1)} | {
        f"W{n}": (None, None, None) for n in (11, 12, 13, 14, 18, 19)
    }
    # The cohort keeps its three rows, with a mean of 3.
    assert pick(
        by("output_id", found.outputs)["W9"],
        *("all_work_ids", "citations_openalex", "score_all_time", "score_window_2y"),
    ) == ([f"{URL}W9", f"{URL}W10"], 6, 2, 2)
    assert pick(
        by("entity_id", found.entity_metrics.filter("entity_type = 'author'"))["A1"],
        *("outputs_count", "citations_crossref", "crossref_outputs_count"),
        *("opencitations_outputs_count", "mentioned_outputs_count"),
    ) == (2, 5, 1, 1, 1)
    mentions = breakdowns.mentions(found.entities, found.dumps["crossref_events"])
    mentions = found.written(ENTITY_MENTIONS, mentions)
    assert by("entity_id", mentions)["A1"]["mentions_count"] == 1
    assert checks.check_outputs(db, found.outputs, found.merged).passed
    assert found.check_world().passed

    alone = Observatory(db, works, given=given, start_year=2021, end_year=2021)
    assert columns(alone.outputs, "output_id", *names) == {"W12": (None, None, None)}


def test_two_dois_of_one_work_in_opencitations_count_once(db):
    works = [work(1), work(2)]
    dump = [record("A", "10.1/w1", v337=[{"l": "pt", "d": "10.1/w2"}])]
    write("oc/index.csv", "id,citing,cited\n1,omid:br/8,omid:br/1\n2,omid:br/9,omid:br/1\n")
    write("oc/meta.csv", "id,title\nomid:br/1 doi:10.1/w1 doi:10.1/w2,A title\n")
    found = Observatory(db, works, dump, given={"opencitations": Path("oc")})
    assert columns(found.outputs, "output_id", "citations_opencitations") == {"W1": (2,)}


def test_an_articles_output_has_the_year_type_and_language_of_its_links(db):
    works = [work(1, 1970, cited=2), work(2, cited=1), work(3, 1970), work(4)]
    dump = [
        record("A", "10.1/w1", v337=[{"l": "pt", "d": "10.1/w2"}], v40="pt"),
        record("B", "10.1/w3", v40="es"),
        record("C", "10.1/w4", v40="es", v71="ed"),
    ]
    names = ("publication_year", "output_type", "language", "citations_openalex")
    assert columns(Observatory(db, works, dump).outputs, "output_id", *names) == {
        "W2": (2020, "article", "pt", 3),
        "W3": (2020, "article", "es", 0),
        "W4": (2020, "editorial", "es", 0),
    }


def test_a_withdrawn_institution_counts_as_its_successor(db):
    registry = [
        *(ror_record(1, "AR", successors=[2]), ror_record(2, "BR", successors=[3])),
        *(ror_record(3, "BR", 4), ror_record(4, "BR", successors=[5]), ror_record(5, "BR")),
        ror_record(6, "BR", 2),  # a child of a withdrawn record
        *(ror_record(10, "CL", successors=[12]), ror_record(11, "CL", successors=[12])),
        ror_record(12, "CL", successors=[11]),
        ror_record(20, "MX", successors=[3, 5]),  # split in two
        ror_record(21, "MX", successors=[3], status="inactive"),
        ror_record(22, "MX", successors=[404]),
    ]
    named = (1, 3, 6, 10, 11, 12, 20, 21, 22)
    works = [work(n, authorships=[by_(1, institution(n, "PE"))]) for n in named]
    works += [
        work(30, authorships=[by_(1, institution(1, "PE"), institution(3, "PE"))]),
        work(31, authorships=[by_(1, institution(31, "PE", 1))]),
    ]
    groups = f"group,ror\nOld,{ror(2)}\nNew,{ror(3)}\nBoth,{ror(1)}\nBoth,{ror(5)}\n"
    found = Observatory(db, works, given={"ror": registry, "institution_groups": groups})
    rows = found.entity_metrics.filter("entity_type IN ('institution', 'group')")
    assert columns(rows, "entity_id", "entity_name", "outputs_count", "fractional_count") == {
        "I3": ("ROR 3", 5, 5),
        ror(5): ("ROR 5", 5, 5),
        "I6": ("ROR 6", 1, 1),
        "I31": ("Inst 31", 1, 1),
        "I11": ("ROR 11", 3, 3),
        "I20": ("ROR 20", 1, 1),
        "I21": ("ROR 21", 1, 1),
        ror(404): ("Inst 22", 1, 1),
        **{name: (name, 5, None) for name in ("Old", "New", "Both")},
    }
    assert weights(found, "W1", "country") == {"BR": 1}


def test_access_classes(db):
    licensed = {"is_oa": True, "license": "cc-by", "source": source(1)}
    cases = [
        (with_status("diamond"), None, ("oa_journal", 1, "publisher_only")),
        (with_status("gold"), None, ("oa_journal", 0, "publisher_only")),
        (with_status("green", is_oa=True), None, ("oa_journal", 0, "both")),
        (with_status("closed", is_oa=True), None, ("closed", 0, "closed")),
        (with_status("closed", is_in_doaj=True), None, ("closed", 0, "closed")),
        (with_status("bronze", is_in_doaj=True), None, ("bronze", 0, "publisher_only")),
        (with_status("green"), None, ("green_only", 0, "other_platform_only")),
        ({"best_oa_location": licensed}, None, ("hybrid", 0, "publisher_only")),
        (with_status("diamond"), {"oa_status": "closed"}, ("closed", 0, "closed")),
        (with_status("diamond"), {"oa_status": "gold"}, ("oa_journal", 1, "publisher_only")),
        (with_status("hybrid"), {"oa_status": ["Open"]}, ("hybrid", 0, "publisher_only")),
        (
            with_status("closed"),
            {"oa_status": "bronze", "journal_is_oa": True},
            ("oa_journal", 0, "publisher_only"),
        ),
    ]
    # Each has a year of its own, since a diamond work speaks for its journal's others of that year.
    works = [work(n, 2010 + n, **fields) for n, (fields, _, _) in enumerate(cases)]
    unpaywall = [
        {"doi": f"10.1/w{n}", "is_oa": known["oa_status"] != "closed"} | known
        for n, (_, known, _) in enumerate(cases)
        if known
    ]
    works.append(work(100, **with_status("closed")))
    found = Observatory(db, works, [record("A", "10.1/w100")], {"unpaywall": unpaywall})
    assert columns(found.outputs, "output_id", "access_class", "is_diamond", "access_route") == {
        f"W{n}": expected for n, (_, _, expected) in enumerate(cases)
    } | {"W100": ("oa_journal", 0, "publisher_only")}
    assert "open_access" not in checks.check_missing_details(db, found.outputs).summary


def test_only_fractional_counting_puts_the_world_at_one(db):
    codes = ["AR", "BO", "BR", "CL", "CO", "CR", "CU", "EC", "MX", "PE"]
    team = [by_(n, institution(n, code)) for n, code in enumerate(codes)]
    alone = [work(n, authorships=[author]) for n, author in enumerate(team)]
    found = Observatory(db, [*alone, work(99, cited=110, authorships=team)])
    countries = found.entity_metrics.filter("entity_type = 'country'")
    names = ("mncs_all_time", "fractional_mncs_all_time", "fractional_pp_top_10pct_all_time")
    for figures in columns(countries, "entity_id", *names, "fractional_scored_count").values():
        assert figures == pytest.approx((5.5, 1, 10, 1.1))
    assert found.check_world().passed

    in_full = found.entity_metrics.select("* REPLACE (mncs_all_time AS fractional_mncs_all_time)")
    assert "fractional_mncs_all_time" in found.check_world(in_full).summary
    # Figures that agree with the outputs' scores, when those do not average 1.
    assert not found.check_world(
        found.entity_metrics.select("* REPLACE (2 AS fractional_mncs_all_time)"),
        found.outputs.select("* REPLACE (2 * score_all_time AS score_all_time)"),
    ).passed


def test_a_tiny_weight_costs_a_mean_no_digits(db):
    crowd = {"authors_count": 5000, "is_authors_truncated": True}
    works = [
        work(1, cited=1, authorships=[by_(1, institution(1, "BR"))], **crowd),
        work(2, cited=6),
    ]
    weighted = Observatory(db, works).entity_metrics.filter("weighted_count > 0")
    found = columns(weighted, "entity_type", "fractional_mncs_all_time")
    kinds = ("author", "institution", "country", "subregion", "region")
    assert found == dict.fromkeys(kinds, (round(1 / 3.5, 9),))


def test_a_window_with_no_year_in_the_data_has_no_means(db):
    works = [work(n, 2026, cited=n, authorships=[by_(1, institution(1, "BR"))]) for n in (1, 2)]
    found = Observatory(db, works)
    row = by("entity_id", found.entity_metrics)["BR"]
    assert pick(row, "fractional_mncs_all_time", "mncs_all_time") == (1, 1)
    assert {value for name, value in row.items() if name.endswith("_window_2y")} == {None}
    assert found.check_world().passed


def test_the_parquet_snapshot_gives_the_same_details(db):
    works = [
        work(1, authorships=[by_(1, institution(1, "BR"), countries=["BR"])], authors_count=4)
        | with_status("diamond")
    ]
    write_parquet("works.parquet", works)
    found = Observatory(db, "works.parquet")
    assert columns(found.outputs, "output_id", "authors_count", "is_diamond") == {"W1": (4, 1)}


def random_world(seed):
    """Works with every flaw that the rules name, SciELO's records, and the other sources."""
    rng = random.Random(seed)
    codes = [rng.choice(["BR", "CL", "MX", "DE"]) for _ in range(12)]
    registry = [
        ror_record(n, code, successors=[rng.randrange(12)] if rng.random() < 0.4 else ())
        for n, code in enumerate(codes)
    ]
    institutions = [*(institution(n, code) for n, code in enumerate(codes)), DELETED]
    statuses = ["gold", "hybrid", "bronze", "green", "closed"]

    def authorship():
        author = rng.choice([*range(8), NO_AUTHOR, DELETED_AUTHOR])
        entry = anonymous(author, *rng.choices(institutions, k=rng.randrange(3)))
        return entry | {"countries": rng.sample(["BR", "JP"], rng.randrange(2))}

    def draw(number, year, **fixed):
        by_year = {year + n: int(rng.expovariate(0.5)) for n in rng.sample(range(6), 3)}
        authorships = [authorship() for _ in range(rng.randrange(5))]
        is_cut = rng.random() < 0.1
        fields = with_status(rng.choice(["diamond", *statuses]), rng.random() < 0.3) | {
            "type": rng.choice([*["article"] * 8, "book", "grant", "paratext"]),
            "is_paratext": rng.random() < 0.05,
            "primary_topic": topic(rng.randint(1, 3)),
            "authorships": authorships,
            "authors_count": len(authorships) + 5 * is_cut,
            "is_authors_truncated": is_cut,
        }
        return work(number, year, 1, sum(by_year.values()), by_year, **fields | fixed)

    works = []
    for number in range(150):
        shared = {"doi": f"10.1/s{rng.randrange(12)}", "title": rng.choice(["One", "one.", "Two"])}
        works.append(draw(number, rng.choice([2019, 2020]), **shared if number % 3 == 0 else {}))
    dump, articles = [], []
    for first in range(200, 220, 2):
        works += [draw(n, 2020, type="article", is_paratext=False) for n in (first, first + 1)]
        translation = [{"l": "pt", "d": f"10.1/w{first + 1}"}]
        dump.append(record(f"P{first}", f"10.1/w{first}", v337=translation))
        articles.append([f"{URL}W{first}", f"{URL}W{first + 1}"])
    dois = sorted({reference.bare_doi(w) for w in works})
    unpaywall = {
        doi: {"doi": doi, "oa_status": status, "is_oa": status != "closed"}
        | {"journal_is_oa": rng.random() < 0.3}
        for doi, status in zip(rng.sample(dois, 40), rng.choices(statuses, k=40), strict=True)
    }
    crossref = {doi: rng.randrange(9) for doi in rng.sample(dois, 60)}
    rng.shuffle(works)
    return works, dump, articles, unpaywall, crossref, {r["id"]: r for r in registry}


@pytest.mark.parametrize("seed", range(3))
def test_random_worlds_match_the_reference(db, seed):
    works, dump, articles, unpaywall, crossref, registry = random_world(seed)
    given = {
        "unpaywall": list(unpaywall.values()),
        "crossref": [{"DOI": d, "is-referenced-by-count": n} for d, n in crossref.items()],
        "ror": list(registry.values()),
    }
    found = Observatory(db, works, dump, given)
    outputs = reference.find_outputs(works, articles)
    accesses = reference.access(outputs, unpaywall)
    names = ("all_work_ids", "authors_count", "access_class", "is_diamond")
    assert columns(found.outputs, "output_id", *names) == {
        short(output.id): (
            [w["id"] for w in output.works],
            reference.weights(output, registry)[0],
            *accesses[output.id],
        )
        for output in outputs
    }
    rows = {
        (r["entity_type"], r["ror"] or r["entity_id"], r["publication_year"]): r
        for r in records(found.entity_metrics)
        if r["entity_type"] in ("author", "institution", "country")
    }
    expected = reference.entity_metrics(outputs, unpaywall, crossref, registry)
    assert rows.keys() == expected.keys()
    for key, figures in expected.items():
        assert {name: rows[key][name] for name in figures} == pytest.approx(figures, abs=1e-6), key
    assert found.check_world().passed
    assert checks.check_outputs(db, found.outputs, found.merged).passed
    assert checks.check_access_classes(db, found.entity_metrics).passed
