"""The query filters: one module each, listed in `registry.py`."""
