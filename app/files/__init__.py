"""Photos as files: scanning, exclusion, identity, presence, and safe writing."""
