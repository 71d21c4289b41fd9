"""A fetched folder as the inputs of a run."""

from pathlib import Path
from typing import Any

from oca_assets.core.errors import InputError
from oca_assets.core.settings import Settings
from oca_assets.sources import baselines
from oca_assets.sources.fetch.folder import ARTICLES, Record, finished_fetch


def with_fetched_inputs(settings: Settings) -> Settings:
    """Where `openalex` is a fetched folder, what it holds stands in for every setting not given."""
    record = finished_fetch(settings.openalex) if settings.openalex else None
    if settings.openalex is None or record is None:
        return settings
    folder = Path(settings.openalex).expanduser()
    found: dict[str, Any] = record.query.model_dump(include=set(Settings.model_fields))
    if record.query.kind == "dois":
        last = record.query.end_year
        found["start_year"], found["end_year"] = record.years or (last, last)
    found["observatory"] = record.query.is_for_observatory
    found["baselines"] = folder / baselines.FILE_NAME
    if ARTICLES in record.files:
        found["scielo"] = str(folder / ARTICLES)
    if settings.baselines:  # the levels are those of the user's own file
        del found["levels"]
    given = {*settings.model_fields_set, *settings.without}
    resolved = settings.model_copy(update={k: v for k, v in found.items() if k not in given})
    if problem := _not_fetched(record, resolved, resolved.baselines == found["baselines"]):
        raise InputError(folder, problem)
    return resolved


def _not_fetched(record: Record, settings: Settings, with_its_baselines: bool) -> str | None:
    query = record.query
    # Works of other years may be there, but only some of them, and without their baselines.
    if settings.start_year not in query.years or settings.end_year not in query.years:
        return (
            f"was fetched for {query.start_year} to {query.end_year}; "
            "run within those years, or fetch the others into a new folder"
        )
    if with_its_baselines and (lacking := sorted(set(settings.levels) - set(query.levels))):
        return (
            f"has no baselines by {lacking[0]}; fetch with --level {lacking[0]} into a new folder"
        )
    if settings.observatory and not query.is_for_observatory:
        return "has no authors or access; for the observatory, fetch with --ror or --country"
    return None
