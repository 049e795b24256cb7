"""Search photos by meaning."""
