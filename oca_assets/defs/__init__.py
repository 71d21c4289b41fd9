"""Dagster only: assets, resources, the IO manager, the job and the sensors."""

import warnings

import dagster as dg

# Partitioned checks and table metadata are marked as such. A user can do nothing about that.
warnings.filterwarnings("ignore", category=dg.BetaWarning)
warnings.filterwarnings("ignore", category=dg.PreviewWarning)
