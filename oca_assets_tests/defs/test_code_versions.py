"""Which edits to the code make which tables out of date."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from oca_assets.core import code_version
from oca_assets.core.sql import PACKAGE
from oca_assets.schema.tables import TABLES

_PROGRAM = """
import json
from oca_assets.core.code_version import code_version
from oca_assets.core.settings import Settings
from oca_assets.defs.origins import own_facts
from oca_assets.schema.tables import tables_of
settings = Settings(observatory=True)
versions = {table.name: own_facts(table, settings) for table in tables_of(settings)}
print(json.dumps(versions | {"the cache": code_version("sources/openalex/reader.py", "convert")}))
"""


def versions():
    return json.loads(subprocess.check_output([sys.executable, "-c", _PROGRAM]))


@pytest.mark.slow
def test_a_table_has_the_version_of_its_own_code():
    package = shutil.copytree(PACKAGE, Path("oca_assets"))
    before = versions()

    def changed(*edits):
        nonlocal before
        for name, old, new in edits:
            text = (package / name).read_text()
            assert old in text
            (package / name).write_text(text.replace(old, new, 1))
        earlier, before = before, versions()
        return {name for name in before if before[name] != earlier[name]}

    assert not changed(
        ("sources/openalex/works.sql", "SELECT", "-- It's a note.\nSELECT"),
        ("sources/openalex/reader.py", "def convert(", "# A note.\ndef convert("),
        ("sources/lines.py", "\ndef ", "\ndef for_a_new_source(): ...\ndef "),
        ("sources/macros.sql", "CREATE", "CREATE MACRO for_a_new_source(x) AS x;\nCREATE"),
        ("schema/common.py", "The year of publication.", "Its year."),
    )
    assert changed(
        ("observatory/topic_ranks.sql", "count(*)", "count(1)"),
        ("indicators/bootstrap.py", "RESAMPLES = 1000", "RESAMPLES = 2000"),
    ) == {"topic_leaders", "journal_scores", "entity_metrics"}
    assert "scielo_articles" in changed(("linking/section_names.txt", "\n", "\nA new name\n"))
    assert {"the cache", "openalex_scan", "scielo_articles"} <= changed(
        (
            "sources/macros.sql",
            "CREATE MACRO bare_doi(text) AS ",
            "CREATE MACRO bare_doi(text) AS '' || ",
        )
    )


def test_every_query_of_the_method_is_part_of_a_version():
    """One that is named in a way that the versions cannot follow would change rows unnoticed."""
    reached = set()
    for table in TABLES:
        for file in PACKAGE.glob("defs/assets/*.py"):
            if code_version.defines(file, table.name):
                reached |= {path for path, _ in code_version.pieces(file, table.name)}
    queries = {
        path
        for package in ("sources", "linking", "indicators", "observatory", "citations")
        for path in (PACKAGE / package).rglob("*.sql")
        if path.name != "macros.sql"
        and path.parent.name != "fetch"  # a fetch builds no table
        and not path.name.startswith(("evaluation_", "citing_"))  # nor do these answers
    }
    only_in_checks = {
        path
        for path in queries
        if any(path.name in checks.read_text() for checks in PACKAGE.rglob("checks.py"))
    }
    assert queries - reached - only_in_checks == set()
