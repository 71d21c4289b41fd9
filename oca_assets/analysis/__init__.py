"""Answers to "why is my number this?": `oca explain` and `oca diff`."""
