"""The assets, a module for each domain."""
