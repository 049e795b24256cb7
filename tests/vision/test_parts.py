"""Cutting long images into parts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from petrilens.vision.parts import LONG, MAX_PARTS, areas, crop, part_boxes

sides = st.integers(1, 3000)


@given(sides, sides, st.sampled_from([0, 0.25]))
def test_the_parts_cover_any_image_and_none_is_empty(width, height, overlap):
    boxes = part_boxes(width, height, 1.15, overlap)
    assert (len(boxes) == 1) == (max(width, height) < LONG * min(width, height))
    assert len(boxes) <= MAX_PARTS
    assert [*boxes[0, :2], *boxes[-1, 2:]] == pytest.approx([0, 0, 1, 1])
    assert areas(boxes).sum() > 0.999
    pixels = np.broadcast_to(np.uint8(0), (height, width, 3))
    assert all(crop(pixels, box).size for box in boxes)
