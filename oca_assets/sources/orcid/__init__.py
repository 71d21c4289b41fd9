"""ORCID's public data file: a person for each record."""
