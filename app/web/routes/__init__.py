"""The requests that the page makes, a module for each subject. They serve the page alone."""
