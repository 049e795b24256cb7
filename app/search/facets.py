"""The people, locations, cameras, types and keywords of photos, with how many have each."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from petrilens.cypher import statement
from petrilens.kb.server.connection import Graph
from petrilens.search.matches import DEVELOPED

KINDS = ("person", "location", "camera", "type", "keyword")


@dataclass(frozen=True)
class _Node:
    text: str
    words: str | None
    photos: int


def facets(graph: Graph, photo_ids: Iterable[str] | None) -> dict[str, list[tuple[str, int]]]:
    """For each of `KINDS`, its values among the photos or in the library, the commonest first.

    A value's number is that of the matches of its filter, so a RAW and its JPEG count once.
    """
    ids = None if photo_ids is None else dict.fromkeys(photo_ids, True)
    kinds = [f"{kind}:" for kind in (*KINDS, "lens")]
    text = statement("tags/counts" if ids is None else "tags/of_photos")
    [row] = graph.read(text, kinds=kinds, ids=list(ids or ()))
    nodes = {name: _Node(*values) for name, *values in row["tags"]}
    counts = {name: node.photos for name, node in nodes.items()}
    wider = _wider(nodes)
    if wider:
        [row] = graph.read(
            statement("tags/count_any"), wanted=list(map(list, wider.values())), ids=ids
        )
        counts.update(zip(wider, row["photos"], strict=True))
    if "type:raw" in nodes:
        pairs = graph.read(
            statement("tags/of_pairs"), ids=ids, kinds=kinds, developed=sorted(DEVELOPED)
        )
        for pair in pairs:
            raw, developed = set(pair["raw"]), set(pair["developed"])
            both = {name for name, tags in wider.items() if tags & raw and tags & developed}
            for name in counts.keys() & (both | raw & developed):
                counts[name] -= pair["pairs"]
    ordered = sorted(counts, key=lambda name: (-counts[name], name))
    return {
        kind: [(nodes[name].text, counts[name]) for name in ordered if name.startswith(f"{kind}:")]
        for kind in KINDS
    }


def _wider(nodes: Mapping[str, _Node]) -> dict[str, set[str]]:
    """For each tag whose words lie in others too, all those that its filter finds."""
    holders = defaultdict(list)
    for name, node in nodes.items():
        for word in set((node.words or "").split()):
            holders[name.startswith("person:"), word].append(name)
    wider: dict[str, set[str]] = {}
    for name, node in nodes.items():
        if words := (node.words or "").split():
            others = min((holders[name.startswith("person:"), word] for word in words), key=len)
            found = {other for other in others if str(node.words) in str(nodes[other].words)}
            wider |= {name: found} if len(found) > 1 else {}
    return wider
