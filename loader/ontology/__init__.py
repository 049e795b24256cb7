"""Knowledge from YAML files and WordNet, and back to YAML."""
