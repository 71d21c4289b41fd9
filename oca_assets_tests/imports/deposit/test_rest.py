import logging
from dataclasses import replace
from pathlib import Path

import pytest

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.imports.demo.dspace_forms import Input
from oca_assets.imports.demo.dspace_http import Reply
from oca_assets.imports.deposit.rest import deposit
from oca_assets.imports.dspace.config import Repository
from oca_assets.schema.import_records import Affiliation, Author, Authorship, Person
from oca_assets_tests.support.dspace_stand_in import (
    HANG_UP,
    ORCID,
    PDF,
    FaultyDSpace,
    leave_out,
    publication,
    without,
)

AUTHORS = "dc.contributor.author"
in_cris = pytest.mark.parametrize("dspace", [{"is_cris": True}], ids=["CRIS"], indirect=True)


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


def test_a_draft_goes_on_once_the_server_requires_no_file(dspace, send):
    assert send(publication(pdf=None)).counts == {"draft": 1}
    dspace.requires_file = False
    assert send(publication(pdf=None)).counts == {"review": 1}
    assert [item.state for item in dspace.deposited] == ["workflow"]


@pytest.mark.parametrize("is_refused", [False, True])
def test_people_are_linked_or_created_once_and_authors_keep_their_order(dspace, send, is_refused):
    dspace.requires_file = False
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


def test_no_person_is_created_who_would_stay_a_draft(dspace, send):
    people = dspace.add_collection("People", entity_type="Person")
    work = publication(people=[Person("1", "Novel", "Noa")])
    summary = send(work, people_collection=people.handle).summary
    assert "Person items not created: 1 (People requires a file" in summary

    dspace.requires_file, people.reviewers = False, None
    work = publication(2, people=[Person("1", "Novel", "Noa")])
    summary = send(work, people_collection=people.handle).summary
    assert "Person items not created: 1 (the collection has no reviewers" in summary
    assert [item.values(AUTHORS) for item in dspace.deposited] == [
        ["First, A.", "Novel, N.", "Last, Z."]
    ] * 2


def test_a_person_who_is_a_draft_is_neither_linked_nor_created_again(dspace, send):
    dspace.requires_file = False
    draft = dspace.add_person("Novel", "Noa")
    draft.state = "workspace"
    work = publication(people=[Person("1", "Novel", "Noa")])
    summary = send(work, people_collection=draft.collection.handle).summary
    assert "Person items not linked: 1 (they are drafts)" in summary
    assert (len(dspace.items), dspace.relationships) == (2, [])


@pytest.mark.parametrize("dspace", [{}, {"is_cris": True}], ids=["DSpace", "CRIS"], indirect=True)
def test_an_orcid_goes_into_the_person_or_is_reported_and_never_into_the_work(dspace, send):
    dspace.requires_file, field = False, "person.identifier.orcid"
    dspace.articles.forms = {**dspace.articles.forms, "more": [Input(field)]}
    people = dspace.add_collection("People", entity_type="Person")
    work = publication(people=[Person("1", "Novel", "Noa", ORCID)])
    summary = send(work, people_collection=people.handle).summary

    item, person = dspace.deposited
    assert (item.state, person.state, item.values(field)) == ("workflow", "workflow", [])
    assert person.values(field) == ([ORCID] if dspace.is_cris else [])
    assert "Person items created: 1" in summary
    assert ("the forms of People have no field for: orcid" in summary) != dspace.is_cris


@in_cris
def test_cris_gets_authorities_and_parallel_affiliations(dspace, send):
    leave_out(dspace.articles, "dc.relation.journal")
    leave_out(dspace.articles, "oaire.citation.endPage")
    leave_out(dspace.articles, "oaire.citation.startPage")
    affiliation, start = "oairecerif.author.affiliation", "oaire.citation.startPage"
    unused = ("dc.relation.journal", "oaire.citation.endPage")
    dspace.articles.forms["more"] = [
        Input(start, types=("Article",)),
        Input(unused[0], types=("Book",)),
        Input(unused[1], visibility="hidden"),
    ]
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
    assert item.state == "workflow"
    with pytest.raises(OcaError, match="DSpace-CRIS would take a publication"):
        send(publication(2), fields={"orcids": "person.identifier.orcid"})


def test_expiring_tokens_429s_small_pages_and_no_csrf_path_are_weathered(dspace, send):
    def fault(request):
        # Not before a search, which the server would answer as for a visitor.
        if len(dspace.requests) % 5 == 0 and request.path.startswith(("config", "submission")):
            dspace.tokens.clear()
        if request.path == "security/csrf":
            return Reply({}, 404)
        is_first = [(r.method, r.path) for r in dspace.requests].count(
            (request.method, request.path)
        ) == 1
        return is_first and Reply({}, 429, {"Retry-After": "0"})

    dspace.fault, dspace.largest_page = fault, 1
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


