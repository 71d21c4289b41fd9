"""The real records, with every group that they allow, against the plain-Python method.

They are no whole release, so they cannot have the citation graph.
"""

import gzip
import json
from collections import Counter

import pytest

from oca_assets import open_home
from oca_assets.core.database import records
from oca_assets_tests.support import evaluation_reference, observatory_reference, reference
from oca_assets_tests.support.commands import catalog, oca, small_run

pytestmark = pytest.mark.slow

YEARS = range(1997, 2027)
LEVELS = ("field", "subfield")
INPUTS = {
    "scielo": "articlemeta/articles.jsonl",
    "crossref": "linked/crossref_works.jsonl.gz",
    "unpaywall": "linked/unpaywall.jsonl",
    "opencitations": "linked/opencitations_citations.csv",
    "crossref-events": "linked/crossref_events.jsonl",
    "ror": "linked/ror_v2.jsonl",
    "orcid": "entities/ORCID_2022_10_summaries.tar.gz",
    "funder-registry": "entities/funder_registry.rdf",
}


@pytest.fixture(scope="module")
def home(real_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real") / "home"
    flags = [a for name, file in INPUTS.items() for a in (f"--{name}", real_data / file)]
    flags += ["--observatory", "--entities"]
    oca(
        *small_run(
            folder, real_data / "openalex", *flags, years=(YEARS[0], YEARS[-1]), levels=LEVELS
        )
    )
    return folder


@pytest.fixture(scope="module")
def in_journals(real_data):
    """The live works of these years that have a journal, which is made their primary location."""
    texts = (gzip.decompress(path.read_bytes()) for path in real_data.glob("openalex/*.gz"))
    copies = [json.loads(line) for text in texts for line in text.splitlines()]
    copies.sort(key=lambda w: (w["updated_date"], w["cited_by_count"]))
    works = []
    for w in {w["id"]: w for w in copies}.values():
        places = filter(None, [w.get("primary_location"), *w.get("locations", [])])
        journals = [p for p in places if (p.get("source") or {}).get("type") == "journal"]
        if journals and w["publication_year"] in YEARS:
            kind = w["type"].replace("journal-article", "article")
            works.append(
                {"primary_topic": None} | w | {"primary_location": journals[0], "type": kind}
            )
    return works


@pytest.fixture(scope="module")
def works(in_journals):
    counted = list(filter(reference.is_countable, in_journals))
    assert len(counted) > 500
    assert Counter(w["type"] for w in counted)["review"] > 10
    return counted


def assert_equal(rows, expected):
    assert rows.keys() == expected.keys()
    for key, figures in expected.items():
        assert {name: rows[key][name] for name in figures} == pytest.approx(figures), key


def test_the_rows(home, works):
    rows = catalog(home, "SELECT work_id, journal_id FROM merged_data WHERE journal_id NOT NULL")
    assert {r["work_id"]: r["journal_id"] for r in rows} == {
        w["id"]: reference.journal_of(w) for w in works
    }
    # The two sets share no DOI, so each of the eleven articles is unmatched.
    reasons = [row["reason"] for row in catalog(home, "FROM unmatched_scielo")]
    assert (len(reasons), set(reasons)) == (11, {"no_doi", "not_in_openalex"})
    assert {row["coverage_pct"] for row in catalog(home, "FROM coverage")} == {0}
    assert {row["source"] for row in catalog(home, "FROM rejected_records")} == {"crossref_events"}


@pytest.mark.parametrize("level", LEVELS)
def test_the_indicators_and_the_scores(home, works, level):
    def table(name, *key):
        rows = catalog(home, f"FROM {name} WHERE category_level = '{level}'")
        return {tuple(row[column] for column in key): row for row in rows}

    metrics = table("metrics", "publication_year", "category_openalex_id", "journal_id")
    assert_equal(metrics, reference.metrics(works, level))
    expected = {
        (year, journal): figures
        for year in YEARS
        for journal, figures in reference.journal_scores(works, level, year).items()
    }
    assert_equal(table("journal_scores", "publication_year", "journal_id"), expected)


def test_the_evaluation(home, works, in_journals):
    years = range(2015, 2026)
    with open_home(home) as opened:
        found = records(opened.evaluate(years, all_journals=True).rows)
    retracted = Counter(
        reference.journal_of(w)
        for w in in_journals
        if w.get("is_retracted")
        and w["publication_year"] in years
        and reference.is_countable(w | {"is_retracted": False})
    )
    expected = evaluation_reference.evaluation(evaluation_reference.units(works, years, "field"))
    assert_equal(
        {(row["journal_id"], row["category_openalex_id"]): row for row in found},
        {key: row | {"retracted_count": retracted[key[0]]} for key, row in expected.items()},
    )


def test_the_outputs_scores(home, works):
    outputs = observatory_reference.find_outputs([w for w in works if w["primary_topic"]])
    scores = observatory_reference.output_scores(outputs)
    rows = catalog(
        home, "SELECT output_id, score_all_time FROM outputs WHERE score_all_time NOT NULL"
    )
    assert {row["output_id"]: row["score_all_time"] for row in rows} == pytest.approx(
        {id_: float(own["mncs_all_time"]) for id_, own in scores.items()}
    )
