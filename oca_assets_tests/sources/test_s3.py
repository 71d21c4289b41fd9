"""A snapshot read in place from S3."""

import os
import uuid
from collections import Counter
from pathlib import Path

import pytest

from oca_assets.core import s3 as client
from oca_assets.core.errors import InputError
from oca_assets.core.files import Location
from oca_assets.schema.entities import NO_SUCH_FOLDER
from oca_assets_tests.support.commands import command, free_port
from oca_assets_tests.support.entities import entity, load_entities, write_entities
from oca_assets_tests.support.inputs import small_world, work, write, write_manifest, write_parquet
from oca_assets_tests.support.method import Method, by
from oca_assets_tests.support.s3_server import s3_server


@pytest.fixture
def s3(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    with s3_server() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


def upload(s3, folder):
    bucket = uuid.uuid4().hex
    s3.upload(folder, bucket)
    return f"s3://{bucket}"


@pytest.mark.parametrize("signed", [False, True])
def test_json_from_s3_gives_the_local_rows(db, s3, monkeypatch, signed):
    snapshot, _ = small_world()
    write(
        f"{snapshot}/data/jsonl/works/deleted_ids.csv.gz", "work_id,deleted_date\nW5,2026-01-01\n"
    )
    url = upload(s3, snapshot)
    if signed:
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", "dummy-key")
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy-secret")
    rows = by("work_id", Method(db, url).works)
    assert len(rows) == 59
    assert rows == by("work_id", Method(db, snapshot).works)
    # The first request, for the bucket's region, is never signed.
    assert {"dummy-key" in (signature or "") for signature in s3.signatures[1:]} == {signed}


@pytest.fixture
def credentials(monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "dummy-key")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy-secret")


@pytest.fixture
def short_waits(monkeypatch):
    monkeypatch.setattr(client, "LONGEST_WAIT_SECONDS", 0.001)


@pytest.mark.usefixtures("credentials")
def test_openalexs_bucket_is_read_unsigned_whatever_the_credentials(db, s3):
    s3.upload(small_world()[0], "openalex")
    assert db.count(Method(db, "s3://openalex").works) == 60
    assert set(s3.signatures) == {None}


@pytest.mark.usefixtures("credentials")
def test_each_bucket_is_asked_in_its_own_region(s3):
    write("s/a.txt", "text")
    for region in ("sa-east-1", "eu-west-1"):
        url, s3.region = upload(s3, "s"), region
        assert [file.name for file in Location.parse(url).files()] == ["a.txt"]
        assert {signature.split("/")[2] for signature in s3.signatures[1:]} == {region}


def test_a_large_file_takes_few_requests(s3):
    content = os.urandom(20 << 20)
    write("s/large", content)
    (file,) = Location.parse(upload(s3, "s")).files()
    with file.open() as stream:
        assert b"".join(iter(lambda: stream.read(100_000), b"")) == content
    assert len(s3.ranges) == 4


@pytest.mark.slow
@pytest.mark.usefixtures("short_waits")
@pytest.mark.parametrize("fault", ["503 Service Unavailable", "502 Bad Gateway", "cut"])
def test_an_outage_at_any_request_loses_nothing(db, s3, caplog, fault):
    write_parquet("s/works/a.parquet", [work(n, title=os.urandom(30_000).hex()) for n in range(4)])
    write("s/works/b.gz", [work(n, title=os.urandom(100_000).hex()) for n in range(4, 8)])
    url, failures = upload(s3, "s"), Counter()

    def outage(request):
        key = (request["REQUEST_METHOD"], request["REQUEST_URI"], request.get("HTTP_RANGE"))
        failures[key] += 1
        return fault if failures[key] <= (8 if key[2] else 1) else None

    s3.fault = outage
    assert by("work_number", Method(db, url).live) == by("work_number", Method(db, "s").live)
    assert "trying again for up to 15 minutes" in caplog.text


@pytest.mark.usefixtures("short_waits")
def test_a_refusal_is_final_and_an_outage_is_not_endless(s3, monkeypatch):
    write("s/a.txt", "text")
    location = Location.parse(upload(s3, "s")) / "a.txt"
    s3.fault, s3.signatures = (lambda _: "403 Forbidden"), []
    with pytest.raises(InputError, match=r"a\.txt: .*ACCESS_DENIED"):
        location.files()
    assert len(s3.signatures) == 1
    monkeypatch.setattr(client, "OUTAGE_SECONDS", 0.05)
    s3.fault = lambda _: "503 Service Unavailable"
    with pytest.raises(InputError, match=r"a\.txt: .*503"):
        location.files()


@pytest.mark.usefixtures("short_waits")
def test_an_endpoint_that_never_answered_is_not_waited_for(s3, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(InputError, match=r"s3://bucket/works: .*NETWORK_CONNECTION"):
        Location.parse("s3://bucket/works").files()


def test_parquet_from_s3_fetches_only_the_needed_columns(db, s3):
    path = Path("s/data/parquet/works/updated_date=2026-03-01/part_0000.parquet")
    write_parquet(path, [work(n, abstract=os.urandom(300_000).hex()) for n in range(8)])
    write_manifest(path.parents[1])
    assert db.count(Method(db, upload(s3, "s")).works) == 8
    assert s3.bytes_sent < path.stat().st_size / 4


def test_a_missing_prefix_is_named(db, s3):
    url = upload(s3, small_world()[0])
    with pytest.raises(InputError, match=f"{url}/nothing: no such file or folder"):
        db.count(Method(db, f"{url}/nothing").works)


def test_oca_metrics_reads_urls(db, s3):
    Path("out").mkdir()
    db.write_parquet(Method(db, small_world()[0]).merged, Path("out/merged.parquet"))
    url = upload(s3, "out")
    http = f"{s3.url}/{url.removeprefix('s3://')}"
    written = set()
    for source in (
        "out/merged.parquet",
        f"{url}/merged.parquet",
        f"{url}/m*.parquet",
        f"{http}/merged.parquet",
    ):
        command("oca-metrics", "--parquet", source, "--year", 2020)
        written.add(Path("indicators_field_2020-2020.csv").read_text())
    assert len(written) == 1
    error = command("oca-metrics", "--parquet", f"{http}/none.parquet?token=secret", status=1).err
    assert "none.parquet: the server answered 40" in error
    assert "secret" not in error


def test_entities_from_s3_give_the_local_rows(db, s3):
    snapshot = write_entities(small_world()[0], funders=[entity("F1"), entity("F2")])
    url = upload(s3, snapshot)
    rows = by("id", load_entities(db, url, "funders")[0])
    assert len(rows) == 2
    assert rows == by("id", load_entities(db, snapshot, "funders")[0])
    assert load_entities(db, url, "awards")[1].warnings == [NO_SUCH_FOLDER]
