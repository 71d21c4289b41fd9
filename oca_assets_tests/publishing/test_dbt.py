"""`oca dbt`. Expected rows are worked out in Python, from the snapshot's own files."""

import gzip
import json
import os
import shutil
import sys
from collections import Counter, defaultdict
from pathlib import Path

import duckdb
import pytest
import yaml

from oca_assets.schema.tables import TABLES_BY_NAME
from oca_assets_tests.support.commands import catalog, file_versions, oca, process, small_run
from oca_assets_tests.support.inputs import URL, work, write, write_snapshot
from oca_assets_tests.support.servers import needed

OFFLINE = {"DO_NOT_TRACK": "1", "motherduck_token": "", "MOTHERDUCK_TOKEN": ""}


def dbt(*arguments, project="project", status=0, **env):
    result = process("dbt", *arguments, cwd=project, env=OFFLINE | env)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout


def rows(model, columns, database="project/warehouse.duckdb"):
    with duckdb.connect(str(database), read_only=True) as connection:
        return Counter(connection.sql(f"SELECT {columns} FROM openalex.{model}").fetchall())


def models(project="project"):
    return {path.stem for path in Path(project).glob("models/*/*.sql")}


def authorship_rows(works):
    for each in works:
        authors = each.get("authorships") or []
        for number, authorship in enumerate(authors, 1):
            is_last = number == len(authors) and not each.get("is_authors_truncated")
            position = "first" if number == 1 else "last" if is_last else "middle"
            author = authorship["author"].get("id")
            author = None if author == f"{URL}A9999999999" else author
            for institution in {i["id"] for i in authorship["institutions"]} or [None]:
                yield each["id"], position, author, institution


AUTHORSHIP = "work_id, author_position, author_id, institution_id"


def by(*authors, **more):
    """Each author is a number, followed by those of its institutions."""
    return more | {
        "authorships": [
            {"author": {"id": f"{URL}A{a}"}, "institutions": [{"id": f"{URL}I{i}"} for i in places]}
            for a, *places in authors
        ]
    }


def test_the_sources_are_the_homes_tables_with_their_descriptions_and_keys(demo):
    oca("dbt", "project", "--home", demo)
    sources = {
        path.stem: yaml.safe_load(path.read_text())["sources"][0]["tables"][0]
        for path in Path("project/models/sources").iterdir()
    }
    views = {row["name"] for row in catalog(demo, "SHOW TABLES")}
    assert set(sources) == views - {"partitions", "rejected_records", "citation_patterns"}
    metrics = sources["metrics"]
    assert metrics["description"] == TABLES_BY_NAME["metrics"].description
    (test,) = metrics["data_tests"]
    assert test["unique_together"]["arguments"]["columns"] == list(TABLES_BY_NAME["metrics"].key)
    assert sources["openalex_authors"]["columns"][0] == {
        "name": "id",
        "data_type": "VARCHAR",
        "description": "The OpenAlex id, as a URL.",
        "data_tests": ["unique", "not_null"],
    }


def test_writing_again_keeps_what_the_user_did(run, demo):
    oca("dbt", "project", "--home", demo)
    folder = Path("project/models")
    theirs = {
        write(folder / "openalex/works_ids.sql", "select 1 as work_id"): "select 1 as work_id",
        write(folder / "marts/mine.sql", "select 2"): "select 2",
    }
    (folder / "openalex/works_topics.sql").rename(folder / "marts/works_topics.sql")
    for _ in range(2):
        said = oca("dbt", "project", "--home", "home").err
        assert "them: models/openalex/works_ids.sql, models/openalex/works_topics.sql\n" in said
        assert "`oca run --observatory`, it would also write works_authorships" in said
        assert {path: path.read_text() for path in theirs} == theirs
    assert models() == {"works", "works_ids", "works_topics", "works_locations", "mine"} | {
        "journal_scores_by_edition"
    }
    assert not (folder / "openalex/works_topics.sql").exists()
    assert not (folder / "sources/openalex_authors.yml").exists()

    write("other/dbt_project.yml", "name: other")
    before = file_versions("other")
    assert "holds another dbt project" in oca("dbt", "other", "--home", "home", status=1).err
    assert file_versions("other") == before
    assert "the path has a #" in oca("dbt", "try #2", "--home", "home", status=1).err


@pytest.mark.slow
def test_dbt_builds_the_demo(demo):
    oca("dbt", "project", "--home", demo)
    assert "WARN=0 ERROR=0 SKIP=0" in dbt("build")

    def records(entity):
        files = sorted(demo.glob(f"sample/openalex/data/jsonl/{entity}/*/*.gz"))
        lines = [line for file in files for line in gzip.decompress(file.read_bytes()).splitlines()]
        return {record["id"]: record for record in map(json.loads, lines)}.values()

    live = {
        f"{URL}W{row['work_number']}"
        for row in catalog(demo, "SELECT work_number FROM openalex_scan")
    }
    works = [each for each in records("works") if each["id"] in live]
    assert rows("works_authorships", AUTHORSHIP) == Counter(authorship_rows(works))
    assert rows("works_referenced_works", "*") == Counter(
        {(each["id"], cited) for each in works for cited in each.get("referenced_works") or ()}
    )
    assert rows("works_open_access", "work_id, oa_status") == Counter(
        (each["id"], each["open_access"]["oa_status"]) for each in works
    )
    assert rows("authors_ids", "author_id, orcid") == Counter(
        (author["id"], author["ids"].get("orcid")) for author in records("authors")
    )
    for entity in ("author", "source", "institution", "publisher", "funder"):
        counts = rows(f"{entity}s_counts_by_year", f"{entity}_id, year, cited_by_count")
        assert counts
        assert counts == Counter(
            (record["id"], year["year"], year["cited_by_count"])
            for record in records(f"{entity}s")
            for year in record["counts_by_year"]
        )

    counts = defaultdict(Counter)
    topics = {r["output_id"]: r["topic_id"] for r in catalog(demo, "FROM outputs") if r["topic_id"]}
    for row in catalog(demo, "SELECT output_id, entity_type, entity_id FROM output_entities"):
        if row["entity_type"] in ("author", "institution") and row["output_id"] in topics:
            counts[topics[row["output_id"]], row["entity_type"]][row["entity_id"]] += 1
    expected = [
        (*group, entity, n, rank)
        for group, counted in counts.items()
        for entity, n in counted.items()
        if (rank := 1 + sum(other > n for other in counted.values())) <= 10
    ]
    assert expected
    columns = "topic_id, entity_type, entity_id, works_count, rank"
    assert rows("leaders_by_topic", columns) == Counter(expected)
    for table in ("journal_scores", "topic_leaders"):
        count = len(catalog(demo, f"FROM {table}"))
        assert rows(f"{table}_by_edition", "edition") == {("present",): count}


