"""The readers' cost follows the size of their input: each case at n and at 10 n, under caps."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from oca_assets.core.database import scratch_database
from oca_assets.core.errors import InputError
from oca_assets.core.files import single_file
from oca_assets.core.settings import Settings
from oca_assets.sources.json_records import json_lines
from oca_assets.sources.titles import normal_title
from oca_assets.sources.workbook import load_workbook
from oca_assets_tests.support.inputs import write

CPU_SECONDS = 60
MEGABYTES = 250  # over what the process holds before it reads; the first Arrow table takes 45
HEADER = "journal_id,publication_year"


def records_in(content):
    return sum(map(len, json_lines(single_file(write("a.json", content)), None, ["results"])))


def journals_in(db, path):
    return db.count(load_workbook(db, path).rows)


def titles(db, n):
    assert normal_title("<a" + ' b="c"' * n) == "a" + "bc" * n
    assert normal_title('<a b="c ' * n) == "abc" * n
    assert normal_title("e" + "\u0301\u0323" * 10 * n) == "e"
    assert normal_title(f"a&#{'9' * n};b") == "ab"


def json_documents(db, n):
    with pytest.raises(InputError, match="nested too deeply"):
        records_in("[" * n + "]" * n)
    assert records_in(json.dumps([{"id": "x" * 100 * n}], indent=1)) == 1
    assert records_in(json.dumps({"results": [{}] * n})) == n


def long_workbook(db, n):
    rows = "".join(f"S{number},2020,Journal {number},1\n" for number in range(n))
    assert journals_in(db, write("j.csv", f"{HEADER},journal_title,is_scielo\n{rows}")) == n


def wide_workbook(db, n):
    names = ",".join(f"c{number}" for number in range(n // 25))
    rows = "".join(f"S{number},2020\n" for number in range(n))
    assert journals_in(db, write("j.csv", f"{HEADER},{names}\n{rows}")) == n


def sparse_workbook(db, n):
    """Each row has a cell in the last column there is, and the year is merged to the last row."""
    workbook = openpyxl.Workbook()
    workbook.active.append(HEADER.split(","))
    for number in range(n):
        workbook.active.append({"A": f"S{number}", "B": None if number else 2020, "XFD": "far"})
    workbook.active.merged_cells.add("B2:B1048576")
    workbook.save("j.xlsx")
    assert journals_in(db, Path("j.xlsx")) == n


CASES = {
    titles: 5_000,
    json_documents: 10_000,
    long_workbook: 12_500,  # 3.5 MB at 10 n
    wide_workbook: 1_000,
    sparse_workbook: 400,
}


def peak_megabytes():
    # getrusage would also count the peak of the process that started this one.
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
@pytest.mark.parametrize("case", [case.__name__ for case in CASES])
def test_cost_follows_the_input(case):
    checkout = {"PYTHONPATH": str(Path(__file__).parents[2])}  # the tests are not installed
    result = subprocess.run(
        [sys.executable, __file__, case], capture_output=True, text=True, env=os.environ | checkout
    )
    assert result.returncode == 0, result.stderr
    at_n, at_10_n = map(float, result.stdout.split())
    assert at_n < MEGABYTES / 2
    assert at_10_n < MEGABYTES


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    read = globals()[sys.argv[1]]
    with scratch_database(Settings(threads=2)) as (database, _):
        before = peak_megabytes()
        for size in (CASES[read], 10 * CASES[read]):
            read(database, size)
            print(peak_megabytes() - before)
