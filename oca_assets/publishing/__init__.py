"""Results on their way out: the summary, exports, the report and the search index."""
