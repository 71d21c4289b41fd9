"""`oca export --format duckdb`, `oca publish` to a database, and the way into MotherDuck."""

import json
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from resource import RLIMIT_FSIZE, setrlimit

import duckdb
import pytest

from oca_assets.core.database import records
from oca_assets.publishing.warehouse import tables
from oca_assets.schema.tables import TABLES_BY_NAME
from oca_assets_tests.support.commands import all_rows, catalog, oca, process, value
from oca_assets_tests.support.inputs import work, write, write_snapshot
from oca_assets_tests.support.servers import needed

pytestmark = pytest.mark.slow

TOKEN = "eyJhbGci.c2VjcmV0.dG9rZW4"


def sql(folder, statement):
    Path(folder).mkdir(exist_ok=True)
    with duckdb.connect(f"{folder}/oca.duckdb") as connection:
        connection.execute(statement)


def copied(folder):
    names = [row["table_name"] for row in catalog(folder, "FROM duckdb_tables()")]
    return {name: catalog(folder, f"FROM {name} ORDER BY ALL") for name in names}


def export(home, *more, out="out", status=0):
    return oca("export", "--home", home, "--out", out, "--format", "duckdb", *more, status=status)


def publish(*more, to="cloud/oca.duckdb", status=0):
    return oca("publish", to, "--home", "home", *more, status=status)


def read_with(client):
    """Copies the export into another database, as a load into MotherDuck does, and asks that."""
    folder = Path(sys.prefix, client)
    needed(folder.is_dir(), client)
    program = """
import duckdb, json
file = duckdb.connect()
file.execute("ATTACH 'out/oca.duckdb' (READ_ONLY); COPY FROM DATABASE oca TO memory; DETACH oca")
ask = lambda query: file.sql(query).fetchall()
print(json.dumps([
    duckdb.__version__,
    {t: ask(f"SELECT count(hash(t)) FROM {t} AS t")[0][0] for t, in ask("SHOW TABLES")},
    sorted(ask("SELECT table_name, column_name, comment FROM duckdb_columns() WHERE NOT internal")),
    dict(ask("SELECT table_name, comment FROM duckdb_tables()")),
    ask("SELECT sum(citations_total) FROM merged_data")[0][0],
]))
"""
    output = subprocess.check_output([sys.executable, "-c", program], env={"PYTHONPATH": folder})
    return json.loads(output)


def test_duckdb_1_4_and_motherducks_newest_client_read_the_whole_export(demo):
    shutil.copytree(demo, "home")
    export("home")
    shutil.rmtree("home")
    (oldest, *read), (newest, *same) = read_with("duckdb-1.4"), read_with("duckdb-1.5")
    assert (oldest[:4], newest, read) == ("1.4.", "1.5.6", same)
    counts, columns, descriptions, citations = read
    assert citations == value(demo, "SELECT sum(citations_total) FROM merged_data")
    views = {row["name"] for row in catalog(demo, "SHOW TABLES")}
    each = " UNION ALL ".join(
        f"SELECT '{view}' AS name, count(*) AS n FROM {view}" for view in views
    )
    expected = {row["name"]: row["n"] for row in catalog(demo, each)}
    left_out = {"partitions", "citation_patterns", "entity_metrics_history"}
    expected = {n: expected[n] for n in views - left_out}
    assert counts == expected | {"oca_release": len(expected)}
    assert descriptions["metrics"] == TABLES_BY_NAME["metrics"].description
    assert ["merged_data", "citations_2020", "Citations received in 2020."] in columns
    assert [column for column in columns if not column[2]] == []
    listed = catalog("out", "FROM oca_release WHERE is_synthetic AND release_date = '2026-06-30'")
    assert {row["table_name"]: row["rows_count"] for row in listed} == expected


def test_an_export_has_the_homes_rows_and_replaces_only_itself(run):
    export("home", "--table", "metrics")
    assert set(copied("out")) == {"metrics", "oca_release"}
    assert [path.name for path in Path("out").glob("[!.]*")] == ["oca.duckdb"]
    export("home", "--format", "csv")
    assert all_rows("home").items() < copied("out").items()
    assert Path("out/metrics_field.csv").exists()

    sql("out", "CREATE TABLE notes AS SELECT 'mine' AS note")
    sql("theirs", "CREATE TABLE notes AS SELECT 'mine' AS note")
    write("open/oca.duckdb.wal", "changes")
    Path("link").symlink_to("home")
    for out, cause in {
        "out": "has been changed since",
        "theirs": "is not a file as",
        "open": "holds changes",
        "home": "is a home's own catalog",
        "link": "is a home's own catalog",
    }.items():
        before = {path: path.read_bytes() for path in Path(out).glob("*.*") if path.is_file()}
        assert cause in export("home", "--format", "xlsx", out=out, status=1).err
        assert {
            path: path.read_bytes() for path in Path(out).glob("*.*") if path.is_file()
        } == before


def test_mistakes_are_named_before_anything_is_written(run):
    assert "did you mean metrics?" in publish("--table", "metric", status=1).err
    assert "no results for these years" in publish("--start-year", 2031, status=1).err
    assert "--year cannot keep" in publish("--year", 2020, status=1).err
    assert not Path("cloud").exists()
    assert "is a home's own catalog" in publish(to="home/oca.duckdb", status=1).err
    assert "among a home's own files" in publish(to="home/cache/x.duckdb", status=1).err
    write("text.duckdb", "my notes")
    assert "text.duckdb: " in publish(to="text.duckdb", status=1).err
    assert Path("text.duckdb").read_text() == "my notes"


