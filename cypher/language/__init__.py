"""The language of queries and rules: from text to a tree, and back."""
