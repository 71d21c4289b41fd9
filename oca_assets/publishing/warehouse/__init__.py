"""A release as real tables: in a file to hand on, or in a local database."""
