"""The empty drafts that commit aef1c88 left are completed.

`released_ledger/` is as that commit's `deposit` wrote it, for `WORKS` and against the stand-in.
Its only writes were a POST and an empty PATCH for each work.
"""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from oca_assets.imports.deposit.ledger import Ledger
from oca_assets.schema.import_records import Record
from oca_assets_tests.imports.deposit.test_package import package, sheet
from oca_assets_tests.support.dspace_stand_in import PDF, publication

WORKS = (publication(1), publication(2, pdf=None))
AUTHORS, LINKS = "dc.contributor.author", "dc.identifier.uri"


@pytest.fixture
def drafts(dspace):
    dspace.add_person("Known", "Kim")  # the first item then too, so that the drafts' ids agree
    folder = Ledger(Path("ledger"), dspace.url).folder
    shutil.copytree(Path(__file__).with_name("released_ledger"), folder)
    return [dspace.add_item(dspace.articles, {}, "workspace", is_ours=True) for _ in WORKS]


def typed(item, metadata):
    item.metadata |= {field: [{"value": v} for v in values] for field, values in metadata.items()}


@pytest.mark.parametrize("dspace", [{}, {"is_cris": True}], ids=["DSpace", "CRIS"], indirect=True)
def test_the_next_deposit_fills_those_same_drafts_before_any_new_work(dspace, send, drafts):
    assert "new-items.zip" in package(*WORKS, url=dspace.url)
    assert all(row["deposit"].startswith("unfinished; deposit again") for row in sheet())

    assert send(publication(3), *WORKS, limit=2).counts == {"review": 1, "draft": 1, "waiting": 1}
    assert dspace.deposited == drafts
    for number, item in enumerate(drafts, 1):
        assert item.values("dc.title") == [f"Sediment transport in alpine river number {number}"]
        assert item.values(AUTHORS) == ["First, A.", "Last, Z."]
        assert (item.values("dc.date.issued"), item.is_licensed) == (["2025"], True)
        (doi,) = item.values(LINKS) + item.values("dc.identifier.doi")
        assert doi.endswith(f"10.1234/work.{number}")
    assert [(item.state, [data for _, data in item.files]) for item in drafts] == [
        ("workflow", [PDF]),
        ("workspace", []),
    ]
    dspace.requests.clear()
    assert (send(*WORKS).counts, dspace.writes) == ({"before": 2}, [])
    assert package(*WORKS, url=dspace.url) == ["review.xlsx"]


def test_a_draft_that_was_cleared_away_is_made_again(dspace, send, drafts):
    dspace.delete(drafts[0])
    assert send(WORKS[0]).counts == {"review": 1}
    assert [item.state for item in dspace.deposited] == ["workspace", "workflow"]


def test_what_somebody_has_typed_in_stays(dspace, send, drafts):
    names, link = ["First, Ann", "Last, Zoe"], "https://example.org/page"
    typed(drafts[0], {"dc.title": ["As typed"], AUTHORS: names, LINKS: [link]})
    typed(drafts[1], {LINKS: ["https://doi.org/10.1234/another"]})
    outcome = send(*WORKS)

    assert (drafts[0].values("dc.title"), drafts[0].values(AUTHORS)) == (["As typed"], names)
    assert drafts[0].values(LINKS) == [link, "https://doi.org/10.1234/work.1"]
    assert outcome.counts == {"review": 1, "failed": 1}
    assert "has been given another DOI" in outcome.summary
    assert not drafts[1].values("dc.title")


def test_a_draft_that_somebody_submitted_is_done_once_it_is_whole(dspace, send, drafts):
    item = drafts[0]
    typed(item, {"dc.title": ["As typed"], AUTHORS: ["First, A."], "dc.date.issued": ["2025"]})
    item.state = "archived"
    assert "so add its doi, file in DSpace" in send(WORKS[0]).summary
    typed(item, {"dc.identifier.doi": ["10.1234/WORK.1"]})
    item.files.append(("text.pdf", PDF))
    assert (send(WORKS[0]).counts, dspace.writes) == ({"before": 1}, [])


def test_a_work_that_has_come_another_way_is_not_made_twice(dspace, send, drafts):
    metadata = {"dc.title": [WORKS[0].record.title], "dc.identifier.doi": [WORKS[0].record.doi]}
    other = dspace.add_item(dspace.articles, metadata | {"dc.date.issued": ["2025"]})
    found_by_a_run = replace(WORKS[0], status="duplicate", held=Record("repository", other.uuid))
    for work in (WORKS[0], found_by_a_run):
        outcome = send(work)
        assert (outcome.counts, dspace.writes) == ({"held": 1}, [])
        assert f"not completed: the draft {drafts[0].uuid}" in outcome.summary
