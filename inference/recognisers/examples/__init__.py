"""Learning from the photos that the user confirmed or rejected."""
