"""Segmenting a photo, and describing its regions."""
