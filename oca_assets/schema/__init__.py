"""Every table's columns: type and meaning, written once."""
