"""Argument parsing. Commands import their work late, so that each starts quickly."""
