"""The library as a whole: status, removal, backup, Neo4j Browser and the demo."""
