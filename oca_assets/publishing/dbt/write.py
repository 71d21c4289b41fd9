"""Writing the project. A file that the user has changed or added is never touched."""

from collections.abc import Collection, Mapping
from pathlib import Path

from oca_assets.core.errors import InputError
from oca_assets.core.outputs import Output
from oca_assets.core.progress import log
from oca_assets.publishing.dbt.models import DETAILS, MODELS, REFERENCES, Model, models_filled_by
from oca_assets.publishing.dbt.properties import model_properties, profiles, source_properties
from oca_assets.publishing.release import SHARED_TABLES
from oca_assets.schema.columns import Table
from oca_assets.schema.sources import OPENALEX_SCAN
from oca_assets.sources.openalex.scan import has_details, has_references
from oca_assets.storage.history import history_views
from oca_assets.storage.home import refuse_as_database_path
from oca_assets.storage.results import Results

PROJECT_FILE = "dbt_project.yml"
_FIXED = Path(__file__).with_name("project")
_IGNORED = "target/\nlogs/\ndbt_packages/\n.user.yml\nwarehouse.duckdb*\n"
_FLAGS = {
    **dict.fromkeys((DETAILS, "outputs", "topic_leaders"), " --observatory"),
    REFERENCES: " --citations",
    "journal_scores": "",
}


def write_project(results: Results, folder: Path) -> None:
    # dbt-duckdb reads its database's path as a URL, and would fail with no word of why.
    if {"#", "?"} & set(str(folder.resolve())):
        raise InputError(folder.resolve(), "dbt cannot build where the path has a # or a ?")
    refuse_as_database_path(results.home.path)  # moved there, it keeps its outdated catalog
    tables = _current_tables(results)
    (scan,) = results.tables.of(OPENALEX_SCAN.name)
    columns = {DETAILS: has_details(scan), REFERENCES: has_references(scan)}
    filled = [column for column, is_filled in columns.items() if is_filled]
    models = models_filled_by({*filled, *(table.name for table in tables)})

    files = {
        path.relative_to(_FIXED).as_posix(): path.read_text("utf-8") for path in _FIXED.rglob("*.*")
    }
    files |= {".gitignore": _IGNORED, "profiles.yml": profiles(results.home.path)}
    # A file for each, so that an edit to one keeps no other from being brought up to date.
    for table in tables:
        files[f"models/sources/{table.name}.yml"] = source_properties(
            table, results.periods, filled
        )
    for model in models:
        files[f"models/{model.folder}/{model.name}.sql"] = model.sql
        files[f"models/{model.folder}/{model.name}.yml"] = model_properties(model)

    _write(Output(folder, "oca dbt"), files)
    log.info(f"Wrote {folder}: {len(tables)} sources and {len(models)} models")
    _name_what_is_missing(models)


def _current_tables(results: Results) -> list[Table]:
    """Those of the scan's release."""
    if not results.partitions(OPENALEX_SCAN):
        raise InputError(results.home.path, "has no tables yet; `oca run` builds them")
    results.require(OPENALEX_SCAN)
    for table in SHARED_TABLES:
        results.require(if_current=[table])
    return [*filter(results.has, SHARED_TABLES), *history_views(results.home, results.manifest)]


def _write(output: Output, files: Mapping[str, str]) -> None:
    folder, ours = output.folder, output.own_files()
    existing = {name for name in files if (folder / name).is_file()}
    edited = {n for n in existing - ours if (folder / n).read_bytes() != files[n].encode()}
    if PROJECT_FILE in edited and not ours and edited == existing:
        raise InputError(folder, "holds another dbt project; write to another place")
    moved = _moved(folder, files.keys() - existing, ours)
    with output.writing(replacing=lambda name: True) as aside:
        for name in files.keys() - edited - moved:
            (aside / name).parent.mkdir(parents=True, exist_ok=True)
            (aside / name).write_bytes(files[name].encode())
    if kept := sorted(edited | moved):
        log.warning(f"Kept as you changed or moved them: {', '.join(kept)}")


def _moved(folder: Path, absent: Collection[str], ours: Collection[str]) -> set[str]:
    """dbt refuses two models of one name, so one that is in another folder is not written again."""
    theirs = {
        path.name
        for path in folder.glob("models/**/*.*")
        if path.relative_to(folder).as_posix() not in ours
    }
    return {name for name in absent if name.startswith("models/") and Path(name).name in theirs}


def _name_what_is_missing(written: Collection[Model]) -> None:
    names = {model.name for model in written}
    by_flag: dict[str, list[str]] = {}
    for model in MODELS:
        if model.name not in names:
            by_flag.setdefault(_FLAGS.get(model.needs[0], " --entities"), []).append(model.name)
    for flag, missing in by_flag.items():
        log.info(f"After `oca run{flag}`, it would also write {', '.join(missing)}")
