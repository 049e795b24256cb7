"""The detector against its fp32 graph, and what is kept of its outputs."""

import numpy as np
import pytest
from skimage import data

from petrilens.progress import silent
from petrilens.vision.detr.build import build_detector
from petrilens.vision.detr.checkpoint import CLASSES
from petrilens.vision.detr.detector import detections, shared_detector
from petrilens.vision.detr.inputs import STRIDE, TOKENS, model_inputs
from petrilens.vision.runtime import Session


def sure(found):
    """The name and the box of each sure detection, from left to right."""
    rows = [row for row in np.argsort(found.boxes[:, 0]) if found.scores[row] > 0.9]
    return [CLASSES[found.classes[row]] for row in rows], found.boxes[rows]


@pytest.mark.model
def test_int8_finds_what_fp32_does():
    pixels = np.hstack([data.chelsea()[:, ::-1], data.coffee()[10:310, 100:500]])
    exact = Session(build_detector(silent, int8=False))
    wanted = exact(**model_inputs(pixels))
    exactly = detections(wanted["scores"][0], wanted["boxes"][0])
    found = shared_detector().detect(pixels)
    for name in ("cat", "cup"):
        (score, box), (exact_score, exact_box) = (
            next((s, b) for c, s, b in zip(*vars(one).values(), strict=True) if CLASSES[c] == name)
            for one in (found, exactly)
        )
        assert score == pytest.approx(exact_score, abs=0.03) and score > 0.9
        assert box == pytest.approx(exact_box, abs=0.03)


@pytest.mark.model
def test_an_object_that_two_parts_of_a_panorama_share_is_one():
    wide = np.full((300, 1250, 3), 128, np.uint8)
    wide[:, 400:851] = data.chelsea()
    names, boxes = sure(shared_detector().detect(wide))
    assert names.count("cat") == 1
    assert boxes[names.index("cat"), [0, 2]] == pytest.approx([0.32, 0.68], abs=0.07)


@pytest.mark.parametrize("shape", [(1, 1), (480, 640), (3, 4000), (900, 2)])
def test_any_shape_costs_about_the_same(shape):
    inputs = model_inputs(np.zeros((*shape, 3), np.uint8))
    tokens = inputs["pixels"][0, 0].size // STRIDE**2
    assert inputs["positions"].shape == (1, tokens, 256)
    assert 0.8 * TOKENS < tokens < 1.2 * TOKENS


def test_a_weak_detection_is_kept_only_as_the_best_of_its_class():
    scores = np.zeros((4, 92), np.float32)
    scores[:, 1], scores[:, 18], scores[0, 91] = (0.6, 0.9, 0.3, 0), (0, 0, 0.2, 0.1), 0.4
    found = detections(scores, np.tile(np.float32([0.9, 0.5, 0.4, 0.2]), (4, 1)))
    assert [CLASSES[number] for number in found.classes] == ["person", "person", "dog"]
    assert found.scores == pytest.approx([0.9, 0.6, 0.2])
    assert found.boxes[0] == pytest.approx([0.7, 0.4, 1, 0.6])
