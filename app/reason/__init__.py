"""Pulling the net from the graph, and inferring again from stored evidence."""
