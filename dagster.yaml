# `dagster dev` reads this file when DAGSTER_HOME is not set.
telemetry:
  enabled: false
