"""A fetch that is interrupted, misled or pointed at the wrong folder."""

import gzip
import os
import re
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from oca_assets.core.files import Location
from oca_assets.sources.fetch import folder
from oca_assets.sources.openalex.layout import find_snapshot
from oca_assets_tests.sources.fetch.world import (
    ISSN,
    contents,
    edit_record,
    fetch,
    lists_of_works,
    located,
    saved,
    saved_numbers,
    stopped,
    world,
)
from oca_assets_tests.support.commands import file_versions, oca
from oca_assets_tests.support.inputs import record, source, work, write
from oca_assets_tests.support.web import Reply

KEY = "k3y-of-the-test"


def asked(service):
    """The topics are left out, because each start lists them."""
    return Counter(request.target for request in service.requests if request.path != "/topics")


def test_a_spent_budget_stops_the_fetch_and_the_same_command_resumes(serve):
    openalex, articlemeta = serve(world(), [record("A", "10.1/w2")])
    fetch(out="at-once")
    needed = asked(openalex), asked(articlemeta)
    openalex.requests.clear()
    articlemeta.requests.clear()

    # The first day ends after the plan, and the second among the baselines.
    for budget in (13, 9):
        openalex.budget = budget
        assert "today's budget is spent. The same command resumes" in fetch(status=1).err
        assert "is an unfinished fetch" in oca("run", "--openalex", "out", status=1).err
    assert not Path("oca-data").exists()
    openalex.budget = None
    assert "Resuming" in fetch().err
    assert contents("out") == contents("at-once")
    # Asked again are the two requests that were refused, and the count of the unfinished cohort.
    assert (asked(openalex) - needed[0]).total() <= 4
    assert asked(articlemeta) == needed[1]


def test_passing_faults_change_nothing(serve):
    services = serve(world(), [record("A", "10.1/w2")])
    fetch(out="calm")
    faults = [
        Reply(b"<html>Bad Gateway</html>", 502),
        Reply({"error": "Rate limit exceeded"}, 429, {"Retry-After": 0}),
        Reply({"meta": {}}, is_cut=True),
        None,
    ]
    for service in services:
        service.fault = lambda request, seen=service.requests: faults[len(seen) % 4]
    fetch()
    assert contents("out") == contents("calm")


@pytest.mark.parametrize("key", ["results", "group_by"])
def test_a_short_list_is_read_again_and_is_never_a_success(serve, key):
    openalex, _ = serve(world())
    spoilt = []

    def lose_one(request):
        is_counts = request.params.get("group_by") == "cited_by_count"
        if len(spoilt) < most and (lists_of_works(request) if key == "results" else is_counts):
            spoilt.append(openalex.answer(request))
            del spoilt[-1].body[key][:1]
            return spoilt[-1]
        return None

    openalex.fault, most = lose_one, 1000
    assert "records where it counts" in fetch(status=1).err
    assert not Path("out/works.jsonl.gz").exists()
    most = len(spoilt) + 1
    fetch()
    assert saved_numbers() == [*range(1, 131), 601]
    counted = pq.read_table("out/baselines.parquet")["publications_count"]
    assert sum(counted.to_pylist()) == 282 + 61 + 30


def is_count_of(part):
    return lambda params: params.get("per_page") == "1" and part in params["filter"]


def is_page_of(key, is_first):
    return lambda params: (
        "cursor" in params
        and (params["cursor"] == "*") == is_first
        and params.get("group_by", "results") == key
    )


@pytest.mark.parametrize(
    "is_slow",
    [
        is_page_of("results", is_first=True),
        is_page_of("results", is_first=False),
        is_page_of("cited_by_count", is_first=True),
        is_page_of("cited_by_count", is_first=False),
        is_count_of("primary_topic"),
    ],
    ids=["first page", "later page", "first groups", "later groups", "count of a cohort"],
)
def test_the_part_that_a_search_finds_before_it_times_out_is_never_saved(serve, is_slow):
    works = [work(n, cited=n) for n in range(1, 401)]
    openalex, _ = serve(works, times_out=is_slow)
    refused = fetch(status=1).err
    assert re.search(r"reply to GET /works\?filter=\S+ gave \d+ records where it counts", refused)
    assert not Path("out/works.jsonl.gz").exists()

    once = iter([True])
    openalex.api.times_out = lambda params: is_slow(params) and next(once, False)
    fetch()
    assert not any(once)
    assert saved_numbers() == [*range(1, 401)]
    assert pq.read_table("out/baselines.parquet")["citations"].to_pylist() == [*range(1, 401)]


