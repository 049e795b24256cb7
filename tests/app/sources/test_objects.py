"""Both models in a library: objects, `--quick`, long images, and a library of format 2."""

import json
import zlib

import numpy as np
import pytest
from PIL import Image
from sidecar_files import packet
from skimage import data

from petrilens.reason.reasoning import current_reasoning
from petrilens.sources.regions import packed_layout
from petrilens.view.photo import show
from petrilens.vision.detr.detector import Detector
from petrilens.vision.siglip.encoder import ImageEncoder

pytestmark = pytest.mark.model

OBJECTS = """
MATCH (:Photo)-[:HAS_OBJECT]->(o:Object)-[:INSTANCE_OF]->(c:Concept)
RETURN c.name AS concept, o.truth AS truth, o.box AS box ORDER BY o.index
"""


def truths(library, photo):
    return {one.concept: one.truth for one in library.show(photo, min_truth=0).annotations}


def test_the_detector_comes_later_and_its_objects_are_shown(library, album, run, monkeypatch):
    photo, other = album / "coffee.png", album.parent / "out"
    with monkeypatch.context() as patch:
        patch.delattr(Detector, "detect")
        assert run("annotate", "--quick", photo).code == 0
    assert (library.show(photo).objects, library.status().lacking) == ((), {"objects": 1})
    assert min(truths(library, photo)[name] for name in ("cup", "spoon", "table")) > 0.3

    with monkeypatch.context() as patch:
        patch.delattr(ImageEncoder, "embed")
        assert library.annotate(photo).added == 1
    (shown,) = run("show", photo, "--json", "--overlay", other.with_suffix(".png")).rows
    cup = next(one for one in shown["objects"] if one["concept"] == "cup")
    assert cup["box"] == pytest.approx([0.28, 0.04, 0.69, 0.75], abs=0.08)
    assert cup["truth"] == truths(library, photo)["cup"] > 0.8
    assert cup in [dict(row) for row in library.cypher(OBJECTS)]
    assert library.status().lacking == {}
    (step,) = library.explain(photo, "cup").steps
    assert (step.relation, step.box) == ("detected_as", pytest.approx(cup["box"], abs=1e-3))
    assert library.search("cup left of spoon") and not library.search("spoon left of cup")

    library.export("coco", file=other)
    coco = json.loads(other.read_text())
    names = {one["id"]: one["name"] for one in coco["categories"]}
    boxes = {
        names[a["category_id"]]: a["bbox"] for a in coco["annotations"] if a["source"] == "object"
    }
    assert boxes["cup"][0] == pytest.approx(600 * cup["box"][0], abs=0.1)

    before = library.show(photo)
    assert library.annotate(photo, quick=True).added == 0
    assert library.annotate(photo, quick=True, again=True).added == 1
    assert library.infer().changed == 0
    assert library.show(photo) == before

    sidecar = photo.with_name("coffee.png.xmp")
    sidecar.write_bytes(packet(more="<tiff:Orientation>2</tiff:Orientation>"))
    assert library.annotate(photo, quick=True).added == 1
    assert library.search("spoon left of cup")

    library.reject("cup", [photo])
    assert "cup" not in [one.concept for one in library.show(photo, min_truth=0).objects]
    library.forget([photo])
    assert not library.cypher("MATCH (o:Object) RETURN o")


def test_a_concept_taught_later_is_found_by_its_patches_with_no_photo(library, album):
    photo = album / "coffee.png"
    library.annotate(photo, quick=True)
    built_in = truths(library, photo)["spoon"]
    library.cypher("MATCH (c:Concept {name: 'spoon'}) DETACH DELETE c", write=True)
    library.infer()
    photo.rename(album.parent / "elsewhere")
    (album / "more.yaml").write_text("concepts: {zorblat: {is_a: cutlery, looks: [spoon]}}")
    library.import_knowledge(album / "more.yaml")
    assert library.search("zorblat")[0].truth == pytest.approx(built_in, abs=0.2)


@pytest.mark.parametrize(("axis", "word"), [(1, "left of"), (0, "above")])
def test_a_long_image_is_seen_in_parts(library, tmp_path, axis, word):
    scenes = (data.chelsea(), data.brick(), data.grass(), data.rocket(), data.gravel())
    tiles = [Image.fromarray(one).convert("RGB").resize((256, 256)) for one in scenes]
    Image.fromarray(np.concatenate(tiles, axis)).save(photo := tmp_path / "long.png")
    library.annotate(photo, quick=True)
    assert library.search(f"cat {word} rocket")
    regions = library.show(photo).regions
    assert np.unique(library.labels(photo)).tolist() == list(range(len(regions)))


def test_a_library_of_format_2_answers_from_its_regions_until_annotate(library, album):
    photo = album / "cat.png"
    library.annotate(photo, quick=True)
    space = library._space
    regions = current_reasoning(space).evidence(show(space.graph, photo, 0).records).regions
    stored = {
        "layout": packed_layout(regions),
        "region_vectors": zlib.compress(regions.vectors[1:].tobytes()),
        "patches": None,
        "sources": None,
    }
    library.cypher("MATCH (p:Photo) SET p += $stored", {"stored": stored}, write=True)
    library.cypher("MATCH (c:Concept {name: 'hair dryer'}) DETACH DELETE c", write=True)
    library.cypher("MATCH (s:Snapshot) DELETE s", write=True)
    before = library.cypher("MATCH (a:Annotation {concept: 'cat'}) RETURN a.truth AS truth")
    library.cypher("MATCH (m:Meta) SET m.format = 2, m.builtin = 'older'", write=True)
    photo.rename(away := album.parent / "away")

    assert [match.truth for match in library.search("cat")] == [before[0]["truth"]]
    assert library.status().lacking == {"embeddings": 1, "objects": 1}
    library.infer()
    assert truths(library, photo)["cat"] > 0.8
    assert np.array_equal(library.labels(photo), regions.labels)

    away.rename(photo)
    assert library.annotate(photo).added == 1
    assert library.status().lacking == {}
    assert library.show(photo).objects
    assert not library.cypher("MATCH (p:Photo) WHERE p.layout IS NOT NULL RETURN p.id")
