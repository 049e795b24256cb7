"""The knowledge in the graph: reading it, writing changes to it, and its remembered states."""
