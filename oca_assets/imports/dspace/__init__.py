"""A DSpace repository: what it holds, and its people."""
