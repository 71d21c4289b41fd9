"""SciELO's ArticleMeta records."""
