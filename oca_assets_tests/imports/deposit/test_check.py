from pathlib import Path

import pytest

from oca_assets_tests.support.commands import oca
from oca_assets_tests.support.dspace_stand_in import leave_out


@pytest.fixture
def check(dspace, monkeypatch):
    monkeypatch.setenv("OCA_DSPACE_USER", dspace.user)
    monkeypatch.setenv("OCA_DSPACE_PASSWORD", dspace.password)

    def run(collection="123456789/1", more="", status=0):
        Path("imports.toml").write_text(
            f'[institution]\nname = "Synthetic University"\n[files]\nlicences = ["cc-by"]\n'
            f'[repository]\nurl = "{dspace.url}"\n{more}\n'
            f'[types.Article]\ncollection = "{collection}"\nfrom = ["JOUR"]\n'
        )
        before = set(Path().rglob("*"))
        result = oca("imports", "check", status=status)
        assert (set(Path().rglob("*")), dspace.writes) == (before, [])
        return result

    return run


def listed(out):
    """Each collection's rows, by its name."""
    blocks = (block.splitlines() for block in out.split("\n\n"))
    return {name: {row[:18].strip(): row[18:] for row in rows} for name, *rows in blocks}


def test_it_lists_every_collection_with_what_a_deposit_would_meet(dspace, check):
    dspace.add_collection("People", entity_type="Person")
    dspace.add_collection("Theses", reviewed=False, entity_type=None).is_open_to_us = False
    found = listed(check(more='people_collection = "123456789/2"').out)
    assert found["Articles"] == {
        "Handle": "123456789/1",
        "Holds": "Publication items",
        "Used for": "Article",
        "Reviewers": "editor",
        "Required": "dc.title, dc.date.issued, dc.type, a file",
        "No place for": "journal, licence, orcids, version",
        "New items": "go to review, but stay drafts without a PDF",
    }
    assert found["People"]["No place for"] == "orcid, units"
    assert found["People"]["New people"].startswith("are not created: People requires a file")
    assert (found["Theses"]["Handle"], found["Theses"]["Reviewers"]) == ("123456789/3", "none")
    assert found["Theses"]["Problem"] == "this account may not submit to Theses"


@pytest.mark.parametrize("dspace", [{"is_cris": True}], indirect=True)
def test_a_groups_members_are_not_required_and_reviewers_may_be_hidden(dspace, check):
    dspace.is_administrator = False
    articles = listed(check().out)["Articles"]
    assert articles["Required"] == "dc.title, dc.date.issued, dc.type, a file"
    assert articles["Reviewers"] == "hidden from this account"
    assert articles["New items"].startswith("stay drafts: this account cannot see")


def test_what_would_stop_a_deposit_fails_it_after_the_list(dspace, check, monkeypatch):
    for arguments, message in [
        (("",), "no type under [types] has a collection"),
        (("1/99",), "has no collection 1/99"),
        (("123456789/1", 'reviewed_collections = ["1/98"]'), "has no collection 1/98"),
        (("123456789/1", 'people_collection = "123456789/1"'), "does not hold Person items"),
    ]:
        result = check(*arguments, status=1)
        assert message in result.err
        assert listed(result.out)["Articles"]["Handle"] == "123456789/1"
    leave_out(dspace.articles, "dc.date.issued")
    assert "have no field for: date" in check(status=1).err
    leave_out(dspace.articles, "dc.title")
    assert "have no field dc.title for the title" in check(status=1).err
    monkeypatch.setenv("OCA_DSPACE_PASSWORD", "wrong")
    assert "refused the login" in check(status=1).err
