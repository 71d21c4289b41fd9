"""The models of the dbt project in `OCA_DBT_PROJECT`, as assets below our tables."""

import sysconfig
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

import dagster as dg
from filelock import FileLock

from oca_assets.core.errors import InputError, OcaError
from oca_assets.core.settings import Settings
from oca_assets.defs.resources import ALL_RESULTS
from oca_assets.publishing.dbt.properties import REFERENCES_TEST, home_arguments
from oca_assets.publishing.dbt.write import PROJECT_FILE

try:
    from dagster_dbt import DagsterDbtTranslator, DbtCliResource, dbt_assets
    from packaging.version import Version
except ImportError:
    raise OcaError("OCA_DBT_PROJECT needs the extra `dbt`: pip install '.[dbt]'") from None


class _Dbt(DbtCliResource):
    @property
    def _cli_version(self) -> Version:
        # dagster-dbt would run `dbt --version` in every step, and that asks the internet for news.
        return Version(metadata.version("dbt-core"))


class _Translator(DagsterDbtTranslator):
    def __init__(self, taken: set[dg.AssetKey]) -> None:
        super().__init__()
        self._taken = taken

    def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
        key = super().get_asset_key(dbt_resource_props)
        clashes = dbt_resource_props["resource_type"] != "source" and key in self._taken
        return key.with_prefix("dbt") if clashes else key

    def get_asset_spec(self, *arguments: Any, **options: Any) -> dg.AssetSpec:
        """The models read the published tables, so in one launch they wait until that is done."""
        spec = super().get_asset_spec(*arguments, **options)
        return spec if spec.key in self._taken else spec.merge_attributes(deps=[ALL_RESULTS])

    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str:
        return super().get_group_name(dbt_resource_props) or "dbt"


def dbt_definitions(project: Path, settings: Settings, ours: dg.Definitions) -> dg.Definitions:
    if not (project / PROJECT_FILE).is_file():
        raise InputError(project, "has no dbt project (OCA_DBT_PROJECT); `oca dbt DIR` writes one")
    project = project.resolve()
    resource = _Dbt(
        project_dir=str(project),
        # That of this environment, which need not be on the PATH.
        dbt_executable=str(Path(sysconfig.get_path("scripts"), "dbt")),
    )
    home = home_arguments(settings.home.resolve())
    taken = {
        key
        for asset in ours.assets or ()
        if isinstance(asset, dg.AssetsDefinition)
        for key in asset.keys
    }

    @dbt_assets(
        manifest=_manifest(resource, project, home),
        # Not the tests of the sources' keys: our own assets have checked those.
        select=f"resource_type:model resource_type:seed resource_type:snapshot {REFERENCES_TEST}",
        dagster_dbt_translator=_Translator(taken),
        backfill_policy=dg.BackfillPolicy.single_run(),
    )
    def dbt_models(context: dg.AssetExecutionContext, dbt: DbtCliResource) -> Iterator[Any]:
        yield from dbt.cli(["build", *home], context=context).stream()

    return dg.Definitions(assets=[dbt_models], resources={"dbt": resource})


def _manifest(dbt: DbtCliResource, project: Path, arguments: list[str]) -> dict[str, Any]:
    """Parsed at every load, so that the graph shows the models as they are now."""
    target = project / "target"
    target.mkdir(exist_ok=True)
    with FileLock(target / ".parse.lock"):
        parse = dbt.cli(["parse", "--quiet", *arguments], target_path=target).wait()
        return dict(parse.get_artifact("manifest.json"))
