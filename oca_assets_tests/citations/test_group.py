"""`--citations` as a switch: what it reads, what it leaves alone, and how it fails and resumes."""

import re
import shutil
import signal
import subprocess
import sys
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest
from pydantic import ByteSize, TypeAdapter

from oca_assets.core.settings import Settings
from oca_assets.sample.references import RING
from oca_assets.sources.openalex.scan import Scan
from oca_assets.storage.cache import Cache
from oca_assets_tests.support.commands import catalog, file_versions, oca, small_run, value
from oca_assets_tests.support.graph import citing
from oca_assets_tests.support.inputs import write, write_snapshot

FLAGS = [set(), {"observatory"}, {"citations"}, {"observatory", "citations"}]


def scan_with(flags, cache):
    return Scan(Settings(**dict.fromkeys(flags, True)), "openalex", Path(cache).absolute())


def what_it_holds(db, scan):
    works = db.parquet(*(part.path for part in scan._parts))
    (counts,) = works.aggregate("count(details), count(referenced_works)").fetchall()
    return {flag for flag, count in zip(("observatory", "citations"), counts, strict=True) if count}


def test_the_scan_is_read_again_only_for_what_it_lacks_and_never_loses_any(db):
    write_snapshot("openalex", [citing(1, 2)])
    for number, (first, second) in enumerate(product(FLAGS, FLAGS)):
        scan_with(first, f"cache{number}").read_files(db, Path.cwd())
        scan = scan_with(second, f"cache{number}")
        assert bool(scan.uncached()) == bool(second - first)
        scan.read_files(db, Path.cwd())
        assert what_it_holds(db, scan) == first | second
        assert scan.fingerprint() == scan_with(first, "elsewhere").fingerprint()


def test_a_damaged_file_gets_back_all_that_its_name_promises(db):
    write_snapshot("openalex", [citing(1, 2)])
    scan_with(FLAGS[-1], "cache").read_files(db, Path.cwd())
    (cached,) = Path("cache").iterdir()
    cached.write_bytes(b"damaged")
    scan = scan_with(set(), "cache")
    scan.read_files(db, Path.cwd())
    assert what_it_holds(db, scan) == FLAGS[-1]


def test_the_demos_links_recount_its_citations_exactly(demo):
    wrong = """
        SELECT output_id FROM citation_nodes
        LEFT JOIN (SELECT cited_id AS output_id, sum(references_count) AS n FROM citation_links
                   GROUP BY ALL) USING (output_id)
        WHERE coalesce(n, 0) <> citations_total
        """
    assert catalog(demo, wrong) == []
    by_year = """
        SELECT entry.year AS year, sum(entry.citations) AS n
        FROM (SELECT unnest(citations_by_year) AS entry FROM openalex_scan) GROUP BY 1 ORDER BY 1
        """
    recounted = "SELECT citing_year AS year, sum(references_count) AS n FROM citation_links"
    assert catalog(demo, by_year) == catalog(demo, f"{recounted} GROUP BY 1 ORDER BY 1")

    read = value(demo, "SELECT sum(len(referenced_works)) FROM openalex_scan")
    links = value(demo, "SELECT count(*) FROM citation_links")
    accounts = {
        r["outcome"]: r["references_count"] for r in catalog(demo, "FROM citation_accounts")
    }
    assert (sum(accounts.values()), accounts["link"]) == (read, links)
    assert accounts["same_link"] > 100
    summary = (demo.parent / "stdout").read_text()
    assert f"{read:,} references read = {links:,} links + {read - links:,} dropped" in summary


def test_the_documented_queries(demo):
    page = Path(__file__).parents[2].joinpath("docs/citations.md").read_text()
    links, flows = (catalog(demo, sql) for sql in re.findall(r"(?s)```sql\n(.*?)```", page)[:2])
    cited = value(
        demo, "SELECT citations_total FROM citation_nodes WHERE output_number = 9000000010"
    )
    assert sum(link["references_count"] for link in links) == cited > 0
    assert {flow["citing_journal_id"] for flow in flows[:3]} >= set(RING[1:])


def circle(cited=3):
    """Each of 24 works cites the next three."""
    works = [
        citing(100 * n, *(100 * ((n + step) % 24) for step in (1, 2, 3)), journal=1 + n % 2)
        | {"cited_by_count": cited}
        for n in range(24)
    ]
    return write_snapshot("openalex", works[:8], works[8:16], works[16:])


