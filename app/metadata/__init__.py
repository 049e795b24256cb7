"""What a file, its sidecars and its name say of a photo: date, people, location and words."""
