"""Only what a command wrote, and nobody has changed, is replaced or removed."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from oca_assets.core.errors import InputError
from oca_assets.core.outputs import LEDGER, Output
from oca_assets_tests.support.inputs import write

OUT = Path("out")


def publish(files, command="oca report", inputs=()):
    with Output(OUT, command, inputs=inputs).writing(replacing=lambda name: True) as aside:
        for name, text in files.items():
            write(aside / name, text)


def contents():
    files = (path for path in OUT.rglob("*") if path.is_file() and path.name != LEDGER)
    return {str(path.relative_to(OUT)): path.read_text() for path in files}


def test_earlier_files_go_and_the_users_stay():
    publish({"a": "1", "gone/b": "1", "data/c": "1", "data/edited": "1"})
    publish({"of another": "1"}, command="oca diff")
    theirs = {"data/edited": "mine", "data/notes": "mine", ".scratch/x.lock": "mine"}
    for name, text in theirs.items():
        write(OUT / name, text)
    publish({"a": "2"})
    assert contents() == theirs | {"a": "2", "of another": "1"}
    assert not (OUT / "gone").exists()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("edited", "out/edited: has been changed since oca report wrote it"),
        ("strange", "out/strange: is not a file as oca report wrote it"),
        ("of another", "is not a file as oca report wrote it"),
        ("dangling", "is not a file as oca report wrote it"),
        ("folder", "out/folder: is a folder"),
        ("strange/page", "strange: is a file, where a folder is needed"),
        ("read", "out/read: is an input of oca report"),
        ("home/tables/metrics/new", "is among a home's own files"),
    ],
)
def test_one_file_that_is_not_ours_stops_all(name, message):
    publish({"a": "1", "edited": "1", "read": "1", "folder/inner": "1"})
    publish({"of another": "1"}, command="oca diff")
    for theirs in ("edited", "strange", "home/oca-home.json"):
        write(OUT / theirs, "mine")
    (OUT / "dangling").symlink_to("nowhere")
    Path("link").symlink_to(OUT / "read")
    before = contents()
    with pytest.raises(InputError, match=message):
        publish({"a": "2", name: "2"}, inputs=["link"])
    assert contents() == before


def test_an_empty_or_equal_file_may_be_replaced():
    write(OUT / "empty", "")
    write(OUT / "equal", "1")
    publish({"empty": "1", "equal": "1"})
    assert contents() == {"empty": "1", "equal": "1"}


def test_a_ledger_cannot_lead_out_of_its_folder():
    publish({"a": "1"})
    outside = Path(write("outside", "1"))
    checksums = json.loads((OUT / LEDGER).read_text())["oca report"]["a"]
    names = ("../outside", str(outside.absolute()))
    write(OUT / LEDGER, json.dumps({"oca report": dict.fromkeys(names, checksums)}))
    publish({"b": "1"})
    assert outside.exists()


def test_a_kill_among_the_moves_is_cleared_up_by_the_next_run():
    publish({"a": "1", "b": "1", "c": "1"})
    script = """if True:
        import os, pathlib
        from oca_assets.core import outputs
        move = os.replace
        os.replace = lambda a, b: os._exit(9) if str(b) == "out/b" else move(a, b)
        with outputs.Output(pathlib.Path("out"), "oca report").writing() as aside:
            for name in "ab":
                (aside / name).write_text("2")
    """
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert (contents()["a"], contents()["b"]) == ("2", "1")
    assert len(os.listdir(OUT)) > 4
    publish({"a": "3", "b": "3"})
    assert sorted(os.listdir(OUT)) == [LEDGER, "a", "b"]


def test_a_writer_leaves_the_scratch_of_a_live_one_alone():
    with Output(OUT, "oca diff").writing() as aside:
        write(aside / "slow", "1")
        publish({"quick": "1"})
    assert contents() == {"slow": "1", "quick": "1"}
