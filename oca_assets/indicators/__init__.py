"""Cohorts, journal metrics and field-normalised scores."""
