"""The Dagster instance that a command reports to."""

import os

import dagster as dg


def local_instance() -> dg.DagsterInstance:
    """With DAGSTER_HOME set, a command's runs show in the UI like any other."""
    is_kept = os.environ.get("DAGSTER_HOME")
    return dg.DagsterInstance.get() if is_kept else dg.DagsterInstance.ephemeral()
