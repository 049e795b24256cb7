"""The cache folder's files: downloaded or built once, and made again when they are damaged."""
