"""The settings of the method that a home was built with."""

from oca_assets.core.environment import variable
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import ARTICLES_ALONE, METHOD, Settings, as_typed
from oca_assets.schema.columns import Table
from oca_assets.schema.tables import TABLES_BY_NAME, tables_of
from oca_assets.storage.manifest import StoredPartition, Tables
from oca_assets.storage.origins import Origin, settings_facts


def chosen_settings(table: Table, origin: Origin, defaults: Settings | None = None) -> list[str]:
    """The table's settings of the method that are not at their defaults in this origin."""
    names = [name for name in table.settings if name in METHOD and name in origin]
    usual = settings_facts(defaults or Settings(), names)
    return [name for name in names if origin[name] != usual[name]]


def refuse_forgotten_method(published: Tables, settings: Settings) -> None:
    """A forgotten variable must not rebuild the home under another method."""
    forgotten = {
        name: stored.origin[name]
        for name, stored in _changed(published, settings).items()
        if name not in settings.model_fields_set and name in _chosen(stored)
    }
    if forgotten:
        them = "it" if len(forgotten) == 1 else "them"
        raise OcaError(
            f"{settings.home} was built with {_as_variables(forgotten)}, which this run lacks. "
            f"Nothing was changed. Give {them} again or, to go back to the default, give "
            f"{_as_variables(settings_facts(settings, forgotten))}"
        )


def method_changes(published: Tables, settings: Settings) -> list[str]:
    """In words, each setting that a run will change."""
    changed = _changed(published, settings)
    return [
        f"{variable(name)} was {as_typed(changed[name].origin[name])} and is now {as_typed(value)}"
        + ("" if name in settings.model_fields_set else ", the new default")
        for name, value in settings_facts(settings, changed).items()
    ]


def _changed(published: Tables, settings: Settings) -> dict[str, StoredPartition]:
    """Each setting that has another value now, with the latest partition that it decided."""
    used = [name for name in METHOD if any(name in t.settings for t in tables_of(settings))]
    latest = {
        name: stored
        for stored in published.all
        if stored.table in TABLES_BY_NAME
        for name in TABLES_BY_NAME[stored.table].settings
        if name in stored.origin
    }
    return {
        name: latest[name]
        for name, value in settings_facts(settings, used).items()
        if name in latest and latest[name].origin[name] != value
    }


def _chosen(stored: StoredPartition) -> list[str]:
    if stored.chosen is not None:
        return stored.chosen
    return chosen_settings(TABLES_BY_NAME[stored.table], stored.origin, Settings(**ARTICLES_ALONE))


def _as_variables(values: Origin) -> str:
    return " ".join(f"{variable(name)}={as_typed(value)}" for name, value in values.items())
