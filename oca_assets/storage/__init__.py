"""The home: its files, where each came from, and how a set of them is published."""
