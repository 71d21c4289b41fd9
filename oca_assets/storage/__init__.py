"""The home: partition files, their origin, the catalog and the IO manager."""
