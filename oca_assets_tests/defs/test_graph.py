"""The asset graph, as users select from it and depend on it."""

from datetime import UTC, datetime
from pathlib import Path

import dagster as dg

from oca_assets.core.settings import Settings
from oca_assets.defs.definitions import build_definitions
from oca_assets.schema.tables import tables_of
from oca_assets_tests.support.commands import catalog

SNAPSHOT = Path(__file__).with_name("graph.txt")
SETTINGS = Settings(
    openalex="snapshot",
    entities=True,
    observatory=True,
    citations=True,
    imports="imports.toml",
    search_url="https://localhost",
    start_year=2020,
    end_year=2021,
    levels="field,topic",
)


def partition_keys(definition):
    """The months as they were early in their first year."""
    return definition.get_partition_keys(datetime(2018, 2, 10, tzinfo=UTC)) if definition else []


def graph_as_text():
    definitions = build_definitions(SETTINGS)
    graph, lines = definitions.resolve_asset_graph(), []
    for key in sorted(graph.get_all_asset_keys()):
        node = graph.get(key)
        parts = {
            "partitions": partition_keys(node.partitions_def),
            "from": [parent.to_user_string() for parent in node.parent_keys],
            "checks": [check.name for check in node.check_keys],
        }
        lines.append(f"{key.to_user_string()} ({node.group_name})")
        lines += [f"  {name}: {' '.join(sorted(each))}" for name, each in parts.items() if each]
    lines += [f"job {job.name}" for job in definitions.jobs]
    lines += [f"sensor {s.name}: {s.default_status.value}" for s in definitions.sensors]
    lines += [f"schedule {s.name}: {s.default_status.value}" for s in definitions.schedules]
    return "\n".join(lines) + "\n"


def test_the_graph_is_the_one_in_the_snapshot():
    assert graph_as_text() == SNAPSHOT.read_text(), f"if that is meant, run python -m {__name__}"


def test_a_year_is_built_from_that_year_of_its_upstream_tables():
    names = {table.name for table in tables_of(SETTINGS)}
    specs = [
        s for s in build_definitions(SETTINGS).resolve_all_asset_specs() if s.key.path[0] in names
    ]
    mappings = {type(dep.partition_mapping) for spec in specs for dep in spec.deps}
    assert mappings == {type(None), dg.IdentityPartitionMapping}


def test_column_lists_have_every_column_by_its_name():
    specs = {s.key.path[0]: s for s in build_definitions(SETTINGS).resolve_all_asset_specs()}
    for table in tables_of(SETTINGS):
        names = [c.name for c in specs[table.name].metadata["dagster/column_schema"].columns]
        assert "{" not in "".join(names)
        if table.name == "metrics":
            assert {"top_5pct_window_3y_citations_threshold", "citations_YYYY"} <= set(names)


def test_a_home_lists_the_years_of_citations_that_its_tables_have(run):
    specs = build_definitions(
        SETTINGS.model_copy(update={"home": Path("home")})
    ).resolve_all_asset_specs()
    (spec,) = (each for each in specs if each.key.path == ["metrics"])
    listed = [column.name for column in spec.metadata["dagster/column_schema"].columns]
    assert listed == list(catalog("home", "FROM metrics")[0])


if __name__ == "__main__":
    SNAPSHOT.write_text(graph_as_text())
