"""The ids and dates of all photos, in a fraction of the time that their matches take."""

from collections import defaultdict

from petrilens.cypher import statement
from petrilens.kb.server.connection import Graph
from petrilens.search.matches import partners_among, stem_of


def timeline(graph: Graph) -> list[tuple[str, str | None]]:
    """The id and the date of each match of `query.newest`, in its order."""
    rows = [row for row in graph.read(statement("search/timeline"))[0]["photos"] if row[2]]
    rows.sort(key=lambda row: row[2][0])
    rows.sort(key=lambda row: row[1] or "", reverse=True)
    namesakes = defaultdict(list)
    for _, _, paths in rows:
        for path in paths:
            namesakes[stem_of(path)].append(path)
    partners = partners_among(item for item in namesakes.items() if len(item[1]) > 1)
    photos, merged = [], set[str]()
    for photo, taken, paths in rows:
        if merged.isdisjoint(paths):
            photos.append((photo, taken))
            for path in paths:
                merged.update(partners.get(path, ()))
    return photos
