"""Synthetic inputs, for the demo and the benchmark. Nothing in them is real."""
