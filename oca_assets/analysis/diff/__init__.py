"""What moved between two sets of results, and why."""
