import logging
from dataclasses import replace
from pathlib import Path

import pytest

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.imports.deposit.rest import deposit
from oca_assets.sample.imports.dspace_content import FORMS
from oca_assets.sample.imports.dspace_http import Reply
from oca_assets.schema.import_records import Affiliation, Author, Authorship, Person
from oca_assets.sources.dspace.config import Repository
from oca_assets_tests.support.dspace_stand_in import (
    HANG_UP,
    ORCID,
    PDF,
    FaultyDSpace,
    publication,
    with_bare_elements,
)

AUTHORS = "dc.contributor.author"


def test_an_item_gets_what_its_forms_take_and_goes_to_review_once(dspace, send):
    title = 'A "quoted\\" title) OR *:* <b> & ../\x00é'
    details = {"journal": "Water", "volume": "7", "issue": "2", "pages": "1-9", "title": title}
    works = [publication(record=details), publication(2, status="no local author")]
    outcome = send(*works)

    (item,) = dspace.deposited
    assert {field: item.values(field) for field in item.metadata} == {
        "dspace.entity.type": ["Publication"],
        "dc.title": ['A "quoted\\" title) OR *:* <b> & ../ é'],
        AUTHORS: ["First, A.", "Last, Z."],
        "dc.date.issued": ["2025"],
        "dc.type": ["Article"],
        "dc.identifier.uri": ["https://doi.org/10.1234/work.1"],
        "dc.identifier.other": ["wos:000000000000001"],
        "dc.identifier.citation": ["Water, 7(2), 1-9 (2025)"],
    }
    assert (item.state, item.files) == ("workflow", [("a-quoted-title-or-b-e.pdf", PDF)])
    assert outcome.summary.splitlines() == [
        "1 sent to review",
        "the forms of Articles have no field for: journal, licence",
    ]
    dspace.requests.clear()
    assert send(*works).summary == "1 deposited before"
    assert not dspace.writes


@pytest.mark.parametrize(
    ("reviewers", "is_administrator", "options", "state"),
    [
        (None, True, {}, "workspace"),
        (0, True, {}, "workspace"),
        (1, False, {}, "workspace"),
        (1, False, {"reviewed_collections": "123456789/1"}, "workflow"),
        (None, True, {"reviewed_collections": "123456789/1"}, "workspace"),
        (1, True, {"submit": "draft"}, "workspace"),
        (None, False, {"submit": "publish"}, "archived"),
    ],
)
def test_nothing_is_public_unasked(dspace, send, reviewers, is_administrator, options, state):
    dspace.articles.reviewers, dspace.is_administrator = reviewers, is_administrator
    send(publication(), **options)
    assert [item.state for item in dspace.deposited] == [state]


def test_a_wrong_promise_of_review_stops_the_deposit(dspace, send):
    dspace.articles.reviewers, dspace.is_administrator = None, False
    with pytest.raises(OcaError, match=r"Articles has no review step, so the item .* is public"):
        send(publication(), publication(2), reviewed_collections="123456789/1")
    assert len(dspace.deposited) == 1


def test_a_draft_goes_on_when_its_file_and_reviewers_arrive_and_keeps_edits(dspace, send):
    dspace.articles.reviewers = None
    assert (
        "a file is required; the collection has no reviewers" in send(publication(pdf=None)).summary
    )
    (item,) = dspace.deposited
    item.metadata["dc.title"] = [{"value": "Corrected"}]
    assert send(publication(pdf=None)).summary == "1 deposited before"
    send(publication())
    assert (item.state, len(item.files)) == ("workspace", 1)
    dspace.articles.reviewers = 1
    send(publication())
    assert (item.state, len(item.files), item.values("dc.title")) == ("workflow", 1, ["Corrected"])
    assert dspace.deposited == [item]


