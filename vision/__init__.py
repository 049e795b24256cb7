"""Decoding, regions, descriptors and the encoder. Knows no concepts."""
