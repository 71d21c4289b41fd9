"""What `dagster dev` and `dagster asset materialize` load, configured by the `OCA_` variables."""

import sys

from oca_assets.core.settings import load_settings
from oca_assets.defs.project import SAMPLE_NOTICE, build_definitions
from oca_assets.sample.home import sample_settings

_settings = load_settings()
if _settings.has_sources:
    defs = build_definitions(_settings)
else:
    print(SAMPLE_NOTICE, file=sys.stderr)
    defs = build_definitions(sample_settings(_settings), is_sample=True)
