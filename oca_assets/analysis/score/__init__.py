"""Scoring any set of works (docs/score.md)."""
