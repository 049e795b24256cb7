"""Learning prototypes, descriptor values and spatial relations from labelled photos."""
