"""The databases and export files that an institution's publications are harvested from."""
