"""Answers to "why is my number this?", as data. `cli` puts them into words."""
