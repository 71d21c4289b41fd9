"""OpenSearch and Elasticsearch. Needs the extra `search`."""
