"""Authors, staff, open access and files."""
