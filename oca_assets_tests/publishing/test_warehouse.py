"""`oca export --format duckdb`, and `oca publish` to a database.

MotherDuck's extension is a download, so nothing here may load it. A local file stands in.
"""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from resource import RLIMIT_FSIZE, setrlimit

import duckdb
import pytest

from oca_assets.core.database import Database, records
from oca_assets.publishing.warehouse import tables
from oca_assets.schema.tables import TABLES_BY_NAME
from oca_assets_tests.support.commands import all_rows, catalog, oca, process
from oca_assets_tests.support.inputs import work, write, write_snapshot
from oca_assets_tests.support.servers import needed

TOKEN = "eyJhbGci.c2VjcmV0.dG9rZW4"


@pytest.fixture(autouse=True)
def motherduck(monkeypatch):
    """Answers MotherDuck's own statements with the file `cloud/oca.duckdb`, and lists them."""
    for name in ("motherduck_token", "MOTHERDUCK_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    execute, seen = Database.execute, []

    def stand_in(db, template, /, **values):
        if template.startswith("CREATE DATABASE"):
            Path("cloud").mkdir(exist_ok=True)
            execute(db, "ATTACH 'cloud/oca.duckdb' AS {{ name | name }}", **values)
        elif "motherduck" in template or "'md:" in template:
            seen.append(values.get("token", template))
            if values.get("token", TOKEN) != TOKEN:
                raise duckdb.InvalidInputException(f"Not authenticated: {values['token']}")
        else:
            execute(db, template, **values)

    monkeypatch.setattr(Database, "execute", stand_in)
    return seen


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


def test_duckdb_1_4_reads_the_export_and_its_comments_with_the_home_gone(demo):
    client = Path(sys.prefix, "duckdb-1.4")
    needed(client.is_dir(), "DuckDB 1.4")
    shutil.copytree(demo, "home")
    export("home")
    shutil.rmtree("home")
    program = """
import duckdb, json
file = duckdb.connect("out/oca.duckdb", read_only=True)
ask = lambda query: file.sql(query).fetchall()
print(json.dumps([
    duckdb.__version__,
    {t: ask(f"SELECT count(hash(t)) FROM {t} AS t")[0][0] for t, in ask("SHOW TABLES")},
    ask("SELECT table_name, column_name, comment FROM duckdb_columns() WHERE NOT internal"),
    dict(ask("SELECT table_name, comment FROM duckdb_tables()")),
]))
"""
    output = subprocess.check_output([sys.executable, "-c", program], env={"PYTHONPATH": client})
    version, counts, columns, descriptions = json.loads(output)
    assert version.startswith("1.4.")
    views = {row["name"] for row in catalog(demo, "SHOW TABLES")}
    each = " UNION ALL ".join(
        f"SELECT '{view}' AS name, count(*) AS n FROM {view}" for view in views
    )
    expected = {row["name"]: row["n"] for row in catalog(demo, each)}
    expected = {n: expected[n] for n in views - {"partitions", "citation_patterns"}}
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
    monkeypatch.setenv("MOTHERDUCK_TOKEN", TOKEN)
    publish(to="md:my-oca")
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
                seen_meanwhile[name] = records(reader.sql(f'FROM "my-oca".{name} ORDER BY ALL'))
            raise duckdb.IOException("the connection was lost")
        return count

    with monkeypatch.context() as patch:
        patch.setattr(tables, "_create", failing_at_the_end)
        assert "connection was lost" in publish(*chosen, to="md:my-oca", status=1).err
    assert seen_meanwhile == first == copied("cloud")

    assert "does not have them: article_links" in publish(*chosen, to="md:my-oca").err
    second = copied("cloud")
    assert set(second) == {"merged_data", "metrics", "oca_release", "notes"}
    assert sum(row["citations_total"] for row in second["merged_data"]) == 7
    assert catalog("cloud", "FROM mine ORDER BY ALL") == second["metrics"] != first["metrics"]


def test_a_table_of_the_users_is_never_replaced(run):
    sql("cloud", 'CREATE TABLE "Journals" AS SELECT 1 AS n')
    assert "has journals, which oca did not publish" in publish(status=1).err
    assert copied("cloud") == {"Journals": [{"n": 1}]}


@pytest.mark.slow
def test_a_group_that_is_out_of_date_is_left_out(run):
    run("home", "--observatory")
    run("home", "--openalex", write_snapshot("next", [work(1)], date="2026-09-30"))
    assert "out of date: outputs" in publish().err
    assert not {"outputs", "entity_metrics"} & set(copied("cloud"))


def test_the_token_is_asked_for_first_and_never_shown(run, motherduck, monkeypatch):
    monkeypatch.setenv("motherduck_token", " ")
    monkeypatch.setenv("OCA_SEARCH_URL", "http://127.0.0.1:1")
    assert "set MOTHERDUCK_TOKEN" in publish(to="md:oca", status=1).err
    said = [publish(to=to, status=1) for to in ("md:", f"md:{TOKEN}", f"md:oca?token={TOKEN}")]
    assert "keeps the name Memory" in publish(to="md:Memory", status=1).err
    assert motherduck == []

    said.append(publish(to=f"md:oca?motherduck_token={TOKEN}x", status=1))
    assert said[-1].err.endswith("md:oca: Not authenticated: ***\n")
    write(".env", f"MOTHERDUCK_TOKEN={TOKEN}\n")
    said.append(publish("--table", "metrics", to="md:oca"))
    assert motherduck[-2:] == [TOKEN, "ATTACH 'md:'"]
    assert TOKEN not in repr(said)


@pytest.mark.slow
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
