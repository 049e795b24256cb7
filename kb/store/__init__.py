"""Reading and writing the graph."""
