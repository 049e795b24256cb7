"""A piece of the knowledge as py2neo objects, for notebooks. Nothing else depends on py2neo."""

from typing import Any

from petrilens.cypher import statement
from petrilens.errors import PetrilensError
from petrilens.kb.server.connection import Graph
from petrilens.search.parsing import read_lexicon


def subgraph(graph: Graph, concept: str) -> Any:
    """A `py2neo.Subgraph` of a concept, its relations and its transitions. It is a copy."""
    try:
        from py2neo import Node, Relationship, Subgraph
    except ImportError as error:
        raise PetrilensError("subgraph needs py2neo. Install petrilens[py2neo].") from error
    lexicon = read_lexicon(graph)
    rows = graph.read(statement("search/around"), name=lexicon.find(concept) or concept)
    if not rows:
        near = " or ".join(map(repr, lexicon.suggest(concept)))
        hint = f"Did you mean {near}?" if near else "`petrilens kb export` lists them."
        raise PetrilensError(f"There is no concept {concept!r}. {hint}")
    found = {row[key] for row in rows for key in ("concept", "start", "end")} - {None}
    nodes = {node: Node(*node.labels, **node) for node in found}
    arcs = [
        Relationship(nodes[row["start"]], row["arc"].type, nodes[row["end"]], **row["arc"])
        for row in rows
        if row["arc"] is not None
    ]
    return Subgraph(nodes.values(), arcs)