def test_a_list_of_one_page_that_times_out_is_told_by_its_count(serve):
    serve([work(n) for n in range(1, 9)], times_out=is_page_of("results", is_first=True))
    assert "gave 6 records where it counts 8" in fetch(status=1).err


def test_only_the_page_that_timed_out_is_asked_for_again(serve):
    slow = iter([False, True])
    is_later = is_page_of("results", is_first=False)
    works = [work(n) for n in range(1, 401)]
    openalex, _ = serve(works, times_out=lambda params: is_later(params) and next(slow, False))
    fetch()
    assert sum(map(lists_of_works, openalex.requests)) == 5


@pytest.mark.parametrize(
    ("service", "target", "spoil", "fault"),
    [
        (0, "/sources", lambda body: body["meta"].pop("count"), "lacks meta.count"),
        (
            0,
            "/sources.*cursor",
            lambda body: body["results"][0].pop("type"),
            "lacks results.0.type",
        ),
        (
            0,
            "/topics.*cursor",
            lambda body: body["results"][0].pop("field"),
            "lacks results.0.field",
        ),
        (0, "cursor", lambda body: body["meta"].pop("next_cursor"), "lacks meta.next_cursor"),
        (0, "/works.*sort.*cursor", lambda body: body.pop("results"), "lacks results"),
        (0, "sort.*cursor", lambda b: b["results"][0].pop("cited_by_count"), "lacks results.0.ci"),
        (0, "=cited_by_count", lambda body: body.pop("group_by"), "lacks group_by"),
        (0, "/works/W1", lambda body: body.pop("locations"), "lacks locations"),
        (1, "limit=100", lambda body: body.pop("objects"), "lacks objects"),
        (1, "limit=100", lambda body: body["objects"][0].clear(), "lacks objects.0.article"),
    ],
)
def test_a_reply_that_lacks_a_key_is_named_and_is_not_kept(serve, service, target, spoil, fault):
    services = serve([work(1, **located(*[source(1)] * 100))], [record("A", "10.1/w1")])

    def spoilt(request):
        reply = services[service].answer(request)
        if re.search(target, request.target):
            spoil(reply.body)
        return reply

    services[service].fault = spoilt
    assert re.search(rf"the reply to GET /\S+ {fault}", fetch(status=1).err)
    services[service].fault = lambda request: None
    fetch()
    assert (saved_numbers(), len(saved("articles"))) == ([1], 1)


def test_a_server_without_filters_on_locations_is_asked_by_primary_source(serve):
    openalex, _ = serve(world())
    refusal = Reply({"error": "Invalid query parameters error."}, 400)
    openalex.fault = lambda r: refusal if "locations." in r.params.get("filter", "") else None
    assert "miss those whose primary source is not their journal" in fetch().out
    assert saved_numbers() == [*range(1, 131)]
    counted = pq.read_table("out/baselines.parquet")["publications_count"]
    assert sum(counted.to_pylist()) == 281 + 61 + 30


def test_articlemeta_may_give_shorter_pages_than_it_is_asked_for(serve):
    _, articlemeta = serve([work(1)], [record(f"P{n}") for n in range(130)], is_unstable=True)
    articlemeta.fault = lambda r: r.params.update(limit=min(int(r.params.get("limit", 1)), 50))
    fetch()
    assert len(saved("articles")) == 130


def test_a_cursor_that_leads_nowhere_ends(serve):
    openalex, _ = serve(world())
    openalex.fault = lambda request: request.params.update(cursor="*")
    assert "gave 100 records where it counts 131" in fetch(status=1).err


