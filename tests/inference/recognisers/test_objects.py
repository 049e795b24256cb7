"""The detector's boxes, judged by real embeddings."""

import numpy as np
import pytest
from skimage import data

from petrilens.loader.ontology.builtin import builtin_knowledge
from petrilens.reason.reasoning import build_reasoner
from petrilens.vision.detr.checkpoint import CLASSES
from petrilens.vision.sight import Detections
from petrilens.vision.siglip.encoder import shared_encoder

pytestmark = pytest.mark.model

NUMBERS = {name: number for number, name in CLASSES.items()}
WHOLE, LEFT, RIGHT = (0, 0, 1, 1), (0.1, 0, 0.4, 1), (0.5, 0.1, 0.8, 0.9)


@pytest.fixture(scope="module")
def reasoner():
    return build_reasoner(builtin_knowledge(), appearance=True)


@pytest.fixture(scope="module")
def judge(reasoner):
    """Annotates a photo as if the detector had found some (class, score, box)."""
    recognisers, seen = reasoner.recognisers, {}

    def judge(photo, *found):
        if photo not in seen:
            seen[photo] = recognisers.from_embeddings(shared_encoder().embed_parts(photo()))
        detections = Detections(
            np.array([NUMBERS[name] for name, _, _ in found], np.uint8),
            np.array([score for _, score, _ in found], np.float32),
            np.array([box for _, _, box in found], np.float32).reshape(-1, 4),
        )
        evidence = recognisers.together([seen[photo], recognisers.from_detections(detections)])
        (result,) = reasoner.annotate([evidence])
        return {one.concept: one for one in result.annotations}, result.objects

    return judge


def test_every_class_of_the_detector_is_its_own_concept(reasoner):
    assert len(reasoner.recognisers.objects.places) == len(CLASSES) == 80


def test_the_embeddings_overrule_a_wrong_class_and_keep_its_box(judge, reasoner):
    found, objects = judge(data.chelsea, ("cow", 0.99, WHOLE), ("sheep", 0.9, WHOLE))
    hierarchy = reasoner.recognisers.hierarchy
    (cat,) = objects
    assert hierarchy.index["cat"] in hierarchy.above(hierarchy.index[cat.concept])
    assert cat.box == WHOLE
    assert "cow" not in found or found["cow"].truth < 0.5


def test_a_sure_embedding_survives_a_detector_that_finds_nothing(judge):
    found, objects = judge(data.chelsea)
    assert found["cat"].truth > 0.5
    assert objects == ()


def test_a_concept_lies_where_its_objects_do(judge):
    people = ("person", 0.999, LEFT), ("person", 0.98, RIGHT), ("person", 0.3, WHOLE)
    found, objects = judge(data.astronaut, *people)
    assert [one.concept for one in objects] == ["person", "person"]
    assert objects[0].truth == pytest.approx(found["person"].truth)
    assert 0.6 < objects[1].truth < 0.85
    extent = found["person"].extent
    assert extent.box == pytest.approx((0.1, 0, 0.8, 1))
    assert np.allclose(extent.objects, [LEFT, RIGHT])
    assert 0.25 < extent.x < 0.45


def test_a_plain_wall_is_not_sky(judge):
    def wall():
        shade = np.linspace(1, 0.85, 300)[:, None, None] * np.array([226, 220, 208])
        grain = np.random.default_rng(0).normal(0, 2, (300, 400, 1))
        pixels = (shade + grain).astype(np.uint8)
        pixels[200:] = data.coffee()[::4, 100:500]
        return pixels

    found, _ = judge(wall)
    assert "sky" not in found or found["sky"].truth < 0.5


def test_a_busy_photo_drops_weak_tokens_but_not_one_that_a_keyword_rests_on(reasoner):
    recognisers = reasoner.recognisers
    seen = recognisers.from_embeddings(shared_encoder().embed_parts(data.astronaut()))
    before, after = seen.tokens.highest(), recognisers.together([seen]).tokens.highest()
    dropped = int((before - after).argmax())
    assert after[dropped] == 0 and 0.05 < before[dropped] < 0.2
    keyword = recognisers.from_statements({recognisers.hierarchy.places[dropped]: 0.05})
    (result,) = reasoner.annotate([recognisers.together([seen, keyword])])
    assert "file" in [one.source for one in result.annotations]