def test_a_path_that_duckdb_cannot_write_is_refused_at_once(run):
    for said in (
        export("home", out="why?", status=1),
        publish(to="why?/oca.duckdb", status=1),
        oca("run", "--home", "why?", "--openalex", "openalex", status=1),
    ):
        assert "where the path has a ?" in said.err
    assert not Path("why?").exists()


def test_a_release_replaces_the_last_one_whole_or_not_at_all(run, monkeypatch):
    publish()
    sql("cloud", "CREATE TABLE notes AS SELECT 1 AS n; CREATE VIEW mine AS FROM metrics")
    first = copied("cloud")
    assert all_rows("home").items() < first.items()
    shutil.rmtree("home")
    run("home", "--openalex", write_snapshot("next", [work(1, cited=7)], date="2026-09-30"))
    chosen = ("--table", "merged_data", "--table", "metrics")

    create, seen_meanwhile = tables._create, {}

    def failing_at_the_end(results, table, rows, database):
        count = create(results, table, rows, database)
        if table.name == "oca_release":
            reader = results.db.connection.cursor()
            for name in first:
                seen_meanwhile[name] = records(reader.sql(f"FROM {database}.{name} ORDER BY ALL"))
            raise duckdb.IOException("the disk was lost")
        return count

    with monkeypatch.context() as patch:
        patch.setattr(tables, "_create", failing_at_the_end)
        assert "disk was lost" in publish(*chosen, status=1).err
    assert seen_meanwhile == first == copied("cloud")

    assert "does not have them: article_links" in publish(*chosen).err
    second = copied("cloud")
    assert set(second) == {"merged_data", "metrics", "oca_release", "notes"}
    assert sum(row["citations_total"] for row in second["merged_data"]) == 7
    assert catalog("cloud", "FROM mine ORDER BY ALL") == second["metrics"] != first["metrics"]


def test_a_table_of_the_users_is_never_replaced(run):
    sql("cloud", 'CREATE TABLE "Journals" AS SELECT 1 AS n')
    assert "has journals, which oca did not publish" in publish(status=1).err
    assert copied("cloud") == {"Journals": [{"n": 1}]}


def test_a_group_that_is_out_of_date_is_left_out(run):
    run("home", "--observatory")
    run("home", "--openalex", write_snapshot("next", [work(1)], date="2026-09-30"))
    assert "out of date: outputs" in publish().err
    assert not {"outputs", "entity_metrics"} & set(copied("cloud"))


def test_motherduck_gets_a_route_whose_export_works_and_no_token_is_shown(run):
    Path("home").rename("my home")
    said = oca("publish", "md:my-oca", "--home", "my home", "--table", "metrics", status=1).err
    assert "up to 1.5.6" in said
    assert 'CREATE SHARE "my-oca_share" FROM "my-oca"' in said
    oca(*shlex.split(re.search("^  oca (.*)", said, re.MULTILINE)[1]))
    file = Path(re.search("""CREATE DATABASE "my-oca" FROM '(.*)';""", said)[1])
    assert set(copied(file.parent)) == {"metrics", "oca_release"}
    for target in ("md:", f"md:{TOKEN}", f"motherduck:oca?motherduck_token={TOKEN}.db"):
        said = publish(to=target, status=1).err
        assert 'CREATE DATABASE "oca"' in said
        assert TOKEN not in said


def test_no_target_but_a_url_needs_the_extra_search(run, monkeypatch):
    for module in ("client", "publish"):
        monkeypatch.delitem(sys.modules, f"oca_assets.publishing.search.{module}", raising=False)
    monkeypatch.setitem(sys.modules, "opensearchpy", None)
    publish("--table", "metrics", to="out.db")
    with duckdb.connect("out.db") as connection:
        assert connection.sql("SHOW TABLES").fetchall() == [("metrics",), ("oca_release",)]
    for target in ("out.csv", "out", "localhost:9200", "s3://bucket/oca.duckdb", ""):
        assert "The target must be a database file" in publish(to=target, status=1).err
    assert "needs the extra `search`" in publish(to="http://127.0.0.1:1", status=1).err


def test_a_kill_or_a_full_disk_leaves_the_last_release(run):
    publish("--table", "coverage", "--table", "metrics")
    before = copied("cloud")
    program = """
import os, signal
from oca_assets.cli.oca import main
from oca_assets.publishing.warehouse import tables
tables._contents = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main(["publish", "cloud/oca.duckdb", "--home", "home"])
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -signal.SIGKILL
    assert copied("cloud") == before

    for command in (
        ("publish", "cloud/oca.duckdb"),
        ("export", "--out", "out", "--format", "duckdb"),
    ):
        result = process(
            *("oca", *command, "--home", "home"),
            preexec_fn=lambda: setrlimit(RLIMIT_FSIZE, (20_000, 20_000)),
        )
        assert "File too large" in result.stderr.splitlines()[-1]
        assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert (copied("cloud"), list(Path("out").iterdir())) == (before, [])
    publish()
    assert all_rows("home").items() < copied("cloud").items()
