"""The types of the knowledge, the built-in ontology, the Neo4j store and its server."""
