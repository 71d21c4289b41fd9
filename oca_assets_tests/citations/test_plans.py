"""A join holds one of its sides in memory, and at real size that must not be the works' lists."""

import json

from oca_assets.core.database import Database
from oca_assets.core.sql import literal
from oca_assets_tests.support.commands import oca, small_run
from oca_assets_tests.support.inputs import URL, record, work, write, write_snapshot
from oca_assets_tests.support.observatory import by_

_LISTS = ("details", "referenced_works")


def reads_of_lists(node, is_held=False):
    """For each read of the scan's lists, whether a join holds its rows."""
    read = json.dumps(node["extra_info"].get("Projections", ""))
    if node["name"] == "READ_PARQUET" and any(name in read for name in _LISTS):
        yield is_held
    for place, child in enumerate(node["children"]):
        yield from reads_of_lists(child, is_held or ("JOIN" in node["name"] and place == 1))


def test_the_works_lists_only_stream_past_the_graphs_joins(monkeypatch):
    reads = []

    def explaining(method):
        def explained(db, rows, *arguments, **options):
            query = f"EXPLAIN (FORMAT json) {literal(rows)}"
            if "works-" in query and "citation_nodes" in query:
                ((_, plan),) = db.connection.execute(query).fetchall()
                reads.extend(reads_of_lists(json.loads(plan)[0]))
            return method(db, rows, *arguments, **options)

        return explained

    for name in ("store", "write_parquet"):
        monkeypatch.setattr(Database, name, explaining(getattr(Database, name)))
    works = [work(n, authorships=[by_(n)], referenced_works=[f"{URL}W1"]) for n in range(1, 101)]
    # DuckDB expects so few works to pass the filters that these articles look like the larger side.
    dump = write("dump.jsonl", [record(f"A{n}", f"10.1/w{n}") for n in range(1, 21)])
    groups = "--observatory", "--citations", "--scielo", dump
    oca(*small_run("home", write_snapshot("snapshot", works), *groups))
    assert reads == [False, False]  # for the nodes, and for the references
