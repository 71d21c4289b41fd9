"""The jobs that build everything, and the sensor that starts them when an input changes."""

import json
import uuid
from typing import Any

import dagster as dg

from oca_assets.core.errors import OcaError
from oca_assets.core.files import Location, digest
from oca_assets.core.settings import Settings
from oca_assets.defs.partitions import range_tags
from oca_assets.sources.articlemeta.records import open_articlemeta
from oca_assets.sources.openalex.layout import find_snapshot

_TAG = "oca/refresh"


def build_refresh(settings: Settings, by_year: list[str], by_level: list[str]) -> dg.Definitions:
    # A run takes one partitions definition, so a refresh is two runs, one after the other.
    articles = dg.define_asset_job(
        "refresh_articles", dg.AssetSelection.assets(*by_year), description="Inputs to merged_data."
    )
    indicators = dg.define_asset_job(
        "refresh_indicators", dg.AssetSelection.assets(*by_level), description="The indicators."
    )

    @dg.sensor(
        jobs=[articles, indicators],
        default_status=dg.DefaultSensorStatus.STOPPED,
        # Looking at a live database means reading it.
        minimum_interval_seconds=3600 if (settings.scielo or "").startswith("mongodb") else 120,
    )
    def refresh_on_new_inputs(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Rebuilds every year when the snapshot's manifest or the dump changes."""
        state: dict[str, Any] = json.loads(context.cursor or "{}")
        if "started" in state:
            runs = context.instance.get_runs(dg.RunsFilter(tags={_TAG: state["started"]}), limit=1)
            if runs and not runs[0].is_finished:
                return dg.SkipReason("A refresh is under way")
            context.update_cursor(json.dumps({"inputs": state["inputs"]}))
            if not (runs and runs[0].is_success):
                return dg.SkipReason("The refresh failed, so the indicators stay as they were")
            return dg.RunRequest(job_name=indicators.name, tags=range_tags(settings, by_level=True))
        try:
            inputs = _input_version(settings)
        except OcaError as error:  # such as a download that is not finished
            return dg.SkipReason(str(error))
        if inputs == state.get("inputs"):
            return dg.SkipReason("The inputs have not changed")
        started = uuid.uuid4().hex
        context.update_cursor(json.dumps({"inputs": inputs, "started": started}))
        tags = range_tags(settings, by_level=False) | {_TAG: started}
        return dg.RunRequest(job_name=articles.name, tags=tags)

    return dg.Definitions(jobs=[articles, indicators], sensors=[refresh_on_new_inputs])


def _input_version(settings: Settings) -> str:
    if settings.openalex is None:
        raise OcaError("OCA_OPENALEX is not set")
    snapshot = find_snapshot(Location.parse(settings.openalex, settings.s3_anonymous))
    files = [(item.file.name, item.file.size, item.file.modified_ns) for item in snapshot.files]
    dump = (
        settings.scielo and open_articlemeta(settings.scielo, settings.s3_anonymous).fingerprint()
    )
    return digest(snapshot.release_date, files, dump)
