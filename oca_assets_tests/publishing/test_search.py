"""`oca publish`, against a real OpenSearch."""

import base64
import http.server
import json
import ssl
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests

from oca_assets_tests.support import servers
from oca_assets_tests.support.commands import (
    catalog,
    command,
    materialize,
    oca,
    process,
    small_run,
    value,
)
from oca_assets_tests.support.inputs import (
    URL,
    record,
    small_world,
    topic,
    work,
    write,
    write_snapshot,
)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("one OpenSearch")]
ALIAS = "journal_metrics_by_field"


@pytest.fixture(scope="module")
def server():
    with servers.opensearch() as url:
        yield url


@pytest.fixture
def url(server):
    requests.delete(f"{server}/*", timeout=60).raise_for_status()
    return server


def build(*more, **release):
    snapshot, dump = small_world(**release)
    workbook = write("j.csv", "journal_id,year,country,is Scopus\nS1,2020,Peru,1\n")
    oca(
        *small_run(
            "home", snapshot, "--scielo", dump, "--journals", workbook, *more, years=(2020, 2021)
        )
    )


def search(url, index, **terms):
    query = {"bool": {"filter": [{"term": {field: term}} for field, term in terms.items()]}}
    reply = requests.post(f"{url}/{index}/_search", json={"query": query, "size": 1000}, timeout=60)
    return [hit["_source"] for hit in reply.json()["hits"]["hits"]]


def indices(url):
    return {
        name: list(index["aliases"])
        for name, index in requests.get(f"{url}/_alias", timeout=60).json().items()
        if name[0] != "."
    }


