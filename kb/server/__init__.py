"""The Neo4j server: managed, or the user's own."""
