"""What the links say of each journal: indicators, scores, and patterns to look at."""
