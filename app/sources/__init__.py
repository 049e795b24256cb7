"""The ways of perceiving a photo: their contract, their registry, and an adapter for each."""
