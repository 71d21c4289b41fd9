"""What `dagster dev` and `dagster asset materialize` load, configured by the `OCA_` variables."""

import sys

from oca_assets.defs.definitions import build_definitions
from oca_assets.defs.project import environment_settings
from oca_assets.sample.home import SAMPLE_NOTICE

_settings, _is_sample = environment_settings()
if _is_sample:
    print(SAMPLE_NOTICE, file=sys.stderr)
defs = build_definitions(_settings, _is_sample)
