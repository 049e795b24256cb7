"""`load` and `unload`: training on a labelled dataset."""
