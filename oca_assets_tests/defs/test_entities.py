"""`--entities`, in a run and in the demo."""

import dagster as dg
import pytest

from oca_assets.core.settings import Settings
from oca_assets.defs.project import resources, table_assets
from oca_assets.schema.entities import OPENALEX_ENTITY_TABLES
from oca_assets_tests.support.commands import catalog, file_versions, oca, small_run, value
from oca_assets_tests.support.entities import entity, write_entities
from oca_assets_tests.support.inputs import URL, small_world

COUNTRY = f"SELECT DISTINCT journal_country FROM metrics WHERE journal_id = '{URL}S2'"


@pytest.mark.slow
def test_switching_entities_on_and_off_reads_no_work_again():
    snapshot, _ = small_world()
    authors = [entity("A1"), entity("A9999999999"), b"{not json\n"]
    write_entities(snapshot, sources=[entity("S2", country_code="PT")], authors=authors)
    oca(*small_run("home", snapshot))
    scanned = file_versions("home/cache/openalex_scan")

    # One step alone loads what it needs.
    settings = Settings(
        openalex=snapshot,
        home="home",
        entities=True,
        start_year=2020,
        end_year=2020,
        levels="field",
    )
    dg.materialize(
        table_assets(settings),
        selection="metrics",
        resources=resources(settings, False),
        partition_key=dg.MultiPartitionKey({"level": "field", "year": "2020"}),
    )
    assert value("home", COUNTRY) == "Portugal"

    out = oca(*small_run("home", snapshot, "--entities")).out
    (line,) = (line for line in out.splitlines() if "--entities" in line)
    assert line.endswith(" 4 records read from 2 folders, 1 filtered (placeholder), 1 rejected")
    (missing,) = (line for line in out.splitlines() if "no such folder" in line)
    assert missing.count("openalex_") == 9
    assert value("home", "SELECT id FROM openalex_authors") == f"{URL}A1"
    assert value("home", "SELECT count(*) FROM openalex_awards") == 0
    assert value("home", "SELECT source FROM rejected_records") == "entities"

    oca(*small_run("home", snapshot))
    assert value("home", COUNTRY) is None
    assert scanned
    assert file_versions("home/cache/openalex_scan") == scanned


def test_the_demo_has_every_folder_and_they_agree_with_its_works(demo):
    for table in OPENALEX_ENTITY_TABLES:
        assert value(demo, f"SELECT count(*) FROM {table.name}")
    named_by_works = {
        "openalex_topics": "topic_id",
        "openalex_domains": "domain_id",
        "openalex_sources": f"'{URL}S' || journals[1].number",
    }
    for table, key in named_by_works.items():
        counted = f"""
            SELECT {key} AS id, count(*) AS works_count, sum(citations_total) AS cited_by_count
            FROM openalex_scan WHERE id IS NOT NULL GROUP BY ALL"""
        assert not catalog(
            demo, f"{counted} EXCEPT SELECT id, works_count, cited_by_count FROM {table}"
        )
