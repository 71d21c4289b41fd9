"""From the world's databases into an institution's repository."""