@pytest.mark.parametrize("is_refused", [False, True])
def test_people_are_linked_or_created_once_and_authors_keep_their_order(dspace, send, is_refused):
    known, by_orcid = dspace.add_person("Known", "Kim"), dspace.add_person("Wed", "Ola", ORCID)
    for _ in range(2):
        dspace.add_person("Twin", "Tao")
    staff = (
        Person("1", "Known", "Kim", uuid=known.uuid),
        Person("2", "Twin", "Tao"),
        Person("3", "Maiden", "Ola", ORCID),
        Person("4", "Novel", "Noa"),
        Person("5", "Gone", "Gil", uuid="no-such-item"),
    )
    if is_refused:
        dspace.fault = lambda r: by_orcid.uuid.encode() in r.body and Reply({}, 422)
    works = [publication(number, people=staff) for number in (1, 2)]
    for work in works:
        assert not send(work, people_collection=known.collection.handle).failed

    person, *items = sorted(dspace.deposited, key=lambda item: item.values("dc.title"))
    assert (person.values("person.familyName"), person.state) == (["Novel"], "workflow")
    linked = ["Known, Kim", "Twin, T.", "Wed, Ola", "Novel, Noa", "Gone, G."]
    plain = ["Known, K.", "Twin, T.", "Maiden, O.", "Novel, N.", "Gone, G."]
    expected = ["First, A.", *(plain if is_refused else linked), "Last, Z."]
    assert [item.values(AUTHORS) for item in items] == [expected] * 2
    links = [r["right"] for r in dspace.relationships if r["left"] == items[0].uuid]
    assert links == ([] if is_refused else [known.uuid, by_orcid.uuid, person.uuid])


def test_cris_gets_authorities_and_parallel_affiliations(dspace, send):
    dspace.is_cris = True
    affiliation, start = "oairecerif.author.affiliation", "oaire.citation.startPage"
    unused = ("dc.relation.journal", "oaire.citation.endPage")
    dspace.articles.forms = FORMS | {"more": ("dc.identifier.doi", affiliation, start, *unused)}

    def form(*fields):
        rows = [{"selectableMetadata": [{"metadata": name}], **more} for name, more in fields]
        return {"rows": [{"fields": rows}]}

    more = form(
        (AUTHORS, {"repeatable": True, "rows": form((affiliation, {"repeatable": False}))}),
        ("dc.identifier.doi", {}),
        (start, {"typeBind": ["Article"]}),
        (unused[0], {"typeBind": ["Book"]}),
        (unused[1], {"visibility": {"submission": "hidden"}}),
    )
    dspace.fault = lambda request: request.path == "config/submissionforms/more" and Reply(more)
    known = dspace.add_person("Known", "Kim")
    authors = (
        Authorship(Author("Plain, P.")),
        Authorship(Author("Known, K."), True, Person("1", "Known", "Kim", uuid=known.uuid)),
        Authorship(Author("Far, F.", orcid=ORCID, affiliations=(Affiliation("Elsewhere"),))),
    )
    send(publication(authorships=authors, record={"pages": "12-19", "journal": "Water"}))

    (item,) = dspace.deposited
    assert item.metadata[AUTHORS] == [
        {"value": "Plain, P."},
        {"value": "Known, K.", "authority": known.uuid, "confidence": 600},
        {"value": "Far, F.", "authority": f"will be referenced::ORCID::{ORCID}", "confidence": 600},
    ]
    gap = "#PLACEHOLDER_PARENT_METADATA_VALUE#"
    assert [item.values(name) for name in (start, *unused)] == [["12"], [], []]
    assert item.values(affiliation) == [gap, gap, "Elsewhere"]
    assert (item.values("dc.identifier.doi"), dspace.relationships) == (["10.1234/work.1"], [])


