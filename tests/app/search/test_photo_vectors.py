import numpy as np
from query_oracle import Photo, store

from petrilens.search import photo_vectors
from petrilens.vision.sight import DIMENSIONS


def photo(name, model="current"):
    return Photo(name, [f"/{name}.jpg"], {}, model=model, vector=name.encode() * DIMENSIONS)


def loaded(graph, folder):
    rows = photo_vectors.load(graph, folder, "current")
    assert all(row["vector"].tobytes() == row["id"] * DIMENSIONS for row in rows)
    return "".join(sorted(rows["id"].astype(str)))


def test_the_copy_follows_the_graph(graph, tmp_path):
    assert loaded(graph, tmp_path) == ""
    store(graph, [photo("a"), photo("b"), photo("c", model="older")])
    assert loaded(graph, tmp_path) == "ab"
    assert isinstance(photo_vectors.load(graph, tmp_path, "current"), np.memmap)

    graph.write("MATCH (photo:Photo {id: 'a'}) DETACH DELETE photo")
    store(graph, [photo("d")])
    assert loaded(graph, tmp_path) == "bd"
    [copy] = tmp_path.rglob("*.npy")
    assert b"a" * DIMENSIONS not in copy.read_bytes()

    copy.write_bytes(copy.read_bytes()[:500])
    assert loaded(graph, tmp_path) == "bd"
    copy.write_bytes(copy.read_bytes()[:-100] + bytes(100))
    assert loaded(graph, tmp_path) == "bd"
    photo_vectors.drop(tmp_path)
    assert not list(tmp_path.iterdir())
