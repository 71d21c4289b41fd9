"""What every layer uses: SQL templates, the database, files, settings and errors."""
