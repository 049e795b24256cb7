"""Decoding photo files, and reading their metadata."""
