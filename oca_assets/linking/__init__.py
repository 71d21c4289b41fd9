"""Deduplication, links between articles and works, and the merged rows."""
