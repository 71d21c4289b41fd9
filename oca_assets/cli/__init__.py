"""Arguments in, and text out. Commands import their work late, so that each starts quickly."""
