"""`oca dbt`: a dbt project over a home. `project/` is copied as it is; `sql/` has the models."""