@pytest.mark.slow
def test_the_incremental_model_follows_a_new_release_in_dagster():
    """No `updated_date` moves, so nothing but the content shows what changed."""
    same = work(1, **by((1, 1, 2, 2), (9999999999, 3), (2,)))
    first = [same, *(work(n, **by((3, 1), (4, 2))) for n in (2, 3, 4, 5))]
    second = [
        same,
        work(2, **by((4, 2), (3, 1))),
        work(3, **by()),
        work(5, **by((3, 1), (4, 2), is_authors_truncated=True)),
        work(6, **by((5, 1))),
    ]
    home, project = "it's a {{ home }}", "it's a project"
    oca(*small_run(home, write_snapshot("first", first), "--observatory"))
    oca("dbt", "before its move", "--home", home)
    Path("before its move").rename(project)
    for path in Path(project, "models/sources").iterdir():  # parsing their tests takes seconds
        if path.stem not in ("openalex_scan", "metrics"):
            path.unlink()
    for path in Path(project, "models/marts").glob("*.*"):
        path.unlink()
    write(f"{project}/models/marts/metrics.sql", "from {{ source('oca', 'metrics') }}")
    dbt("run", "-s", "works_authorships", project=project)
    database = Path(project, "warehouse.duckdb")
    assert rows("works_authorships", AUTHORSHIP, database) == Counter(authorship_rows(first))
    with duckdb.connect(str(database)) as connection:
        connection.execute("UPDATE openalex.works_authorships SET author_name = 'built before'")

    snapshot = write_snapshot("second", second, date="2026-09-30")
    settings = {"HOME": 'the "next" {{ home }}', "OPENALEX": snapshot}
    settings |= {"OBSERVATORY": "true", "DBT_PROJECT": project}
    program = """
import dagster as dg
from oca_assets.definitions import defs
graph = defs.resolve_asset_graph()
parents = graph.get(dg.AssetKey(["dbt", "metrics"])).parent_keys
assert parents == {dg.AssetKey("metrics"), dg.AssetKey("all_results")}
job = dg.define_asset_job("job", ["all_results", "works_authorships"])
defs = dg.Definitions.merge(defs, dg.Definitions(jobs=[job]))
result = defs.resolve_job_def("job").execute_in_process()
print([event.asset_key.path[0] for event in result.get_asset_materialization_events()][-2:])
"""
    env = {f"OCA_{name}": value for name, value in settings.items()} | OFFLINE
    result = process("python", "-c", program, env=env | {"PATH": os.defpath})
    assert result.stdout.endswith("['all_results', 'works_authorships']\n"), result.stderr
    assert rows("works_authorships", AUTHORSHIP, database) == Counter(authorship_rows(second))
    kept = rows("works_authorships WHERE author_name = 'built before'", "work_id", database)
    assert set(kept) == {(same["id"],)}

    oca(*small_run(home, write_snapshot("third", [work(7)])))
    assert "without --observatory" in dbt(
        "run", "-s", "works_authorships", project=project, status=1
    )
    assert rows("works_authorships", AUTHORSHIP, database) == Counter(authorship_rows(second))


@pytest.mark.slow
def test_a_home_without_the_observatory_builds_on_its_published_copy(run):
    """A local file stands in for MotherDuck, whose own target is only seen to want its token."""
    client = Path(sys.prefix, "duckdb-1.5")  # the newest that MotherDuck accepts
    needed(client.is_dir(), client.name)
    topics = [{"id": f"{URL}T1", "count": 3}]
    for folder, letter in (("authors", "A"), ("institutions", "I")):
        entities = [{"id": f"{URL}{letter}1", "topics": topics}, {"id": f"{URL}{letter}2"}]
        write(f"openalex/data/jsonl/{folder}/updated_date=2026-03-01/part_0000.gz", entities)
    run("home", "--entities")
    oca("dbt", "project", "--home", "home")
    oca("publish", "project/cloud.duckdb", "--home", "home")
    shutil.rmtree("home")
    assert "MOTHERDUCK_TOKEN" in dbt("parse", "--target", "motherduck", status=2)

    profiles = yaml.safe_load(Path("project/profiles.yml").read_text())
    profiles["openalex"]["outputs"]["motherduck"]["path"] = "cloud.duckdb"
    write("project/profiles.yml", yaml.safe_dump(profiles))
    dbt("run", "--target", "motherduck", PYTHONPATH=client)
    assert "works_authorships" not in models()
    assert set(rows("leaders_by_topic", "entity_id, works_count", "project/cloud.duckdb")) == {
        (f"{URL}A1", 3),
        (f"{URL}I1", 3),
    }
