"""Dagster only: assets, resources, the IO manager, the job and the sensors."""
