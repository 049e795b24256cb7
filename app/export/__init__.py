"""The exports: one module a format, each listed in `registry.py`."""