@contextmanager
def proxy(url, intercept=lambda path, body: None, certificate=None):
    """In front of the real server. `intercept` may answer for it, with a status and a body."""
    seen = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            seen.append(self.headers.get("Authorization"))
            if not (answer := intercept(self.path, body)):
                reply = requests.request(
                    self.command,
                    url + self.path,
                    data=body,
                    headers={"Content-Type": "application/json"},
                    timeout=60,
                )
                answer = reply.status_code, reply.content
            self.send_response(answer[0])
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", len(answer[1]))
            self.end_headers()
            self.wfile.write(answer[1])

        do_GET = do_PUT = do_POST = do_DELETE = do_HEAD = forward

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as front:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            front.socket = context.wrap_socket(front.socket, server_side=True)
        threading.Thread(target=front.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{front.server_port}", seen
        front.shutdown()


def test_documents_have_the_shape_that_scielos_site_filters_on(url):
    build("--observatory")
    oca("publish", url, "--home", "home")
    assert sorted(indices(url).values()) == [
        ["entity_metrics"],
        [ALIAS],
        ["journal_scores_by_field"],
    ]
    filters = {
        "category.id": "Field 1",
        "category.level": "field",
        "publication_year": 2020,
        "journal.country": "Peru",
        "journal.title": "Journal 1",
        "journal.collection": "scl",
        "journal.collections": "spa",
        "classification.indexes.scopus": True,
        "classification.indexes.multilingual": False,
    }
    (document,) = search(url, "journal_metrics_by_*", **filters)
    (row,) = catalog(
        "home",
        f"FROM metrics WHERE journal_id = '{URL}S1' AND category_id = 'Field 1' AND "
        "publication_year = 2020",
    )
    figures = document["journal_metrics"]
    assert (figures["publications_count"], figures["citations"]["total"]) == (
        row["journal_publications_count"],
        row["journal_citations_total"],
    )
    assert figures["citations"]["mean"]["window_2y"] == row["journal_citations_mean_window_2y"]
    assert figures["impact_cohort"]["all_time"] == row["journal_impact_cohort"]
    assert (
        document["top_percentiles"]["p10"]["all_time"]["publications_share_pct"]
        == row["top_10pct_all_time_publications_share_pct"]
    )
    assert len(search(url, "entity_metrics", entity_type="journal")) == 4
    assert len(search(url, "journal_scores_by_field")) == value(
        "home", "SELECT count(*) FROM journal_scores"
    )


def test_one_year_keeps_the_others_and_a_failed_load_changes_nothing(url):
    def releases():
        return {
            (d["publication_year"], d["release_date"]) for d in search(url, "journal_metrics_by_*")
        }

    build()
    oca("publish", url, "--home", "home")
    before, old = indices(url), releases()
    build(citations=2, date="2026-10-14")
    seen_meanwhile = []

    def fail_on_scores(path, body):
        if "_bulk" in path and b"journal_scores" in body:
            seen_meanwhile.append(releases())
            return 500, b'{"error": "broken"}'
        return None

    with proxy(url, fail_on_scores) as (front, _):
        assert "oca: error" in oca("publish", f"http://{front}", "--home", "home", status=1).err
    assert (indices(url), releases(), seen_meanwhile) == (before, old, [old])

    refusals = [(503, b"{}"), (429, json.dumps({"error": "busy"}).encode())]
    with proxy(url, lambda path, _: "_bulk" in path and refusals and refusals.pop()) as (front, _):
        result = oca("publish", f"http://{front}", "--home", "home", "--year", 2021)
    assert not refusals
    assert releases() == {(2020, "2026-06-30"), (2021, "2026-10-14")}
    assert len(search(url, ALIAS)) == value("home", "SELECT count(*) FROM metrics")
    assert "of other years from another release" in result.err
    assert len(indices(url)) == 2


def test_what_is_there_already_is_never_overwritten_by_mistake(url, demo):
    build()
    requests.put(f"{url}/{ALIAS}", timeout=60)
    assert "is an index and not an alias" in oca("publish", url, "--home", "home", status=1).err
    requests.delete(f"{url}/{ALIAS}", timeout=60)
    oca("publish", url, "--home", "home")
    assert "they never mix" in oca("publish", url, "--home", demo, status=1).err


def test_whatever_else_the_site_would_add_up_is_refused_by_name(url):
    build()
    oca("publish", url, "--home", "home")
    requests.put(f"{url}/{ALIAS}_backup", timeout=60)
    requests.put(f"{url}/mine", json={"aliases": {"journal_metrics_by_mine": {}}}, timeout=60)
    before = indices(url)
    said = oca("publish", url, "--home", "home", status=1).err
    assert f"would add {ALIAS}_backup, journal_metrics_by_mine to" in said
    assert indices(url) == before

    old = json.dumps({"version": {"distribution": "opensearch", "number": "2.9.0"}}).encode()
    with proxy(url, lambda path, _: path == "/" and (200, old)) as (front, _):
        said = oca("publish", f"http://{front}", "--home", "home", status=1).err
    assert "is OpenSearch 2.9.0; publishing needs OpenSearch 2.12" in said


def test_the_index_says_what_a_score_of_1_means_in_all_its_years(url):
    def publish(home, *selection):
        said = oca("publish", url, "--home", home, *selection).err
        (index,) = requests.get(f"{url}/{ALIAS}/_mapping", timeout=60).json().values()
        meta = index["mappings"]["_meta"]
        kinds = {d["publication_year"]: d["reference_set"] for d in search(url, ALIAS)}
        return meta["reference_set"], meta["description"], kinds, "do not compare" in said

    works = [work(n, 2020 + n % 2, cited=n) | {"updated_date": "2026-04-01"} for n in range(1, 5)]
    years = {"years": (2020, 2021)}
    oca(*small_run("alone", write("works.jsonl", works), **years))
    oca(*small_run("whole", write_snapshot("s", works, date="2026-04-01"), **years))
    oca("export", "--home", "whole", "--out", "export")
    oca(*small_run("subset", "works.jsonl", "--baselines", "export/baselines.parquet", **years))
    for home, kind, words in (
        ("whole", "release", "the world's mean, in the whole"),
        ("subset", "baselines", "the world's mean on 2026-04-01"),
        ("alone", "input", "only the mean of these 4 works"),
    ):
        found, description, kinds, warned = publish(home)
        assert (found, kinds, warned) == (kind, {2020: kind, 2021: kind}, False)
        assert words in description

    found, description, kinds, warned = publish("whole", "--year", 2021)
    assert (found, kinds, warned) == ("mixed", {2020: "input", 2021: "release"}, True)
    assert "world" not in description


def test_a_profile_page_sees_each_subfield_and_one_collection_in_every_year(url):
    def profile():
        """The site's query for a journal's categories: its works in each, by name."""
        works = {"sum": {"field": "journal_metrics.publications_count"}}
        body = {
            "query": {"term": {"journal.id": f"{URL}S1"}},
            "aggs": {"names": {"terms": {"field": "category.id"}, "aggs": {"works": works}}},
        }
        reply = requests.post(f"{url}/journal_metrics_by_*/_search", json=body, timeout=60).json()
        buckets = reply["aggregations"]["names"]["buckets"]
        journals = [hit["_source"]["journal"] for hit in reply["hits"]["hits"]]
        assert {(j["collection"], *j["collections"]) for j in journals} == {("scl", "psi", "scl")}
        return {bucket["key"]: bucket["works"]["value"] for bucket in buckets}

    first, second = topic(1, name="Genetics"), topic(2, field=2, name="Genetics")
    placed = [(2020, first), (2020, first), (2020, topic(3)), (2021, second), (2022, first)]
    works = [work(n, year, primary_topic=t) for n, (year, t) in enumerate(placed, 1)]
    articles = [
        record(f"A{n}", f"10.1/w{n}", year=year, collection=collection)
        for n, (year, _) in enumerate(placed, 1)
        for collection in ("psi", "scl")
    ]
    run = ("home", write_snapshot("s", works), "--scielo", write("d.jsonl", articles))
    oca(*small_run(*run, years=(2020, 2022), levels=["subfield"]))
    oca("publish", url, "--home", "home", "--year", 2020)
    assert profile() == {"Genetics": 2, "Subfield 3": 1}

    as_in_0_1_0 = (
        "ctx._source.journal.collection = ctx._source.journal.remove('collections');"
        "ctx._source.category.remove('name')"
    )
    requests.post(
        f"{url}/journal_metrics_by_subfield/_update_by_query?refresh",
        json={"script": as_in_0_1_0},
        timeout=60,
    ).raise_for_status()
    oca("publish", url, "--home", "home", "--year", 2021)
    assert profile() == {"Genetics (1)": 2, "Genetics (Field 2)": 1, "Subfield 3": 1}
    oca("publish", url, "--home", "home", "--year", 2022)
    assert profile() == {"Genetics (Field 1)": 3, "Genetics (Field 2)": 1, "Subfield 3": 1}


def test_an_index_of_works_gives_the_rows_of_the_parquet_file(url):
    build()
    oca("publish", url, "--home", "home", "--works")
    options = ("--start-year", 2020, "--end-year", 2021, "--level", "topic", "--output-file")
    command("oca-metrics", "--index", f"{url}/merged_data", *options, "index.csv")
    command("oca-metrics", "--parquet", "home/tables/merged_data", *options, "parquet.csv")
    assert Path("index.csv").read_text() == Path("parquet.csv").read_text()
    assert "index_not_found" in command("oca-metrics", "--index", f"{url}/none", status=1).err


def test_certificates_are_verified_and_credentials_stay_out_of_logs(url):
    build()
    subject = ("-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1")
    subprocess.run(
        [
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-keyout",
            "key.pem",
            "-out",
            "ca.pem",
            *subject,
        ],
        check=True,
        capture_output=True,
    )
    with proxy(url, certificate=("ca.pem", "key.pem")) as (front, seen):
        secure = f"https://admin:s3cr3t%40@{front}"
        refused = process("oca", "publish", secure, "--home", "home")
        assert "certificate cannot be verified" in refused.stderr
        assert not seen
        env = {
            "OCA_SEARCH_URL": secure,
            "OCA_SEARCH_CA_FILE": "ca.pem",
            "OCA_OPENALEX": "openalex",
            "OCA_HOME": "home",
        }
        asset = materialize(env, "search_index,report")
    assert asset.returncode == 0, asset.stderr
    assert search(url, ALIAS)
    assert Path("home/report/index.html").exists()
    assert set(seen) == {"Basic " + base64.b64encode(b"admin:s3cr3t@").decode()}
    assert "s3cr3t" not in refused.stderr + asset.stderr + asset.stdout


def test_the_observatorys_large_tables_are_indexed_when_they_are_named(url, demo):
    names = ("outputs", "entity_collaborations", "entity_access", "entity_output_types")
    names += ("entity_fields", "entity_sdgs")
    chosen = ("--home", demo, "--year", 2022, "--level", "domain")
    assert (
        "did you mean outputs?" in oca("publish", url, *chosen, "--table", "output", status=1).err
    )
    oca("publish", url, *chosen, *(word for name in names for word in ("--table", name)))
    for name in names:
        rows = value(demo, f"SELECT count(*) FROM {name} WHERE publication_year = 2022")
        assert requests.get(f"{url}/{name}/_count", timeout=60).json()["count"] == rows > 0
    where = {"entity_id": "BR", "partner_type": "journal"}
    journals = catalog(
        demo,
        "SELECT partner_id FROM entity_collaborations"
        " WHERE entity_id = 'BR' AND partner_type = 'journal' AND publication_year = 2022",
    )
    found = sorted(row["partner_id"] for row in search(url, "entity_collaborations", **where))
    assert found == sorted(row["partner_id"] for row in journals) != []
