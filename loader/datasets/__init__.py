"""Labelled datasets, recognised from their path."""
