"""Firing, recognition, inheritance and explanation. No I/O."""
