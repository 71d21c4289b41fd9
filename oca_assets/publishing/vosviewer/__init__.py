"""Networks as VOSviewer's map and network files."""