@pytest.mark.parametrize(
    ("key", "request_named"),
    [
        ("submissionsections", "GET /config/submissiondefinitions/process1/sections"),
        ("sectionType", "GET /config/submissiondefinitions/process1/sections"),
        ("rows", "GET /config/submissionforms/publicationStep"),
        ("fields", "GET /config/submissionforms/publicationStep"),
        ("required", "GET /config/submissionuploads/upload"),
        ("collections", "GET /core/collections"),
        ("page", "GET /core/collections"),
    ],
)
def test_a_reply_that_lacks_a_key_stops_the_deposit_and_is_named(dspace, send, key, request_named):
    dspace.spoil = lambda request, reply: replace(reply, body=without(reply.body, key))
    with pytest.raises(OcaError, match=f"the reply to {request_named}.* lacks .*{key}"):
        send(publication())
    assert not dspace.writes


@pytest.mark.parametrize(
    ("field", "name"),
    [
        ("dc.title", "title"),
        (AUTHORS, "authors"),
        ("dc.date.issued", "date"),
        ("dc.identifier.uri", "doi"),
        (None, "file"),
    ],
)
def test_what_the_server_accepts_but_does_not_keep_is_noticed_and_completed(
    dspace, send, field, name
):
    def lose(request, reply):
        for item in dspace.deposited:
            item.metadata.pop(field, None) if field else item.files.clear()
        return reply

    dspace.spoil = lose
    outcome = send(publication())
    (item,) = dspace.deposited
    assert (outcome.counts, item.state) == ({"failed": 1}, "workspace")
    assert f"its draft was read back without its {name}" in outcome.summary

    dspace.spoil = lambda request, reply: reply
    assert send(publication()).counts == {"review": 1}
    assert (dspace.deposited, item.state, len(item.files)) == ([item], "workflow", 1)
    assert item.values("dc.title") == ["Sediment transport in alpine river number 1"]
    assert item.values(AUTHORS) == ["First, A.", "Last, Z."]
    assert item.values("dc.date.issued") == ["2025"]
    assert item.values("dc.identifier.uri") == ["https://doi.org/10.1234/work.1"]


def test_a_server_that_keeps_nothing_gets_only_three_drafts(dspace, send):
    dspace.patch = lambda item, operations: None
    works = [publication(number) for number in range(5)]
    assert send(*works).counts == {"failed": 3, "waiting": 2}
    del dspace.patch
    assert send(*works).counts == {"review": 5}
    assert len(dspace.deposited) == 5


def test_a_submission_that_is_answered_but_not_made_is_no_success(dspace, send):
    dspace.fault = lambda request: request.path == "workflow/workflowitems" and Reply(None, 201)
    assert "it was submitted, but is still a draft" in send(publication()).summary
    dspace.fault = lambda request: None
    assert send(publication()).counts == {"review": 1}


def test_a_work_whose_doi_has_no_field_waits_until_it_has_one_or_is_left_out(dspace, send):
    leave_out(dspace.articles, "dc.identifier")
    works = [publication(), publication(2, record={"doi": None})]
    outcome = send(*works)
    assert outcome.counts == {"failed": 1, "review": 1}
    assert "1 not deposited: the forms of Articles have no field for: doi" in outcome.summary
    assert len(dspace.deposited) == 1
    assert send(*works, fields={"doi": ""}).counts == {"review": 1, "before": 1}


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
    leave_out(untitled := dspace.add_collection("Untitled"), "dc.title")
    untitled.forms = {f"own-{name}": form for name, form in untitled.forms.items()}
    with pytest.raises(OcaError, match=r"the forms of Untitled have no field dc\.title"):
        send(publication(), publication(2, collection=untitled.handle))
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


@in_cris
def test_the_coar_type_opens_the_inputs_that_are_bound_to_it(dspace, send):
    chapter = {"journal": "A Book of Rivers", "funders": ("Fund A", "Fund B")}
    send(
        publication(1, record=chapter, repository_type="Book chapter", coar_type="c_3248"),
        publication(2, record=chapter, coar_type="c_6501"),
        publication(3, record=chapter, repository_type="Dataset", coar_type="c_ddb1"),
    )
    part, article, data = dspace.deposited
    assert part.metadata["dc.type"][0]["authority"] == "publication-coar-types:c_3248"
    assert (
        part.values("dc.relation.publication")
        == article.values("dc.relation.journal")
        == ["A Book of Rivers"]
    )
    assert part.values("dc.description.sponsorship") == ["Fund A", "Fund B"]
    assert "authority" not in data.metadata["dc.type"][0]  # it is not of that form's vocabulary


def test_an_input_for_one_value_gets_all_the_units_and_funders(dspace, send):
    people = [Person("1", "Local", "Lea", units=("Geology", "Library"))]
    send(publication(people=people, record={"funders": ("Fund A", "Fund B")}))
    (item,) = dspace.deposited
    assert item.values("dc.description") == ["Geology; Library"]
    assert item.values("dc.description.sponsorship") == ["Fund A; Fund B"]


def test_a_draft_is_not_completed_once_its_work_is_rejected(dspace, send):
    send(publication(pdf=None))
    send(publication(status="rejected"))
    assert [(item.state, item.files) for item in dspace.deposited] == [("workspace", [])]


def test_a_work_whose_key_has_changed_is_known_by_its_title(dspace, send):
    send(publication())
    dspace.items.pop(dspace.deposited[0].uuid)  # a reviewer has refused it
    assert send(publication(record={"source": "ris"})).summary == "1 deposited before"
