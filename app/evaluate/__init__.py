"""`evaluate`: scores and reports on a labelled dataset."""
