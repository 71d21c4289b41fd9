"""Real Redis, PostgreSQL and OpenSearch servers on loopback."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import requests

from oca_assets_tests.support.commands import free_port, is_listening, running, wait_until

# PostgreSQL and OpenSearch refuse to run as root.
_UNPRIVILEGED = (
    {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}
)


def needed(found, name):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"{name} is not installed; see .ci/run"
        )
    return found


@contextmanager
def _folder():
    with tempfile.TemporaryDirectory(prefix="oca-server-") as name:
        if _UNPRIVILEGED:
            shutil.chown(name, "nobody")
        yield Path(name)


@contextmanager
def redis():
    port = free_port()
    server = needed(shutil.which("redis-server"), "Redis")
    with running(
        server, "--bind", "127.0.0.1", "--port", port, "--save", "", stdout=subprocess.DEVNULL
    ):
        wait_until(lambda: is_listening(port))
        yield f"redis://127.0.0.1:{port}/0"


@contextmanager
def postgres():
    programs = needed(sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), "PostgreSQL")[
        -1
    ].parent
    port = free_port()
    with _folder() as folder:
        options = _UNPRIVILEGED | {
            "cwd": folder,
            "stdout": subprocess.DEVNULL,
            "stderr": subprocess.DEVNULL,
        }
        subprocess.run(
            [
                programs / "initdb",
                "-D",
                "data",
                "-U",
                "oca",
                "-A",
                "trust",
                "-E",
                "UTF8",
                "--no-locale",
                "-N",
            ],
            check=True,
            **options,
        )
        with running(
            programs / "postgres",
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            port,
            "-k",
            "",
            "-F",
            **options,
        ):
            ready = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
            wait_until(lambda: subprocess.run(ready).returncode == 0, every=0.2)
            yield f"postgresql://oca@127.0.0.1:{port}/postgres"


@contextmanager
def opensearch():
    """From the installation that OPENSEARCH_HOME names."""
    installed = needed(os.environ.get("OPENSEARCH_HOME"), "OpenSearch")
    port = free_port()
    with _folder() as folder:
        # A copy, because it writes into its own folder, and its user may not reach the original.
        home = shutil.copytree(installed, folder / "opensearch")
        (home / "plugins").mkdir(exist_ok=True)
        for path in [home, *home.rglob("*")] if _UNPRIVILEGED else ():
            shutil.chown(path, "nobody")
        settings = {
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": free_port(),
            "discovery.type": "single-node",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        java_home = Path(needed(shutil.which("java"), "Java")).resolve().parents[1]
        env = {
            "PATH": "/usr/bin:/bin",
            "OPENSEARCH_JAVA_HOME": str(java_home),
            "OPENSEARCH_JAVA_OPTS": "-Xms768m -Xmx768m",
        }
        arguments = [f"-E{name}={value}" for name, value in settings.items()]
        url = f"http://127.0.0.1:{port}"
        with running(
            home / "bin/opensearch",
            *arguments,
            env=env,
            cwd=home,
            stdout=subprocess.DEVNULL,
            **_UNPRIVILEGED,
        ) as server:

            def is_ready():
                assert server.poll() is None, "OpenSearch stopped"
                with suppress(requests.ConnectionError):
                    return requests.get(
                        f"{url}/_cluster/health?wait_for_status=yellow", timeout=60
                    ).ok

            wait_until(is_ready, 300, every=0.5)
            yield url
