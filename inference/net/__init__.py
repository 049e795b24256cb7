"""The fuzzy Petri net, and the net that the knowledge defines."""