def test_a_work_that_is_added_meanwhile_is_fetched_too(serve):
    openalex, _ = serve(works := world())

    def grow(request):
        if request.params.get("cursor", "*") != "*" and lists_of_works(request):
            works[len(world()) :] = [work(1000, cited=99)]  # whose place is on the first page

    openalex.fault = grow
    fetch()
    assert saved_numbers() == [*range(1, 131), 601, 1000]


def test_works_that_are_removed_meanwhile_do_no_harm(serve):
    openalex, _ = serve(works := [work(n, cited=500 - n) for n in range(1, 151)])

    def shrink(request):
        if request.params.get("cursor", "*") != "*" and lists_of_works(request):
            del works[120:]

    openalex.fault = shrink
    fetch()
    assert saved_numbers() == [*range(1, 121)]


def test_records_that_articlemeta_counts_but_does_not_give_stop_the_fetch(serve):
    _, articlemeta = serve([work(1)], [record("A"), record("B")])

    def hide_one(request):
        reply = articlemeta.answer(request)
        reply.body["objects"] = [each for each in reply.body["objects"] if each["code"] != "B"]
        return reply

    articlemeta.fault = hide_one
    assert "lists 1 of the 2 records that it counts" in fetch(status=1).err
    articlemeta.fault = lambda r: Reply(None) if "code" in r.params else None
    assert "GET /article/?code=B&collection=scl is empty" in fetch(status=1).err
    articlemeta.fault = lambda request: None
    fetch()
    assert len(saved("articles")) == 2


def test_without_a_key_nothing_is_asked_and_the_error_says_where_to_get_one(serve, monkeypatch):
    openalex, articlemeta = serve(world(), [record("A", "10.1/w2")])
    monkeypatch.delenv("OCA_OPENALEX_API_KEY")
    refused = fetch(status=1).err
    assert "OCA_OPENALEX_API_KEY" in refused
    assert "https://openalex.org/settings/api" in refused
    assert (openalex.requests, articlemeta.requests, Path("out").exists()) == ([], [], False)

    monkeypatch.setenv("OCA_OPENALEX_API_KEY", "mistyped-key")
    assert "was refused" in fetch(status=1).err
    assert (articlemeta.requests, Path("out").exists()) == ([], False)


def test_the_key_is_sent_to_openalex_and_is_nowhere_else(serve, monkeypatch):
    openalex, articlemeta = serve([work(1)], [record("A", "10.1/w1")], key=KEY)
    monkeypatch.setenv("OCA_OPENALEX_API_KEY", f"{KEY}\n")
    echo = Reply({"message": f"No such filter for {KEY}"}, 400)
    openalex.fault = lambda request: echo if "=cited_by_count" in request.target else None
    shown = fetch(status=1).err
    assert "No such filter" in shown
    for path in file_versions("."):
        data = path.read_bytes()
        assert KEY.encode() not in (gzip.decompress(data) if path.suffix == ".gz" else data)
    assert {request.headers["Authorization"] for request in openalex.requests} == {f"Bearer {KEY}"}
    assert not any(KEY in request.target for request in openalex.requests)
    assert not any(KEY in f"{request.target}{request.headers}" for request in articlemeta.requests)

    openalex.fault = lambda request: None
    for wrong, cause in ((f"{KEY}x", "was refused"), (f"“{KEY}”", "that no key has")):
        monkeypatch.setenv("OCA_OPENALEX_API_KEY", wrong)
        shown += fetch(status=1).err
        assert cause in shown
    assert KEY not in shown


def test_a_folder_with_other_files_is_refused(serve):
    serve([work(1)])
    write("out/works.jsonl.gz", "mine")
    before = file_versions("out")
    assert "already holds works.jsonl.gz" in fetch(status=1).err
    assert "is a file, not a folder" in fetch(out="out/works.jsonl.gz", status=1).err
    assert file_versions("out") == before


