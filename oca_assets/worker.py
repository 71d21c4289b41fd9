"""What `celery -A oca_assets.worker worker` loads."""

from dagster_celery.app import app

from oca_assets.core.errors import OcaError
from oca_assets.core.settings import load_settings
from oca_assets.defs.cluster import celery_options

_settings = load_settings()
if _settings.celery_broker is None:
    raise OcaError("Set OCA_CELERY_BROKER to the Redis URL")
app.conf.update(
    celery_options(_settings),
    broker_url=_settings.celery_broker,
    result_backend=_settings.celery_broker,
)
