"""The files that librarians export from databases and reference managers."""
