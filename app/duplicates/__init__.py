"""Finding the files that hold the same picture, resized or saved again."""
