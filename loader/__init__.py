"""Datasets and ontology files in; training statistics out."""
