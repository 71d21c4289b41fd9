"""Imports in Dagster. Nothing here is loaded unless they are switched on."""
