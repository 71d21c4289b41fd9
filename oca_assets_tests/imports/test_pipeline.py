"""All four steps, on the synthetic institution."""

import re
import tarfile
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import dagster as dg
import pyarrow as pa
import pytest
from openpyxl import load_workbook

from oca_assets.core.environment import variable
from oca_assets.defs.definitions import build_definitions
from oca_assets.defs.imports import imports_definitions
from oca_assets.imports import gaps, months
from oca_assets.imports.demo import institution as sample
from oca_assets.imports.demo.demo import synthetic_institution
from oca_assets.imports.demo.loopback import RefusalError
from oca_assets.imports.workspace import open_workspace
from oca_assets_tests.imports.test_review import decide
from oca_assets_tests.support.commands import catalog, file_versions, oca, value

HOME = "home/imports"


@pytest.fixture
def services(monkeypatch):
    """As a real institution has them, so its publisher on loopback is a private address."""
    with synthetic_institution(Path("home")) as demo:
        for name in demo.settings.model_fields_set:
            monkeypatch.setenv(variable(name), str(getattr(demo.settings, name)))
        yield demo


def scheduled_run(settings, day):
    """The months that it harvests."""
    definitions = build_definitions(settings)
    context = dg.build_schedule_context(None, datetime.fromisoformat(f"{day}T04:00Z"))
    request = definitions.resolve_schedule_def("keep_imports_current")(context)
    job = definitions.resolve_job_def("prepare_imports")
    result = job.execute_in_process(request.run_config, tags=request.tags)
    return {each.partition for each in result.asset_materializations_for_node("harvested_records")}


def statuses(home=HOME):
    rows = catalog(home, "SELECT status, count(*) AS works FROM publications GROUP BY ALL")
    return {row["status"]: row["works"] for row in rows}


@pytest.mark.slow
def test_the_demo_runs_all_four_steps_and_deposits_each_item_once():
    out = oca("imports", "demo", "--home", "home").out
    # One person and two works; then four new works, and a Person item for one more of the staff.
    assert "The repository had 3 items, then 8, and then 8." in out
    assert "4 new, 2 duplicate, 0 doubtful, 1 no local author, 2 no collection" in out
    assert "2 of the 4 new works" in out
    assert "Warning" not in out
    (group,) = catalog(HOME, f"FROM record_groups WHERE doi = '{sample.OPEN.doi}'")
    assert [each["source"] for each in group["members"]] == ["wos", "scopus", "openalex", "ris"]
    assert len(group["joins"]) == 4  # with the item that was made of it
    authors = f"FROM publication_authors WHERE record_key = '{group['record_key']}'"
    assert catalog(HOME, f"SELECT matched_by, units {authors} ORDER BY position") == [
        {"matched_by": "orcid", "units": ["Laboratory of Examples"]},
        {"matched_by": None, "units": []},
    ]


@pytest.mark.slow
def test_months_add_up_and_leave_the_indicators_alone(run, services):
    indicators = file_versions("home")
    apis = services.apis
    apis.records["scopus"].append(replace(sample.OPEN, source_id="", title="A record with no id"))
    apis.fault = lambda request, reply: [
        entry.pop("eid", None) and entry.pop("dc:identifier", None)
        for entry in reply.get("search-results", {}).get("entry", ())
        if "no id" in entry.get("dc:title", "")
    ]
    january = oca("imports", "run", "--from", "2025-01-15", "--to", "2025-01-16")
    assert "whole months: 2025-01-01 to 2025-01-31" in january.err
    assert "harvested_records 2025-01: 1 in rejected_records" in january.out
    assert statuses() == {"new": 3, "duplicate": 1, "no collection": 1}

    def refuse(request, reply):
        raise RefusalError(401, {"message": "no"})

    fault, apis.fault = apis.fault, refuse
    assert "refused" in oca("imports", "run", "--from", "2025-02", "--to", "2025-02", status=1).err
    assert value(HOME, "SELECT list(DISTINCT month) FROM harvested_records") == ["2025-01"]

    apis.fault = fault
    apis.requests.clear()
    assert scheduled_run(services.settings, "2025-02-20") == {"2024-12", "2025-01", "2025-02"}
    assert not [each for each in apis.requests if "2025-01-01" in str(each.params)]
    assert statuses() == {"new": 4, "duplicate": 2, "no collection": 2, "no local author": 1}
    late = f"SELECT len(keys) FROM publications WHERE doi = '{sample.RESTRICTED.doi}'"
    assert value(HOME, late) == 2
    assert value(HOME, "SELECT count(*) FROM rejected_records") == 1
    assert value(HOME, "SELECT count(access.pdf) FROM publications") == 0
    assert len(services.repository.items) == 3

    with open_workspace(services.settings) as space:
        assert not gaps.outdated_months(space)
        fewer = space.config.sources.model_copy(update={"wos": None})
        changed = replace(space, config=space.config.model_copy(update={"sources": fewer}))
        (warning,) = gaps.outdated_months(changed)
        assert "other sources or queries: 2024-12, 2025-01, 2025-02" in warning

    imports = file_versions(HOME)
    assert file_versions("home") == indicators | imports
    run("home")
    assert file_versions(HOME) == imports
    secrets = (apis.key.encode(), services.repository.password.encode())
    assert not [path for path in imports for secret in secrets if secret in path.read_bytes()]


