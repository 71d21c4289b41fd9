"""The pipeline's stages from file to file, without Dagster: `oca-prep` and `oca-metrics`."""
