"""Other programs' keywords and sidecars, from the file to a search."""

import zlib

import pytest
from photo_files import saved
from PIL import Image
from sidecar_files import packet

from petrilens.xmp.keywords import FLAT
from petrilens.xmp.packet import read_sidecar

pytestmark = pytest.mark.model


def found(library, query):
    return sorted(match.path.name for match in library.search(query))


def sources(library, photo):
    return {one.concept: one.source for one in library.show(photo).annotations}


def tagged(photo, flat=(), hierarchies=()):
    """Give a PNG these keywords, and leave its image data as it is."""
    data = photo.read_bytes()
    start = data.find(b"iTXtXML:com.adobe.xmp") - 4
    if start > 0:
        data = data[:start] + data[start + 12 + int.from_bytes(data[start : start + 4]) :]
    chunk = b"iTXtXML:com.adobe.xmp\0\0\0\0\0" + packet(flat, hierarchies)
    chunk = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    photo.write_bytes(data[:33] + chunk + data[33:])


def test_a_name_finds_its_photo_and_confirms_no_concept(library, album):
    cat, coffee = album / "cat.png", album / "coffee.png"
    tagged(cat, ["Rose", "Cats", "Robin"], ["People|Rose", "Animals|Cats|Tiger"])
    tagged(coffee, ["cup", "Project Heron 7"], ["Places|USA|Buffalo", "Animals|Birds|Turkey"])
    library.annotate(album)
    assert not {"rose", "robin", "tiger", "bird"} & set(sources(library, cat))
    said = {name for name, source in sources(library, coffee).items() if source == "file"}
    assert said - {"animal"} == {"bird", "turkey", "cup"}
    (step,) = library.explain(coffee, "turkey").steps
    assert (step.inputs, step.relation) == (("the file",), "has_keyword")
    assert "keyword" in library.explain(cat, "rose").missing[0]
    for query, names in {
        "Rose": ["cat.png"],
        "roses cat": ["cat.png"],
        "buffalo or robin": ["cat.png", "coffee.png"],
        "project heron 7, usa": ["coffee.png"],
        "cat without Rose": [],
        "keyword:ROSE": ["cat.png"],
        'keyword:"Project Heron 7"': ["coffee.png"],
        "concept:rose or flower or keyword:zebra": [],
        "rose above cat": [],
    }.items():
        assert found(library, query) == names, query
    assert [match.path for match in library.search("Rose or Buffalo", limit=1)] in ([cat], [coffee])
    library.reject("rose", cat)
    assert (found(library, "rose"), found(library, "keyword:rose")) == ([], ["cat.png"])


def test_our_guesses_never_come_back_as_the_users(annotated, album, graph, tmp_path):
    cat = album / "cat.png"
    tagged(cat, ["zebra"])
    annotated.annotate(album)
    (sidecar,) = annotated.export_xmp(query="cat", create=True).written
    flattened = read_sidecar(sidecar).items(FLAT)
    assert "zebra" in flattened and 1 < len(flattened) <= 7
    annotated.backup(tmp_path / "backup")
    graph.write("MATCH (node) DETACH DELETE node")
    annotated.restore(tmp_path / "backup")

    sidecar.unlink()
    cat = cat.rename(album / "moved.png")
    assert annotated.prune() == 1
    tagged(cat, [*flattened, "Kenya"])
    made = saved(album / "made.jpg", Image.open(cat), xmp=packet(["petrilens", *flattened]))
    annotated.annotate(album)
    assert set(sources(annotated, cat).values()) == set(sources(annotated, made).values())
    assert set(sources(annotated, cat).values()) == {"inferred"}
    keywords = "MATCH (keyword:Keyword) RETURN keyword.keyword AS word ORDER BY word"
    assert [row["word"] for row in annotated.cypher(keywords)] == ["kenya", "zebra"]

    annotated.export_xmp(query="cat", create=True)
    tagged(cat, flattened[1:])
    annotated.annotate(album)
    assert "moved.png" not in found(annotated, "zebra")
    annotated.forget([cat, made])
    assert annotated.cypher(keywords) == []
    assert annotated.cypher("MATCH (node) WHERE node.exported <> [] RETURN node") == []


def test_a_damaged_sidecar_is_named_and_loses_nothing(annotated, album):
    sidecar, whole = album / "cat.png.xmp", packet(["Kenya"], ["Animals|Lion"])
    sidecar.write_bytes(whole)
    annotated.annotate(album)
    sidecar.write_bytes(whole[:-40])
    for _ in range(2):
        assert [one.path for one in annotated.annotate(album).skipped] == [sidecar]
        assert found(annotated, "Kenya and wild cat") == ["cat.png"]
    sidecar.write_bytes(packet(["Kenya"]))
    assert annotated.annotate(album).skipped == ()
    assert (found(annotated, "Kenya"), found(annotated, "lion")) == (["cat.png"], [])


def test_a_photo_that_its_sidecar_turns_is_looked_at_again(annotated, album):
    cat, sidecar = album / "cat.png", album / "cat.png.xmp"
    before = annotated.show(cat)
    sidecar.write_bytes(packet(more="<tiff:Orientation>6</tiff:Orientation>"))
    assert annotated.annotate(album).added == 1
    assert (annotated.show(cat).width, annotated.show(cat).height) == (before.height, before.width)
    annotated.export_xmp()
    assert annotated.annotate(album).added == 0
    sidecar.unlink()
    assert annotated.annotate(album).added == 1
    assert annotated.show(cat).width == before.width


def test_keywords_that_the_first_release_read_hold_until_they_are_read_again(
    annotated, album, graph
):
    cat = album / "cat.png"
    (album / "cat.png.xmp").write_bytes(packet(["Rose"], ["People|Rose"]))
    annotated.annotate(album)
    graph.write("MATCH (node:Photo|File) REMOVE node.keyword_paths")
    graph.write("MATCH (file:File) SET file.sources = ['keywords=1']")
    annotated.infer()
    assert sources(annotated, cat)["rose"] == "file"
    assert annotated.annotate(album).added == 0
    assert "rose" not in sources(annotated, cat)