def test_expiring_tokens_429s_bare_elements_and_no_csrf_path_are_weathered(dspace, send):
    def fault(request):
        if len(dspace.requests) % 7 == 0:
            dspace.tokens.clear()
        if request.path == "security/csrf":
            return Reply({}, 404)
        is_first = [(r.method, r.path) for r in dspace.requests].count(
            (request.method, request.path)
        ) == 1
        return is_first and Reply({}, 429, {"Retry-After": "0"})

    dspace.fault, dspace.largest_page = fault, 1
    dspace.spoil = lambda request, reply: replace(reply, body=with_bare_elements(reply.body))
    assert send(publication()).counts == {"review": 1}
    assert [(item.state, len(item.files)) for item in dspace.deposited] == [("workflow", 1)]
    assert len([r for r in dspace.requests if r.path == "authn/login"]) > 3


def test_empty_replies_to_writes_make_nothing_twice(dspace, send):
    known = dspace.add_person("Known", "Kim")
    work = publication(people=[Person("1", "Known", "Kim", uuid=known.uuid)])
    dspace.spoil = lambda r, reply: reply if r.method == "GET" else replace(reply, body=None)
    assert send(work).failed
    dspace.spoil = lambda r, reply: (
        reply if r.method in ("GET", "PATCH") else replace(reply, body=None)
    )
    # The link, its move and the file each cost one more deposit.
    assert [send(work).counts for _ in range(4)] == [{"failed": 1}] * 3 + [{"review": 1}]
    (item,) = dspace.deposited
    assert (item.values(AUTHORS), len(item.files)) == (["First, A.", "Known, Kim", "Last, Z."], 1)


def test_one_refused_item_does_not_stop_the_others_and_is_tried_again(dspace, send):
    works = [publication(1), publication(2), publication(3, pdf="lost.pdf")]
    dspace.fault = lambda r: b"number 1" in r.body and Reply({"message": "Bad value"}, 422)
    outcome = send(*works)
    assert outcome.counts == {"failed": 2, "review": 1}
    assert "Bad value" in outcome.summary
    assert "lost.pdf: is missing" in outcome.summary
    dspace.fault = lambda request: None
    send(*works[:2])
    assert [item.state for item in dspace.deposited] == ["workflow"] * 2


def test_a_dead_server_and_a_limit_leave_the_rest_for_later(dspace, send):
    works = [publication(number) for number in range(5)]
    dspace.spoil = lambda r, reply: HANG_UP if r.path == "submission/workspaceitems" else reply
    assert send(*works).counts == {"failed": 3, "waiting": 2}
    dspace.spoil = lambda request, reply: reply
    assert send(*works, limit=4).counts == {"review": 4, "waiting": 1}
    assert [item.state for item in dspace.deposited] == ["workflow"] * 4


def test_mistakes_show_before_anything_is_written(dspace, send):
    with pytest.raises(OcaError, match="has no collection 1/99"):
        send(publication(), publication(2, collection="1/99"))
    with pytest.raises(OcaError, match="Articles does not hold Person items"):
        send(publication(), people_collection=dspace.articles.uuid.upper())
    for settings, message in [
        (Settings(), "needs a login"),
        (Settings(dspace_user=dspace.user), "set both"),
        (Settings(dspace_user=dspace.user, dspace_password="wrong"), "refused the login"),
    ]:
        with pytest.raises(OcaError, match=message):
            deposit([publication()], Repository(url=dspace.url), settings, Path(), Path("ledger"))
    assert not dspace.writes


def test_credentials_go_nowhere_else(dspace, send, caplog):
    caplog.set_level(logging.DEBUG)

    def echo(request):
        said = {"message": f"{dspace.password} {request.headers['Authorization']}"}
        return request.method == "PATCH" and Reply(said, 429)

    dspace.fault = echo
    shown = send(publication()).summary + caplog.text
    shown += "".join(path.read_text() for path in Path("ledger").rglob("*.json"))
    assert "429" in shown
    assert not any(secret.split()[-1] in shown for secret in (dspace.password, *dspace.tokens))

    with FaultyDSpace() as other:
        moved = Reply(None, 307, {"Location": f"{other.url}/authn/login"})
        dspace.fault = lambda request: request.path == "authn/login" and moved
        with pytest.raises(OcaError, match="redirects to another address"):
            send(publication())
        assert not other.requests
