"""A table's `code_version` must change whenever the code that it reaches does.

`code_versions.json` has each version with a digest of that code. After raising a version, run
`make docs`. If an edit can change no row, keep the version and name the table:

    python -m oca_assets_tests.defs.test_code_versions TABLE...
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from oca_assets.build.batch import SCORED_BY
from oca_assets.core.settings import Settings
from oca_assets.core.sql import PACKAGE
from oca_assets.defs.project import recipes_of
from oca_assets.sample.home import SAMPLE_VERSION
from oca_assets.sources.articlemeta import records
from oca_assets.sources.entities import folder
from oca_assets.sources.fetch.whole import is_by_unit
from oca_assets.sources.inputs import SOURCE_OF_FACT
from oca_assets.sources.linked import dumps
from oca_assets.sources.openalex import scan
from oca_assets_tests.support.reached_code import digest_of, named, pieces

RECORDED = Path(__file__).with_name("code_versions.json")
RECIPES = recipes_of(Settings(entities=True, observatory=True, citations=True))
# What is kept between runs beside the tables: a version, and the code that it is the version of.
CACHES = {
    "scan_cache": (scan.CACHE_VERSION, named(scan.__name__, "convert")),
    "entities_cache": (folder.CACHE_VERSION, named(folder.__name__, "convert")),
    "dumps_cache": (dumps.CACHE_VERSION, named(dumps.__name__, "_lines", "_typed")),
    "scielo_cache": (
        records.CACHE_VERSION,
        named(records.__name__, "open_articlemeta", "_batches"),
    ),
    "sample": (SAMPLE_VERSION, named("oca_assets.sample.corpus", "write_demo")),
}


def roots_of(recipe):
    roots = named(recipe.rows.__module__, recipe.rows.__name__)
    if "source" in recipe.parameters:
        reader = SOURCE_OF_FACT[recipe.table.inputs[0]].reader
        roots += named(reader.__module__, *reader.__code__.co_names)
    if recipe.deps is SCORED_BY:
        roots += named("oca_assets.indicators.cohorts", "Cohorts")
        roots += named("oca_assets.indicators.partial", "of_whole_journals")
    if is_by_unit(recipe.table):
        roots += named("oca_assets.sources.fetch.whole", "whole_units")
    tables = (PACKAGE / "schema").glob("*.py")
    modules = [f"oca_assets.schema.{file.stem}" for file in tables if file.stem != "__init__"]
    return roots + [p for module in modules for p in named(module, recipe.table.name.upper())]


def versions():
    found = {name: (r.code_version, roots_of(r)) for name, r in RECIPES.items()} | CACHES
    return {name: f"{version} {digest_of(roots)}" for name, (version, roots) in found.items()}


def test_each_version_is_recorded_with_the_code_that_it_reaches():
    assert versions() == json.loads(RECORDED.read_text()), __doc__


def test_only_a_raised_version_is_recorded_unasked():
    before = {"a": "1 x", "b": "1 x", "c": "1 x", "gone": "1 x"}
    now = {"a": "2 y", "b": "1 y", "c": "1 y", "new": "1 y"}
    assert recorded(before, now, same_rows=["c"]) == now | {"b": "1 x"}


@pytest.mark.slow
def test_which_edits_demand_a_new_version():
    package = shutil.copytree(PACKAGE, Path("oca_assets"))
    program = f"import json, {__name__} as this; print(json.dumps(this.versions()))"
    before = versions()

    def changed(*edits):
        nonlocal before
        for name, old, new in edits:
            text = (package / name).read_text()
            assert old in text
            (package / name).write_text(text.replace(old, new, 1))
        environment = {"PYTHONPATH": f".:{Path(__file__).parents[2]}"}
        printed = subprocess.check_output([sys.executable, "-c", program], env=environment)
        earlier, before = before, json.loads(printed)
        return {name for name in before if before[name] != earlier[name]}

    assert not changed(
        ("sources/openalex/works.sql", "SELECT", "-- It's a note.\nSELECT"),
        ("sources/openalex/reader.py", "def convert(", "# A note.\ndef convert("),
        ("sources/macros.sql", "CREATE", "CREATE MACRO for_a_new_source(x) AS x;\nCREATE"),
        ("schema/common.py", "The year of publication.", "Its year."),
    )
    assert changed(
        ("observatory/topic_ranks.sql", "count(*)", "count(1)"),
        ("indicators/bootstrap.py", "RESAMPLES = 1000", "RESAMPLES = 2000"),
    ) == {"topic_leaders", "journal_scores", "entity_metrics", "language_comparisons"}
    assert {"scielo_articles", "citation_nodes", "citation_links"} <= changed(
        ("linking/section_names.txt", "\n", "\nA new name\n"),
        ("schema/citations.py", "BUCKETS = 1021", "BUCKETS = 1031"),
    )
    macro = "CREATE MACRO bare_doi(text) AS "
    edit = "sources/macros.sql", macro, f"{macro}'' || "
    assert {"scan_cache", "openalex_scan", "scielo_articles"} <= changed(edit)


def test_every_query_of_the_method_is_part_of_a_version():
    """One that is named in a way that the digests cannot follow would change rows unnoticed."""
    reached = {path for recipe in RECIPES.values() for path, _ in pieces(roots_of(recipe))}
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


def test_a_table_with_keys_from_duckdbs_hash_has_its_version_in_the_origin():
    def has_version(recipe):
        above = (RECIPES[t.name] for t in recipe.upstream(Settings(observatory=True)))
        return "duckdb" in recipe.own_facts(Settings()) or any(map(has_version, above))

    hashing = [recipe for recipe in RECIPES.values() if recipe.table.declares("entity_number")]
    assert {"people", "output_entities"} <= {recipe.table.name for recipe in hashing}
    assert all(map(has_version, hashing))


def recorded(before, now, same_rows):
    def is_unraised(name):
        return name in before and before[name].split()[:-1] == now[name].split()[:-1]

    return {n: before[n] if is_unraised(n) and n not in same_rows else now[n] for n in now}


if __name__ == "__main__":
    found = recorded(json.loads(RECORDED.read_text()), versions(), sys.argv[1:])
    RECORDED.write_text(json.dumps(found, indent=2, sort_keys=True) + "\n")