@pytest.mark.slow
def test_a_month_that_was_under_way_is_not_taken_for_whole(services, monkeypatch):
    month, seen = months.today().strftime("%Y-%m"), []
    definitions = imports_definitions(services.settings)
    (harvest,) = (each for each in definitions.assets if each.key.path == ["harvested_records"])

    @dg.asset(partitions_def=harvest.partitions_def, backfill_policy=harvest.backfill_policy)
    def own(harvested_records: pa.Table) -> None:
        seen.extend(harvested_records["title"].to_pylist())

    services.apis.records["wos"].append(replace(sample.OPEN, source_id="9", date=f"{month}-01"))
    resources = {**definitions.resources, "io_manager": dg.mem_io_manager}
    dg.materialize([harvest, own], resources=resources, partition_key=month)
    assert seen == [sample.OPEN.title]
    with open_workspace(services.settings) as space:
        assert not gaps.outdated_months(space)
        monkeypatch.setattr(months, "today", lambda: months.first_day(months.shifted(month, 1)))
        (warning,) = gaps.outdated_months(space)
    assert f"before the month had ended: {month}" in warning


@pytest.mark.slow
def test_a_deposit_follows_decisions_and_stops_at_other_edits(services):
    sheet = Path(HOME, "review", "review.xlsx")
    oca("imports", "run", "--from", "2025-01", "--to", "2025-01")
    decide(sheet, "review", sample.OPEN.title, status="do not deposit")
    assert "only the yellow columns" in oca("imports", "deposit", status=1).err
    assert len(services.repository.items) == 3
    assert "only the yellow columns" in oca("imports", "run").out
    assert "do not deposit" in str(
        list(load_workbook(sheet.with_stem("review-edited-1")).active.values)
    )
    decide(sheet, "review", sample.OPEN.title, decision="reject")
    assert "2 sent to review" in oca("imports", "deposit").out

    titles = {
        item.values("dc.title")[0]: item
        for item in services.repository.items.values()
        if item.values("dc.title")
    }
    assert sample.OPEN.title not in titles
    oca("imports", "run")
    del services.repository.items[titles[sample.RESTRICTED.title].uuid]  # a reviewer refuses it
    assert "1 refused" in oca("imports", "run").out
    assert "sent to review" not in oca("imports", "deposit").out
    decide(sheet, "review", sample.RESTRICTED.title, decision="again")
    assert "1 sent to review" in oca("imports", "deposit").out


@pytest.mark.slow
def test_a_source_that_fails_loses_nothing_and_fails_the_run_at_its_end(services):
    january = ("imports", "run", "--from", "2025-01", "--to", "2025-01", "--again")
    path = services.settings.imports
    path.write_text(path.read_text().replace("[sources]", "[sources]\nby_orcid = true"))
    oca(*january)
    assert any(sample.ALPHA.orcid in str(request.params) for request in services.apis.requests)
    before = catalog(HOME, "SELECT record_key FROM harvested_records ORDER BY ALL")

    def refuse(request, reply):
        if request.source == "scopus":
            raise RefusalError(401, {"message": "no"})

    services.apis.fault = refuse
    result = oca(*january, status=1)
    assert re.search(r"Done in part.*Missing +2025-01: Scopus: .*refused", result.out, re.S)
    assert catalog(HOME, "SELECT record_key FROM harvested_records ORDER BY ALL") == before
    assert load_workbook(Path(HOME, "review/review.xlsx")).sheetnames[0] == "missing"
    with pytest.raises(dg.DagsterError, match="complete"):
        scheduled_run(services.settings, "2025-02-20")
    assert statuses()["duplicate"] == 1
    assert value(HOME, "SELECT count(DISTINCT month) FROM harvested_records") == 2

    services.apis.fault = lambda request, reply: None
    assert "Missing" not in oca("imports", "run", "--from", "2024-12", "--to", "2025-02").out


@pytest.mark.slow
def test_the_imports_of_a_released_home_go_on(services):
    """Commit aef1c88 harvested the synthetic institution's two months, from all but OpenAlex."""
    with tarfile.open(Path(__file__).with_name("released_imports.tar.xz")) as archive:
        archive.extractall("home", filter="data")
    assert "3 sent to review, 1 left as drafts" in oca("imports", "deposit").out
    assert value(HOME, "SELECT count(*) FROM harvested_records") == 10
    oca("imports", "run", "--from", "2025-02", "--to", "2025-02")
    assert statuses() == {"duplicate": 6, "no collection": 2, "no local author": 1}
