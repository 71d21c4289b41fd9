"""The citation graph: links between outputs, and the journals' figures that follow from them."""
