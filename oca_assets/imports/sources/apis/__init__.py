"""One module for each database. api.py says what such a module gives."""
