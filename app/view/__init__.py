"""One photo: what is in it, where, and why."""
