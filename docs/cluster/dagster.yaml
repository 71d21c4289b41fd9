# Copy this into DAGSTER_HOME, which every machine sees under the same path.
storage:
  postgres:
    postgres_url:
      env: OCA_POSTGRES_URL

telemetry:
  enabled: false
