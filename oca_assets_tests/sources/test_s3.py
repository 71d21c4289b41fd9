"""A snapshot read in place from S3."""

import os
import uuid
from pathlib import Path

import pytest

from oca_assets.core.errors import InputError
from oca_assets_tests.support.commands import command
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
    assert {"dummy-key" in (signature or "") for signature in s3.signatures} == {signed}


def test_parquet_from_s3_fetches_only_the_needed_columns(db, s3):
    path = Path("s/data/parquet/works/updated_date=2026-03-01/part_0000.parquet")
    write_parquet(path, [work(n, abstract=os.urandom(100_000).hex()) for n in range(8)])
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