def test_a_file_that_appears_meanwhile_is_left_alone(serve):
    openalex, _ = serve([work(1)])
    stopped(openalex)
    write("out/baselines.parquet", "mine")
    write("out/notes.txt", "mine")
    assert "baselines.parquet: is not a file as oca fetch wrote it" in fetch(status=1).err
    Path("out/baselines.parquet").rename("out/mine.parquet")
    fetch()
    assert Path("out/notes.txt").read_text() == Path("out/mine.parquet").read_text() == "mine"


def test_another_query_is_refused_and_the_same_one_asks_nothing(serve, monkeypatch):
    openalex, _ = serve(world())
    fetch("--issn", ISSN, "0000-0003")
    before = file_versions("out")
    openalex.requests.clear()
    assert "oca run --openalex out" in fetch("--issn", "00000003,0000-0001").out
    for other in ((ISSN,), (ISSN, "0000-0003", "--end-year", 2022)):
        assert (
            "holds another fetch (--issn 0000-0001 0000-0003"
            in fetch("--issn", *other, status=1).err
        )
    monkeypatch.setenv("OCA_EXCLUDE_RETRACTED", "0")
    assert "OCA_EXCLUDE_RETRACTED=1" in fetch("--issn", ISSN, "0000-0003", status=1).err
    assert (file_versions("out"), openalex.requests) == (before, [])


def test_a_deleted_file_is_fetched_again(serve):
    serve([work(1)])
    fetch()
    Path("out/works.jsonl.gz").unlink()
    assert "works.jsonl.gz" in oca("run", "--openalex", "out", status=1).err
    fetch()
    assert saved_numbers() == [1]


@pytest.mark.parametrize("moves", [1, 3, 5, 6])
def test_a_fetch_that_stops_as_it_moves_its_files_resumes(serve, monkeypatch, moves):
    serve([work(1)], [record("A", "10.1/w1")])
    move, done = os.replace, []

    def dying(source, target):
        if "replies" not in str(target):
            if len(done) == moves:
                raise OSError("stopped")
            done.append(target)
        move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", dying)
        fetch(status=1)
    assert "is an unfinished fetch" in oca("run", "--openalex", "out", status=1).err
    for reply in Path("out").glob(".*/replies/*"):
        reply.write_bytes(reply.read_bytes()[:-9])
    fetch()
    assert (saved_numbers(), len(saved("articles"))) == ([1], 1)


def test_two_fetches_do_not_share_a_folder(serve):
    openalex, _ = serve([work(1)])
    stopped(openalex)
    with folder.fetching_into(Path("out"), folder.read_record(Path("out"))):
        assert "another `oca fetch` is writing here" in fetch(status=1).err


def test_a_fetch_that_was_left_for_months_begins_anew(serve):
    openalex, _ = serve(works := [work(1, cited=1)])
    stopped(openalex)
    edit_record(began=date.today() - timedelta(days=100))
    works[0]["cited_by_count"] = 9
    fetch()
    assert saved("works")[0]["cited_by_count"] == 9
    assert folder.read_record(Path("out")).began == date.today()


def test_the_same_command_is_the_same_query_after_new_year(serve):
    serve([work(1)])
    last_year = date.today().year - 1
    oca("fetch", "--issn", ISSN, "--end-year", last_year, "--out", "out")
    edit_record(began=date(last_year, 12, 31), is_finished=False)
    assert f"2018 to {last_year}" in oca("fetch", "--issn", ISSN, "--out", "out").out


def test_a_folder_of_the_first_format_opens_with_a_warning_and_is_not_resumed(serve):
    openalex, _ = serve(works := [work(1)])
    stopped(openalex)
    edit_record(format=1, hierarchy=None)
    works.append(work(2, is_retracted=True))
    assert "An earlier version began this fetch" in fetch().err
    assert saved_numbers() == [1, 2]

    assert find_snapshot(Location.parse("out")).warnings == []
    edit_record(format=1, hierarchy=None)
    (warning,) = find_snapshot(Location.parse("out")).warnings
    assert "could miss retracted and withdrawn works" in warning
    assert warning in fetch().out
