"""Harvesting from the stand-ins: paging, caps, counts, kept replies and keys."""

import gzip
import logging
import time
import tomllib
from dataclasses import replace
from datetime import UTC, date, datetime
from importlib.resources import files
from pathlib import Path

import pytest
from pydantic import ValidationError

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.imports.demo import api_forms
from oca_assets.imports.demo.api_forms import openalex_institution
from oca_assets.imports.demo.apis import serving_apis
from oca_assets.imports.demo.loopback import RefusalError
from oca_assets.imports.institution import Institution
from oca_assets.imports.sources.config import Sources
from oca_assets.imports.sources.harvest import APIS, harvest_apis
from oca_assets.imports.sources.values import at
from oca_assets.schema.import_records import Affiliation, Author, Record
from oca_assets_tests.support.openalex_api import OpenAlexApi

ROR = "0abcdef12"
OURS = Institution(name="Université d'Exemple", ror=ROR, scopus_ids=[60000001])
HERE = Affiliation("Université d'Exemple, Ville", (f"ror:{ROR}", "scopus:60000001"))
ORCID = "0000-0002-1825-0097"
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
ID_FORMS = {"scopus": "2-s2.0-{}", "openalex": "W{}", "crossref": "10.5555/w{}", "zenodo": "{}"}


def work(api, number, day="2026-03-14", **changes):
    record = Record(
        api.removesuffix("_starter"),
        ID_FORMS.get(api, "{:015}").format(number),
        title=f"Work {number}",
        doi=f"10.5555/w{number}",
        type="article",
        year=int(day[:4]),
        date=day,
        authors=(Author("Ñandú, Zoë", "Ñandú", "Zoë", ORCID, affiliations=(HERE,)),),
        journal="Journal",
        volume="7",
        issue="2",
        pages="10-19",
    )
    return replace(record, **changes)


def march(api, count):
    return [work(api, number, f"2026-03-{number % 31 + 1:02}") for number in range(1, count + 1)]


def institution(ror, **more):
    id = openalex_institution(ror)
    return {"id": id, "ror": f"https://ror.org/{ror}", "lineage": [id]} | more


