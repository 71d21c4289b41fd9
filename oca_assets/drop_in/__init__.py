"""`oca-prep` and `oca-metrics`: the method from file to file, without Dagster."""
