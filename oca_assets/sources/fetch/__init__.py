"""Works, SciELO records and baselines from the public APIs, saved as a folder of inputs."""
