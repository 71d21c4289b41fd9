"""Steps on Celery workers.

Dagster's Dask executor is not offered: it can report success after skipping the scan's batches.
"""

from typing import Any

import dagster as dg

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import Settings

try:
    from dagster_celery import celery_executor
except ImportError:
    raise OcaError(
        "OCA_CELERY_BROKER needs the extra `cluster`: pip install '.[cluster]'"
    ) from None


def celery_options(settings: Settings) -> dict[str, Any]:
    return {
        # Without these, the step of a worker that dies is lost and its run waits for ever.
        "task_acks_late": True,
        "task_reject_on_worker_lost": True,
        "broker_transport_options": {"visibility_timeout": settings.celery_redeliver_seconds},
        # Steps are long, so a worker reserves none that another could be running.
        "worker_prefetch_multiplier": 1,
        "worker_concurrency": 1,
        # A step's memory goes back to the machine when it ends.
        "worker_max_tasks_per_child": 1,
    }


def cluster_executor(settings: Settings) -> dg.ExecutorDefinition:
    broker = {"env": "OCA_CELERY_BROKER"}  # by name, so that its password is in no run's config
    executor: dg.ExecutorDefinition = celery_executor.configured(
        {"broker": broker, "backend": broker, "config_source": celery_options(settings)}
    )
    return executor
