import gc
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from oca_assets.core import shards
from oca_assets.core.database import scratch_database
from oca_assets.core.settings import Settings
from oca_assets.storage.commits import repair
from oca_assets_tests.support.commands import oca, process, small_run
from oca_assets_tests.support.inputs import small_world

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared/data"

# Before any fixture or child process: nothing of the developer's own set-up may reach a test, and
# no client may look beyond the servers that the tests start.
for name in [name for name in os.environ if name.startswith(("OCA_", "AWS_", "DAGSTER_"))]:
    del os.environ[name]
os.environ |= {"DAGSTER_DISABLE_TELEMETRY": "1", "AWS_EC2_METADATA_DISABLED": "true"}
os.environ |= {"NO_PROXY": "127.0.0.1,localhost", "no_proxy": "127.0.0.1,localhost"}

# Seeded, so that a failure repeats. No example leaves anything in the fixtures for the next.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_collection_finish():
    # The imported modules last, and looking through them again and again costs the tests' time.
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture(scope="session")
def _database():
    with scratch_database(Settings()) as (database, _):
        yield database


@pytest.fixture
def db(_database):
    """A connection of its own, to a database whose macros are defined only once."""
    threads, memory = _database.threads, _database.row("SELECT current_setting('memory_limit')")
    own = _database.for_thread()
    with own.connection:
        yield own
    _database.execute("SET threads = {{ n }}; SET memory_limit = {{ m }}", n=threads, m=memory[0])
    _database.execute("RESET max_temp_directory_size")


@pytest.fixture
def budget(db, monkeypatch):
    """Sets the bytes that a shard or a batch may take, and the most shards."""
    per_byte = shards.BUDGET / shards.budget(db)

    def set_to(size, most_shards=shards.MOST_SHARDS):
        monkeypatch.setattr(shards, "BUDGET", size * per_byte)
        monkeypatch.setattr(shards, "MOST_SHARDS", most_shards)

    return set_to


@pytest.fixture(scope="session")
def real_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the real records are not beside this checkout")
    return SHARED_DATA


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    snapshot, dump = small_world(folder)
    oca(*small_run(folder / "home", snapshot, "--scielo", dump))
    return folder


@pytest.fixture
def run(built_once):
    """`small_world` and a `home` built from it, in the working folder; and a way to run again."""
    shutil.copytree(built_once, ".", dirs_exist_ok=True)
    repair(Path("home"))

    def run_into(home, *more, status=0, **options):
        arguments = small_run(home, "openalex", "--scielo", "articles.jsonl", *more, **options)
        return oca(*arguments, status=status)

    return run_into


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The home of one `oca demo`, as a real process. Tests only read it."""
    # Parallel workers share the folder above their own, and so one demo.
    shared = tmp_path_factory.getbasetemp()
    folder = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "demo"
    folder.mkdir(exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "stdout").exists():
            result = process("oca", "demo", cwd=folder)
            assert result.returncode == 0, result.stderr
            (folder / "stderr").write_text(result.stderr)
            (folder / "stdout").write_text(result.stdout)
    return folder / "oca-demo"
