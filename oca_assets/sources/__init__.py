"""Bytes to typed rows: OpenAlex, ArticleMeta, the workbook and the other inputs."""
