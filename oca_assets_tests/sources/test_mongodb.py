"""A live ArticleMeta database."""

import shutil
import subprocess
from pathlib import Path

import pymongo
import pytest

from oca_assets.core.errors import InputError
from oca_assets.sources.articlemeta.records import open_articlemeta
from oca_assets_tests.support.commands import (
    dagster_home,
    free_port,
    is_listening,
    materialize,
    oca,
    running,
    small_run,
    wait_until,
)
from oca_assets_tests.support.inputs import record, small_world
from oca_assets_tests.support.method import Method, by
from oca_assets_tests.support.mongo_stand_in import mongo_stand_in

DOCUMENTS = [
    record("A", "10.1/w4", v337=[{"l": "pt", "d": "10.1/w8"}], v83="An abstract")
    | {"body": "text"},
    record("B", v881="Z", v71="er")
    | {"citations": [{"v12": "A reference"}], "code_title": ["1111-2222"]},
]
PASSWORD = "s3cr3t-pass"


@pytest.fixture(params=["mongod", "stand-in"])
def port(request):
    if request.param == "stand-in":
        with mongo_stand_in(DOCUMENTS) as port:
            yield port
        return
    if not shutil.which("mongod"):
        pytest.skip("mongod is not installed")
    port = free_port()
    Path("db").mkdir()
    with running(
        "mongod",
        "--dbpath",
        "db",
        "--bind_ip",
        "127.0.0.1",
        "--port",
        port,
        "--nounixsocket",
        stdout=subprocess.DEVNULL,
    ):
        wait_until(lambda: is_listening(port))
        with pymongo.MongoClient("127.0.0.1", port) as client:
            client.articlemeta.articles.insert_many([dict(document) for document in DOCUMENTS])
        yield port


@pytest.mark.slow
def test_a_database_gives_the_articles_of_a_dump_from_the_needed_fields(db, port):
    uri = f"mongodb://127.0.0.1:{port}"
    assert by("article_id", Method(db, dump=uri).articles) == by(
        "article_id", Method(db, dump=DOCUMENTS).articles
    )
    fetched = b"".join(document.raw for _, document in open_articlemeta(uri).documents())
    assert not any(word in fetched for word in (b"body", b"citations", b"abstract"))
    run = small_run("home", small_world()[0], "--scielo", uri)
    assert "1 matched" in oca(*run).out
    assert " 0 built" in oca(*run).out


@pytest.mark.slow
def test_a_refused_password_reaches_no_log_or_metadata(port):
    env = {
        "OCA_OPENALEX": small_world()[0],
        "OCA_SCIELO": f"mongodb://reader:{PASSWORD}@127.0.0.1:{port}/articlemeta",
        "DAGSTER_HOME": dagster_home("dagster"),
    }
    result = materialize(env, "scielo_articles")
    assert f"mongodb://127.0.0.1:{port}/articlemeta: the server refused" in result.stderr
    stored = b"".join(path.read_bytes() for path in Path().rglob("*") if path.is_file())
    assert PASSWORD not in result.stdout + result.stderr
    assert PASSWORD.encode() not in stored


@pytest.mark.parametrize("password", [PASSWORD, f"a@{PASSWORD}", f"a%{PASSWORD}"])
def test_a_bad_uri_is_not_echoed(password):
    uri = f"mongodb://reader:{password}@127.0.0.1:{free_port()}/?serverSelectionTimeoutMS=100"
    result = oca(*small_run("home", small_world()[0], "--scielo", uri), status=1)
    assert "mongodb://127.0.0.1" in result.err
    assert PASSWORD not in result.out + result.err


def test_a_server_too_old_for_the_driver_is_not_blamed_on_the_password():
    with mongo_stand_in(DOCUMENTS, wire_version=6) as port:  # MongoDB 3.6
        database = open_articlemeta(f"mongodb://reader:{PASSWORD}@127.0.0.1:{port}")
        with pytest.raises(InputError, match=r"too old: .* MongoDB \d\.\d or later") as error:
            next(database.documents())
    assert "password" not in str(error.value)
    assert PASSWORD not in str(error.value)
