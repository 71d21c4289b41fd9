"""What a run's inputs decide of its settings. Every way to start a run passes through here."""

from oca_assets.core.settings import Settings
from oca_assets.sources.baselines import with_levels_of_baselines
from oca_assets.sources.fetch.inputs import with_fetched_inputs


def run_settings(given: Settings) -> Settings:
    return with_levels_of_baselines(with_fetched_inputs(given))
