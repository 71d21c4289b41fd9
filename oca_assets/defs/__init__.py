"""Dagster only: assets, checks, partitions, jobs and sensors."""
