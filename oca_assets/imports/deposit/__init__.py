"""Getting publications into DSpace: as a zip to import, or through its REST API."""