@pytest.mark.slow
def test_switching_it_on_and_off_leaves_other_tables_alone_and_a_subset_is_refused(monkeypatch):
    without = small_run("home", circle())
    oca(*without)
    assert not list(Path("home").rglob("*citation*"))
    assert value("home", "SELECT count(referenced_works) FROM openalex_scan") == 0
    tables = {p: v for p, v in file_versions("home/tables").items() if "scan" not in str(p)}
    oca(*without, "--citations")
    assert tables.items() <= file_versions("home/tables").items()
    cache = file_versions("home/cache")
    assert " 0 built" in oca(*without).out
    monkeypatch.setenv("OCA_CITATIONS", "true")
    assert " 0 built" in oca(*without).out
    assert file_versions("home/cache") == cache

    circle(cited=7)
    error = oca(*without, status=1).err.splitlines()[-1]
    assert "the recount check failed: the links hold 72 citations (42.8%)" in error
    assert "needs a whole release" in error
    assert value("home", "SELECT max(citations_total) FROM merged_data") == 3
    assert set(Path("home/cache/citation_links").iterdir()) <= cache.keys()


@pytest.mark.slow
def test_years_that_are_not_built_have_a_network_and_a_subset_says_what_it_counts():
    works = [citing(n, 1 + n % 3, year=2015, journal=n, cited=1) for n in (1, 2, 3)]
    run = small_run("home", write("works.jsonl", [*works, citing(4)]), "--citations")
    assert "indicators and scores count only these works" in oca(*run).out

    oca("export", "--home", "home", "--out", ".", "--format", "vosviewer", "--end-year", 2015)
    assert Path("vosviewer_journals_network.txt").read_text() == "1\t2\t1\n1\t3\t1\n2\t3\t1\n"


def run_until_the_disk_is_full(monkeypatch, arguments, at):
    def add_or_fail(cache, key, finished, add=Cache.add):
        if key.startswith(at):
            raise OSError(28, "No space left on device")
        add(cache, key, finished)

    with monkeypatch.context() as patched:
        patched.setattr(Cache, "add", add_or_fail)
        oca(*arguments, "--citations", status=1)


@pytest.mark.slow
def test_unfinished_shards_serve_only_their_own_inputs(monkeypatch):
    def forecast():
        with monkeypatch.context() as patched:
            patched.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
            said = oca(*without, "--citations", status=1).err
        return TypeAdapter(ByteSize).validate_python(re.search(r"needs about (\S+ \w+)", said)[1])

    without = small_run("home", circle())
    run_until_the_disk_is_full(monkeypatch, without, at="links-")
    assert list(Path("home/cache/citation_links").glob("references-*"))
    # For each of 24 works, the graph takes 120 bytes while it is built, and the rest 43.
    assert forecast() < 24 * 120

    write_snapshot("openalex", [citing(1, 2), citing(2, cited=1)], [citing(3)], [citing(4)])
    run_until_the_disk_is_full(monkeypatch, without, at="cited_outputs-")
    assert list(Path("home/cache/journal_indicators").iterdir())
    links = Path("home/cache/citation_links").glob("links-*")
    assert [pq.read_table(file)["cited_number"].to_pylist() for file in links] == [[2]]

    circle()
    oca(*without)
    assert {path.parent.name for path in Path("home/cache").glob("*/*")} == {"openalex_scan"}


_KILLED_RUN = """
import os, signal, sys
from oca_assets.cli.oca import main
from oca_assets.core import shards
from oca_assets.storage.cache import Cache

def add_or_die(cache, key, finished, add=Cache.add):
    if key.startswith(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)
    print(key, flush=True)
    add(cache, key, finished)

Cache.add, shards.BUDGET = add_or_die, 1.5e-6
main(sys.argv[2:])
"""


@pytest.mark.slow
def test_a_killed_run_makes_no_finished_shard_again(monkeypatch):
    arguments, made = small_run("home", circle(), "--citations", "--memory", "3GB"), []
    for moment in ("references-002", "links-003", "flows-002"):
        command = [sys.executable, "-c", _KILLED_RUN, moment, *arguments]
        killed = subprocess.run(command, capture_output=True, text=True)
        assert killed.returncode == -signal.SIGKILL, killed.stderr
        made += killed.stdout.split()
    add = Cache.add
    monkeypatch.setattr(Cache, "add", lambda *given: made.append(given[1]) or add(*given))
    monkeypatch.setattr("oca_assets.core.shards.BUDGET", 1.5e-6)
    assert "Flows: 1 of 3 shards are done already" in oca(*arguments).err
    assert len(made) == len(set(made))

    links = catalog("home", "SELECT citing_number, cited_number FROM citation_links ORDER BY ALL")
    expected = sorted((100 * n, 100 * ((n + step) % 24)) for n in range(24) for step in (1, 2, 3))
    assert [tuple(link.values()) for link in links] == expected
    assert value("home", "SELECT max(references_read) FROM citation_accounts") == 72
    assert value("home", "SELECT sum(links_count) FROM journal_citation_flows") == 72
    kept = {path.name.partition("-")[0] for path in Path("home/cache").glob("*citation*/*")}
    assert kept == {"versions", "nodes", "links"}
