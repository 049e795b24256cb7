"""The knowledge that petrilens ships."""

import hashlib
from functools import cache
from importlib.resources import files

from petrilens.kb.knowledge import BUILT_IN, Knowledge


def _texts() -> dict[str, str]:
    topics = sorted((files("petrilens.kb") / "builtin").iterdir(), key=lambda topic: topic.name)
    return {
        topic.name: topic.read_text(encoding="utf-8")
        for topic in topics
        if topic.name.endswith(".yaml")
    }


@cache
def builtin_knowledge() -> Knowledge:
    """All topics as one body of knowledge, since they name each other's concepts."""
    # Imported here because every command asks for the digest, and few need a parser.
    from petrilens.loader.ontology.entries import parse_ontology
    from petrilens.loader.ontology.merge import merge

    topics = [parse_ontology(text, name) for name, text in _texts().items()]
    return merge(topics, Knowledge(), BUILT_IN).knowledge


def builtin_digest() -> str:
    """A hash of the built-in knowledge, whose change tells a library to update its copy."""
    return hashlib.sha256("\0".join(_texts().values()).encode()).hexdigest()
