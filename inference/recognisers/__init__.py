"""From what was extracted of a photo to tokens on places."""
