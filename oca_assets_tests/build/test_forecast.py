"""What a run says before it begins."""

import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from oca_assets.core.files import Location
from oca_assets.sources.openalex import size
from oca_assets_tests.support.commands import file_versions
from oca_assets_tests.support.inputs import work, write, write_manifest, write_parquet


@pytest.mark.slow
def test_a_run_says_what_it_reads_and_stops_if_the_disk_lacks_room(run, monkeypatch):
    part = write("openalex/data/jsonl/works/updated_date=2026-03-01/part_0001.gz", [work(99)])
    write_manifest(part.parents[1])
    before = file_versions("home/tables") | file_versions("home/cache")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=100))

    error = run("home", status=1).err
    assert f"This run reads {part.stat().st_size} B in 1 file, and needs about" in error
    assert re.search(r"home: its disk has 100 B free, and this run needs about [\d.]+ KB", error)
    assert file_versions("home/tables") | file_versions("home/cache") == before

    monkeypatch.setenv("OCA_CHECK_DISK", "0")
    assert "Done" in run("home").out


@pytest.mark.parametrize("name", ["part.gz", "part.jsonl", "part.parquet"])
def test_the_works_are_estimated_from_a_sample(name, monkeypatch):
    monkeypatch.setattr(size, "_SAMPLE_BYTES", 40_000)
    for folder in ("a", "b"):
        path = Path("snapshot", folder, name)
        works = [work(n, year=2020 + n % 2) for n in range(3000)]
        write_parquet(path, works[:30]) if "parquet" in name else write(path, works)
    expected = 60 if "parquet" in name else 6000
    found = size.estimate_works(Location.parse("snapshot").files(), range(2015, 2021))
    assert found == pytest.approx((expected, expected / 2), rel=0.2)


def test_parquet_without_years_or_rows_is_left_for_the_scan_to_report():
    Path("snapshot").mkdir()
    for ids in ([], ["W1", "W2"]):
        pq.write_table(pa.table({"id": pa.array(ids, pa.string())}), "snapshot/part.parquet")
        assert size.estimate_works(Location.parse("snapshot").files(), [2020]) == (len(ids), 0)
