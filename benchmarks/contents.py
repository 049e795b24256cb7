"""What a graph and a folder hold, in a form that can be compared."""

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path

from petrilens.kb.server.connection import Graph


def checksums(folder: Path) -> dict[Path, str]:
    """The SHA-256 of every file below the folder, hidden ones too."""
    return {
        path.relative_to(folder): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in folder.rglob("*")
        if path.is_file()
    }


def graph_contents(graph: Graph, labels: str, ignore: Collection[str] = ()) -> Counter[str]:
    """The nodes that match a label expression, and all their relationships.

    A node stands for itself by its labels and its properties, less those in `ignore`.
    """

    def text(kinds: list[str], properties: Mapping[str, object]) -> str:
        kept = sorted((name, value) for name, value in properties.items() if name not in ignore)
        return f"{sorted(kinds)} {kept}"

    rows = graph.stream(f"MATCH (n:{labels}) RETURN elementId(n), labels(n), properties(n)")
    nodes = {key: text(kinds, properties) for key, kinds, properties in rows}
    digests = {key: hashlib.sha256(node.encode()).hexdigest() for key, node in nodes.items()}
    arcs = graph.stream(
        f"MATCH (:{labels})-[arc]-() WITH DISTINCT arc "
        "RETURN elementId(startNode(arc)), type(arc), properties(arc), elementId(endNode(arc))"
    )
    return Counter(nodes.values()) + Counter(
        f"{digests.get(start)} {kind} {sorted(properties.items())} {digests.get(end)}"
        for start, kind, properties, end in arcs
    )


def differences(one: Counter[str], other: Counter[str]) -> int:
    """The number of nodes and relationships that only one of the two contents has."""
    return (one - other).total() + (other - one).total()
