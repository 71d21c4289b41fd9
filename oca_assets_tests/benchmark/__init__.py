"""The benchmark: `make bench`. It reports ratios measured in one run, and asserts no timing."""
