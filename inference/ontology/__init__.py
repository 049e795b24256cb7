"""Reasoning about concepts alone: the hierarchy, inheritance and intersection."""
