"""Reading and merging XMP sidecars."""
