"""Any sequence of changes and runs leaves the rows that a new home would have."""

import contextlib
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from oca_assets import run
from oca_assets_tests.support.commands import all_rows
from oca_assets_tests.support.inputs import record, small_world, write

CORRECTIONS = ("link,C,,W21,", "set_journal,D,,,S2", "unlink,A,,W8,", "join,B,C,,")
CHANGES = st.one_of(
    st.tuples(st.just("release"), st.integers(2, 3)),
    st.tuples(st.just("corrections"), st.sets(st.sampled_from(CORRECTIONS), min_size=1)),
    st.tuples(st.just("dump"), st.sampled_from(["10.1/w1", "10.1/w22"])),
    st.tuples(st.just("windows"), st.sampled_from([(1,), (2, 4)])),
    st.tuples(st.just("min_publications"), st.integers(1, 12)),
    st.tuples(st.just("damage"), st.sampled_from(["merged_data", "article_links", "metrics"])),
)
# After each change comes a run of some years, or none.
STEPS = st.lists(
    st.tuples(CHANGES, st.sampled_from([None, (2019, 2019), (2019, 2020)])), min_size=3, max_size=4
)


def change(kind, value, chosen):
    if kind == "release":
        small_world(citations=value, date=f"2026-1{value - 1}-14")
    elif kind == "corrections":
        lines = "action,pid,other_pid,work_id,journal_id", *sorted(value)
        chosen["corrections"] = write("c.csv", "\n".join(lines))
    elif kind == "dump":
        write("articles.jsonl", [record("A", value), record("C")])
    elif kind == "damage":
        for path in Path("home/tables", value).iterdir():
            path.write_bytes(b"damaged")
    else:
        chosen[kind] = value


def refresh(home, chosen, years=(2019, 2020)):
    inputs = {"openalex": "openalex", "scielo": "articles.jsonl", "levels": "field"}
    run(home=home, start_year=years[0], end_year=years[1], **inputs, **chosen)


@settings(max_examples=2)
@given(STEPS)
def test_any_sequence_of_changes_and_runs_equals_a_new_home(steps):
    with contextlib.chdir(tempfile.mkdtemp(dir=Path.cwd())):
        small_world()
        chosen = {"windows": (2,)}
        refresh("home", chosen)
        for (kind, value), years in steps:
            change(kind, value, chosen)
            if years:
                refresh("home", chosen, years)
        refresh("home", chosen), refresh("new", chosen)
        assert all_rows("home") == all_rows("new")
