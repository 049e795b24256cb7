"""From a file to a committed photo: `annotate`."""
