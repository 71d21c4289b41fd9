"""Finding the records that describe one work."""
