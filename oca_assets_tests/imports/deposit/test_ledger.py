"""Whatever happens between two deposits, or within one, each item is made once."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from oca_assets.core.errors import OcaError
from oca_assets.core.http import Client
from oca_assets.schema.import_records import Person, Record
from oca_assets_tests.support.dspace_stand_in import HANG_UP, PDF, publication


class Killed(BaseException):
    pass


@pytest.mark.slow
@pytest.mark.parametrize("is_carried_out", [False, True])
def test_a_kill_at_every_request(dspace, send, monkeypatch, is_carried_out):
    dspace.requires_file = False
    people = dspace.add_collection("People", entity_type="Person").handle
    work = publication(people=[Person("1", "Novel", "Noa")])
    really_send, left = Client.send, -1

    def send_or_die(*arguments, **options):
        nonlocal left
        if left := left - 1:
            return really_send(*arguments, **options)
        if is_carried_out:
            really_send(*arguments, **options)
        raise Killed

    monkeypatch.setattr(Client, "send", send_or_die)
    send(work, people_collection=people)
    methods = [request.method for request in dspace.requests]
    assert len(dspace.writes) == 9
    # Whether the server saw a last GET makes no difference.
    stops = [n for n, method in zip(count(1), methods) if is_carried_out or method != "GET"]
    for stop in stops:
        dspace.items.clear()
        dspace.relationships.clear()
        left = stop
        with pytest.raises(Killed):
            send(work, ledger=f"ledger-{stop}", people_collection=people)
        assert not send(work, ledger=f"ledger-{stop}", people_collection=people).failed

        item, person = dspace.items.values()
        assert (item.state, person.state) == ("workflow", "workflow"), stop
        assert item.values("dc.contributor.author") == ["First, A.", "Novel, Noa", "Last, Z."]
        assert ([data for _, data in item.files], len(dspace.relationships)) == ([PDF], 1)


def test_two_at_once(dspace, send):
    with ThreadPoolExecutor() as pool:
        outcomes = pool.map(lambda _: send(publication(1), publication(2)), range(2))
    assert sorted(list(each.counts.items()) for each in outcomes) == [
        [("before", 2)],
        [("review", 2)],
    ]
    assert len(dspace.deposited) == 2


def test_later_records_change_a_work_but_not_its_entry(dspace, send):
    send(publication())
    dspace.items.clear()  # the reviewer deleted it, so only the ledger knows
    first = publication().keys[0]
    better = publication(record={"source": "scopus", "source_id": "2-s2.0-1", "title": "Revised"})
    assert send(replace(better, keys=(*better.keys, first))).counts == {"before": 1}
    assert send(better).counts == {"before": 1}
    # The librarian has decided that they are two works, of which one was never deposited.
    assert send(better, publication()).counts == {"before": 1, "review": 1}
    assert send(better, publication()).counts == {"before": 2}
    assert [item.values("dc.title") for item in dspace.deposited] == [["Revised"]]


def test_a_half_made_draft_is_finished_although_a_run_now_finds_it(dspace, send):
    dspace.spoil = lambda request, reply: HANG_UP if request.method == "PATCH" else reply
    assert send(publication()).failed
    dspace.spoil = lambda request, reply: reply
    (item,) = dspace.deposited
    send(publication(status="duplicate", held=Record("repository", item.uuid)))
    assert (dspace.deposited, item.state) == ([item], "workflow")


def test_a_draft_in_use_is_not_taken_for_the_lost_one(dspace, send):
    typed = dspace.add_item(dspace.articles, {"dc.title": ["Typed"]}, "workspace", is_ours=True)
    dspace.fault = lambda request: request.path == "submission/workspaceitems" and HANG_UP
    assert send(publication()).failed
    dspace.fault = lambda request: None
    send(publication())
    assert (typed.values("dc.title"), len(dspace.deposited)) == (["Typed"], 2)


def test_the_repository_is_asked_again_before_each_item(dspace, send):
    send(publication())
    assert send(publication(), ledger="another").counts == {"held": 1}
    editorial = {"dc.title": ["Editorial"], "dc.contributor.author": ["Other, O."]}
    dspace.add_item(dspace.articles, editorial | {"dc.date.issued": ["2025"]})
    assert send(publication(2, record={"title": "Editorial"})).counts == {"review": 1}
    # What the run has compared, and the librarian perhaps decided, is not judged again.
    assert send(publication(), ledger="third", compared=list(dspace.items)).counts == {"review": 1}


def test_a_damaged_entry_is_not_taken_for_none(dspace, send):
    send(publication())
    (path,) = Path("ledger").rglob("*.json")
    path.write_text("{")
    with pytest.raises(OcaError, match=f"{path.name}: is damaged"):
        send(publication())
