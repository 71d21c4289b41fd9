"""A job in this process, for the commands."""

import os
from typing import Any

import dagster as dg

from oca_assets.build.outcome import Outcome
from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings
from oca_assets.defs.project import resources
from oca_assets.defs.refresh import REFRESH, steps

_SILENT = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def run_pipeline(settings: Settings, is_sample: bool = False) -> Outcome:
    """A refresh, without the report and the search index."""

    @dg.job(name=REFRESH, resource_defs=resources(settings, is_sample))
    def job() -> None:
        steps(settings)

    outcome: Outcome = run_job(job).output_for_node("publish")
    return outcome


def run_job(job: dg.JobDefinition, ops: Any = None, **options: Any) -> dg.ExecuteInProcessResult:
    """With DAGSTER_HOME set, the run shows in the UI like any other. It stops at the first
    error."""
    is_kept = os.environ.get("DAGSTER_HOME")
    with dg.DagsterInstance.get() if is_kept else dg.DagsterInstance.ephemeral() as instance:
        try:
            return job.execute_in_process(_SILENT | {"ops": ops or {}}, instance, **options)
        except dg.Failure as failure:
            raise OcaError(failure.description or "") from None
        except dg.DagsterExecutionInterruptedError:
            cause = "Interrupted. What is finished is kept, and the next run goes on from it"
            raise OcaError(cause) from None
