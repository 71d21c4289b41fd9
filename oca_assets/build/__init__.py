"""Building tables, without Dagster: what is out of date, and how it is computed and checked."""
