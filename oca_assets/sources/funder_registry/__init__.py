"""The Crossref Funder Registry: a funder for each concept."""