@pytest.fixture
def apis(monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    with serving_apis({}) as stand_in:

        def openalex(request):
            """The demo's is a sketch, and this one follows OpenAlex's source."""
            works = list(map(api_forms.openalex, stand_in.records.get("openalex", ())))
            api = OpenAlexApi(works, stand_in.institutions, stand_in.key)
            return api.answer(request.path, request.params, request.headers["Authorization"])

        stand_in.institutions, stand_in._openalex = [], openalex
        stand_in.institutions.append(institution(ROR))
        yield stand_in


def harvest(apis, *names, institution=OURS, not_before=LONG_AGO, keys=None, orcids=(), **options):
    sources = Sources(**{name: {"url": apis.url_of(name), **options} for name in names})
    settings = Settings(**apis.keys if keys is None else keys)
    days = date(2026, 3, 1), date(2026, 3, 31)
    found = harvest_apis(sources, institution, settings, *days, Path("replies"), not_before, orcids)
    for failure in found.failures.values():
        assert not found.records
        raise OcaError(failure)
    return found


def ids(records):
    return sorted(record.source_id for record in records)


def adds_up(found):
    return found.read == len(found.records) + sum(found.filtered.values()) + len(found.rejects)


@pytest.mark.parametrize("api", APIS)
def test_every_page_of_the_range_is_read_and_a_rerun_asks_nothing(apis, api):
    # One more than a whole number of pages, so that the last is a list of one.
    inside = march(api, 1001 if api == "crossref" else 101)
    apis.records = {api: [work(api, 5000, "2026-02-28"), *inside, work(api, 5001, "2026-04-01")]}
    found = harvest(apis, api)
    assert ids(found.records) == ids(inside)
    assert adds_up(found)
    got = next(record for record in found.records if record.key == inside[0].key)
    for field in ("title", "doi", "type", "year", "date", "journal", "volume", "issue", "pages"):
        assert getattr(got, field) == getattr(inside[0], field)
    (author,) = got.authors
    assert (author.family, author.given) == ("Ñandú", "Zoë")
    if api != "wos_starter":
        assert (author.orcid, author.affiliations[0].name) == (ORCID, HERE.name)
    apis.requests.clear()
    assert harvest(apis, api) == found
    assert apis.requests == []


def test_no_hit_is_an_empty_harvest_and_old_replies_are_asked_again(apis):
    assert harvest(apis, *APIS).read == 0
    apis.records = {api: [work(api, 1)] for api in APIS}
    assert harvest(apis, *APIS).read == 0
    found = harvest(apis, *APIS, not_before=datetime.now(UTC))
    assert [r.source for r in found.records] == ["wos", "scopus", "openalex", "crossref", "zenodo"]
    assert adds_up(found)
    assert found.records[0].authors[0].orcid == ORCID  # Expanded's record, not Starter's


@pytest.mark.parametrize("api", ["wos", "zenodo"])
def test_a_range_over_the_cap_is_split(apis, api, monkeypatch):
    monkeypatch.setattr(APIS[api], "cap", 100)
    apis.caps[api] = 100
    apis.records = {api: march(api, 250)}
    assert ids(harvest(apis, api, query="q").records) == ids(apis.records[api])
    apis.records = {api: [work(api, number) for number in range(1, 102)]}
    with pytest.raises(OcaError, match="2026-03-14 to 2026-03-14: counts 101 records on one day"):
        harvest(apis, api, query="another")


def test_scopus_without_a_subscription_splits_at_5000_and_says_that_authors_lack(apis):
    apis.records = {"scopus": march("scopus", 40)}

    def inflate(request, reply):
        if "AFT 20260228 AND ORIG-LOAD-DATE BEF 20260401" in request.params["query"]:
            reply["search-results"]["opensearch:totalResults"] = "5001"

    apis.fault = inflate
    with pytest.raises(OcaError, match="gave 40 records where it counts 5,001"):
        harvest(apis, "scopus", subscriber=False)
    assert "AFT 20260316 AND ORIG-LOAD-DATE BEF 20260401" in apis.requests[-1].params["query"]
    apis.fault = lambda request, reply: None
    found = harvest(apis, "scopus", subscriber=False)
    assert found.warnings == ["Scopus, 2026-03-01 to 2026-03-31: 40 records may lack some authors"]


@pytest.mark.parametrize("api", APIS)
def test_a_short_harvest_fails_and_is_not_kept(apis, api):
    # A record that comes twice does not make up for one that is missing.
    apis.records = {api: [work(api, 1), work(api, 2), work(api, 2)]}
    with pytest.raises(OcaError, match="gave 2 records where it counts 3"):
        harvest(apis, api)
    apis.records = {api: march(api, 3)}
    assert len(harvest(apis, api).records) == 3


def test_a_list_that_loses_a_record_between_pages_is_read_again(apis):
    records = march("zenodo", 30)
    apis.records = {"zenodo": records}
    apis.fault = lambda request, reply: apis.records.update(zenodo=records[1:])
    assert ids(harvest(apis, "zenodo", query="q").records) == ids(records)


def test_a_spent_quota_stops_at_once_and_the_harvest_resumes(apis):
    apis.records = {"scopus": march("scopus", 60)}

    def quota(request, reply):
        if len(apis.requests) == 3:
            raise RefusalError(429, {}, {"X-ELS-Status": "QUOTA_EXCEEDED - Quota Exceeded"})

    apis.fault = quota
    with pytest.raises(OcaError, match="quota is spent"):
        harvest(apis, "scopus")
    assert len(harvest(apis, "scopus").records) == 60
    assert [request.params["cursor"] for request in apis.requests] == ["*", "25", "50", "50"]


def test_a_lapsed_cursor_begins_the_list_again(apis):
    apis.records = {"crossref": march("crossref", 1001)}

    def lapse(request, reply):
        if len(apis.requests) == 1:
            reply["message"]["next-cursor"] = "one that has lapsed"

    apis.fault = lapse
    for _ in range(2):
        assert len(harvest(apis, "crossref", query=f"ror-id:{ROR}").records) == 1001
        assert len(apis.requests) == 4


def test_a_cursor_that_is_always_refused_ends_with_the_refusal(apis):
    apis.records = {"crossref": march("crossref", 1001)}
    apis.fault = lambda request, reply: reply["message"].update({"next-cursor": "wrong"})
    with pytest.raises(OcaError, match=r"answered 404.*cursor-invalid"):
        harvest(apis, "crossref", query=f"ror-id:{ROR}")


def test_too_fast_is_waited_out(apis):
    apis.records = {"wos": march("wos", 2)}

    def fault(request, reply):
        if len(apis.requests) == 1:
            raise RefusalError(429, {"message": "API rate limit exceeded"})

    apis.fault = fault
    assert len(harvest(apis, "wos").records) == 2


@pytest.mark.parametrize(
    ("api", "key"),
    [
        ("wos", "QueryResult.RecordsFound"),
        ("wos", "Data.Records.records"),
        ("wos", "Data.Records.records.REC"),
        ("wos_starter", "metadata.total"),
        ("wos_starter", "hits"),
        ("scopus", "search-results.opensearch:totalResults"),
        ("scopus", "search-results.entry"),
        ("openalex", "meta.count"),
        ("openalex", "results"),
        ("openalex", "is_super_system"),
        ("crossref", "message.total-results"),
        ("crossref", "message.items"),
        ("zenodo", "hits.total"),
        ("zenodo", "hits.hits"),
    ],
)
def test_a_reply_that_lacks_a_key_is_named_and_is_not_kept(apis, api, key):
    apis.records = {api: march(api, 2)}
    *path, last = key.split(".")
    apis.fault = lambda request, reply: (at(reply, *path) or {}).pop(last, None)
    with pytest.raises(OcaError, match=rf"the reply to GET /\S+ .* {key.removesuffix('.REC')}$"):
        harvest(apis, api)
    apis.fault = lambda request, reply: None
    assert len(harvest(apis, api).records) == 2


def test_openalex_is_asked_for_the_parts_of_a_super_system_and_for_hidden_works(apis):
    campus = "0campus12"
    children = [{"id": openalex_institution(campus), "relationship": "child"}]
    apis.institutions = [institution(ROR, is_super_system=True, associated_institutions=children)]
    at_campus = (Author("Roe", affiliations=(Affiliation("Campus", (f"ror:{campus}",)),)),)
    apis.records = {"openalex": [work("openalex", 1, authors=at_campus)]}
    (record,) = harvest(apis, "openalex").records
    assert f"ror:{ROR}" in record.authors[0].affiliations[0].ids
    lists = [request.params for request in apis.requests if request.path == "works"]
    assert {params["include_pulled"] for params in lists} == {"true"}


def test_every_entry_is_accounted_for(apis):
    elsewhere = (Author("Roe, R", "Roe", "R", affiliations=(Affiliation("Exemple Hospital"),)),)
    by_name = (Author("Doe, D", "Doe", "D", affiliations=(Affiliation("UNIVERSITE D'EXEMPLE"),)),)
    apis.records = {
        "crossref": [
            work("crossref", 1),
            work("crossref", 2, authors=by_name),
            work("crossref", 3, authors=elsewhere),
            work("crossref", 4, authors=by_name, volume={"not": "text"}),
        ],
        "wos": [work("wos", 5, title=None, doi=None)],
    }
    found = harvest(apis, "crossref", "wos")
    assert ids(found.records) == ["10.5555/w1", "10.5555/w2"]
    filtered = {"read before": 1, "of another institution": 1, "no title and no DOI": 1}
    assert (found.read, found.filtered) == (6, filtered)
    assert [(reject.file, reject.position) for reject in found.rejects] == [("crossref", 4)]


def test_openalex_gives_all_the_authors_of_a_large_work(apis):
    authors = tuple(Author(f"Author {number}", affiliations=(HERE,)) for number in range(150))
    apis.records = {name: [work(name, 1, authors=authors)] for name in ("scopus", "openalex")}
    found = harvest(apis, "scopus", "openalex").records
    assert [(len(each.authors), each.authors_cut) for each in found] == [(100, True), (150, False)]


def test_keys_reach_no_url_log_error_or_kept_reply(apis, caplog):
    caplog.set_level(logging.DEBUG)
    keyed = APIS.keys() - {"crossref"}
    names = ("wos_api_key", "wos_starter_api_key", "scopus_api_key", "scopus_insttoken")
    keys = dict.fromkeys((*names, "zenodo_token", "openalex_api_key"), apis.key)
    apis.records = {api: [work(api, 1, title=f"Echo {apis.key}")] for api in keyed}
    harvest(apis, *keyed, keys=keys)
    kept = b"".join(gzip.decompress(path.read_bytes()) for path in Path("replies").rglob("*.gz"))
    assert kept.count(b"Echo ***") >= len(keyed)

    def refuse(request, reply):
        raise RefusalError(400, {"message": f"bad request from {apis.key}"})

    apis.fault = refuse
    with pytest.raises(OcaError, match="bad request from") as error:
        harvest(apis, "scopus", query="other")
    urls = [request.params for request in apis.requests]
    assert apis.key not in f"{kept}{error.value}{caplog.text}{urls}"


def test_a_missing_or_wrong_key_is_named(apis):
    with pytest.raises(OcaError, match="Scopus needs a key in OCA_SCOPUS_API_KEY"):
        harvest(apis, "wos", "scopus", keys={"wos_api_key": apis.key})
    with pytest.raises(OcaError, match=r"OCA_OPENALEX_API_KEY.*openalex.org/settings/api"):
        harvest(apis, "wos", "openalex", keys={"wos_api_key": apis.key})
    assert apis.requests == []
    with pytest.raises(OcaError, match="the key in OCA_WOS_STARTER_API_KEY was refused"):
        harvest(apis, "wos_starter", keys={"wos_starter_api_key": "another-key"})


def test_default_queries_keep_names_as_text(apis):
    name = 'École "A", B:C) OR {x}? \\'
    harvest(apis, *APIS, institution=Institution(name=name, name_patterns=["Univ* Ville"]))
    asked = {request.source: request.params for request in apis.requests}
    names = '"Ecole A , B C) OR x" OR "Univ* Ville"'
    assert asked["wos"]["usrQuery"] == f"OG=({names}) OR AD=({names})"
    assert asked["wos_starter"]["q"] == f"OG=({names})"
    assert asked["scopus"]["query"].startswith('(AFFIL("Ecole A , B C) OR x") OR AFFIL("Univ* V')
    assert asked["openalex"]["filter"].startswith(
        'raw_affiliation_strings.search:("École A B C OR x") OR ("Ville"),from_'
    )
    assert (
        '.name:(("École A B C OR x") OR ("Ecole A B C OR x") OR ("Ville"))' in asked["zenodo"]["q"]
    )
    assert asked["crossref"]["query.affiliation"].split()[-1] == "ville"


@pytest.mark.parametrize("api", ["openalex", "zenodo"])
def test_a_wildcard_that_the_source_lacks_is_applied_afterwards(apis, api):
    other = (Author("Roe", affiliations=(Affiliation("Hôpital de Ville"),)),)
    apis.records = {api: [work(api, 1), work(api, 2, authors=other)]}
    found = harvest(apis, api, institution=Institution(name="Univ* Ville"))
    assert (found.records[0].title, found.filtered) == ("Work 1", {"of another institution": 1})


def test_default_queries_use_the_ids(apis):
    harvest(apis, "scopus", "openalex", "crossref", "zenodo")
    asked = str([request.params for request in apis.requests])
    for part in ("AF-ID(60000001)", "lineage:I", f"ror-id:{ROR},", f"affiliations.id:{ROR}"):
        assert part in asked


def test_the_template_switches_nothing_on_and_its_comments_are_valid():
    template = files("oca_assets.imports.sources").joinpath("template.toml").read_text("utf-8")
    assert Sources(**tomllib.loads(template)["sources"]) == Sources()
    settings = [line[2:] for line in template.splitlines() if line[2:3] == "[" or " = " in line]
    uncommented = "\n".join(settings[2:])
    assert Sources(**tomllib.loads(uncommented)["sources"]).apis.keys() == APIS.keys()
    assert Sources(preference="Zenodo").preference[:2] == ("zenodo", "wos")
    with pytest.raises(ValidationError, match="did you mean scopus"):
        Sources(preference=["scopos"])


@pytest.mark.parametrize(
    ("api", "parameter", "query"),
    [
        ("wos", "usrQuery", "AI=({} OR {})"),
        ("wos_starter", "q", "AI=({} OR {})"),
        ("scopus", "query", "(ORCID({}) OR ORCID({})) AND"),
        ("crossref", "filter", "orcid:{},orcid:{},from"),
        ("openalex", "filter", "authorships.author.orcid:{}|{},"),
        ("zenodo", "q", 'identifiers.identifier:("{}" OR "{}")'),
    ],
)
def test_orcids_are_asked_for_in_batches(apis, api, parameter, query):
    orcids = [*(f"0000-0000-0000-{n:04}" for n in range(41)), ORCID]
    elsewhere = Author("Ñandú, Zoë", "Ñandú", "Zoë", ORCID, affiliations=(Affiliation("Other"),))
    apis.records = {api: [work(api, 1, authors=(elsewhere,))]}
    assert len(harvest(apis, api, orcids=orcids).records) == 1
    asked = [request.params.get(parameter, "") for request in apis.requests]
    assert any(query.format(*orcids[-2:]) in each for each in asked)
    assert all(any(orcid in each for each in asked) for orcid in orcids)
