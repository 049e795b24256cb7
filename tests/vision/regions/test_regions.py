"""Descriptors, masks and spatial relations, on cases small enough to work out on paper."""

import numpy as np
import pytest
from scipy.stats import skew
from skimage.color import rgb2lab
from skimage.measure import regionprops

from petrilens.inference.recognisers.context import Context, neighbours
from petrilens.kb.knowledge import Knowledge, Relation
from petrilens.loader.training.spatial import cooccurrence_relations, spatial_relations
from petrilens.vision.regions.descriptors import describe, sample_colours
from petrilens.vision.regions.masks import cell_shares, refine
from petrilens.vision.sight import DESCRIPTORS, GRID, NO_REGION, RegionFeatures

GREY = np.full((30, 40, 3), 128, dtype=np.uint8)
COLOURS = sample_colours(GREY)


def bands(count):
    """A sight of `count` horizontal bands, the first on top."""
    labels = (np.arange(GRID) * count // GRID).repeat(GRID).reshape(GRID, GRID).astype(np.uint8)
    return RegionFeatures(
        "classic", "", labels, describe(COLOURS, labels), np.zeros((0, 768), np.int8)
    )


def truths(relations):
    return {(r.subject, r.relation, r.object): r.truth for r in relations}


def test_the_shape_of_an_l():
    labels = np.zeros((GRID, GRID), dtype=np.uint8)
    labels[:28, 28:] = NO_REGION
    (row,) = describe(COLOURS, labels)
    assert row[:7] == pytest.approx([3 / 4, 5 / 12, 7 / 12, 1, 1, 224 / 2352, 6 / 7])
    assert row[DESCRIPTORS.index("l_std") :] == pytest.approx([0] * 6, abs=1e-4)


def test_descriptors_agree_with_scikit_image_and_scipy():
    rng = np.random.default_rng(0)
    pixels = (rng.random((2 * GRID, 2 * GRID, 3)) ** 2 * 255).astype(np.uint8)
    labels = rng.integers(0, 3, (4, 4)).repeat(14, 0).repeat(14, 1).astype(np.uint8)
    regions = regionprops(labels.repeat(2, 0).repeat(2, 1) + 1, rgb2lab(pixels))
    for row, region in zip(describe(sample_colours(pixels), labels), regions, strict=True):
        lab = region.image_intensity[region.image]
        assert row[7:] == pytest.approx([*lab.mean(0), *lab.std(0), *skew(lab)], abs=1e-3)
        assert row[[2, 1]] * 112 - 0.5 == pytest.approx(region.centroid, abs=1e-3)
        assert row[6] == pytest.approx(region.solidity, abs=0.02)


def test_no_regions_have_no_descriptors():
    assert describe(COLOURS, np.full((GRID, GRID), NO_REGION, np.uint8)).shape == (0, 16)


@pytest.mark.parametrize(("height", "width"), [(213, 320), (900, 700)])
def test_refined_masks_follow_the_photos_edges(height, width):
    y, x = np.mgrid[:height, :width]
    disc = np.hypot(y / height - 0.5, x / width - 0.45) < 0.3
    pixels = np.where(disc[..., None], [200, 40, 40], [40, 140, 60]).astype(np.uint8)
    patches = cell_shares(disc.astype(np.int16), 2, 14).argmax(axis=1).reshape(14, 14)
    labels = np.array([-1, 300], dtype=np.int16)[patches.repeat(4, 0).repeat(4, 1)]
    blocky = labels[y * GRID // height, x * GRID // width]
    assert np.mean((blocky == 300) != disc) > 0.02
    assert np.mean((refine(pixels, labels) == 300) != disc) < 0.003


def test_refining_keeps_the_raster_where_the_photo_has_no_edge():
    labels = bands(2).labels
    assert refine(GREY, labels)[:, 0].tolist() == [0] * 15 + [1] * 15
    assert refine(GREY[:1, :1], labels).shape == (1, 1)


def test_cell_shares():
    mask = np.array([[0, 0, 1, -1], [0, 1, -1, -1]], dtype=np.int16)
    assert cell_shares(mask, 2, 1).tolist() == [[3 / 8, 2 / 8]]
    assert cell_shares(mask, 2, 2).tolist() == [[1, 0], [0, 0.5], [0.5, 0.5], [0, 0]]
    assert cell_shares(mask[:1, :1], 1, 3).tolist() == [[1]] * 9


def test_on_top_needs_the_regions_to_touch():
    related = neighbours(bands(3))
    assert np.argwhere(related["is_above"]).tolist() == [[0, 1], [0, 2], [1, 2]]
    assert np.argwhere(related["on_top"]).tolist() == [[0, 1], [1, 2]]
    assert np.argwhere(related["on_bottom"]).tolist() == [[1, 0], [2, 1]]


def test_cooccurrence_with_its_diagonal():
    photos = [["sky", "plane"], ["sky", "sky", "grass"], ["sky"], ["sky", "grass"], ["grass"]]
    assert truths(cooccurrence_relations(photos, "training:t")) == {
        ("plane", "is_on", "sky"): 1,
        ("sky", "is_on", "plane"): 1 / 4,
        ("sky", "is_on", "grass"): 2 / 4,
        ("grass", "is_on", "sky"): 2 / 3,
        ("sky", "is_on", "sky"): 1 / 4,
    }


def test_geometric_truths():
    photos = [(bands(3), ["sky", None, "sea"]), (bands(2), ["sky", "sea"]), (bands(1), ["sky"])]
    learnt = truths(r for r in spatial_relations(photos, "training:t") if r.relation != "is_on")
    assert learnt == {
        ("sky", "is_above", "sea"): 2 / 3,
        ("sky", "on_top", "sea"): 1 / 3,
        ("sea", "is_below", "sky"): 1,
        ("sea", "on_bottom", "sky"): 1 / 2,
    }


def test_a_sub_tree_fires_only_its_own_relation_once():
    origin = "training:t"
    knowledge = Knowledge(
        [
            Relation("sky", "is_above", "sea", 0.5, origin),
            Relation("sea", "is_above", "sky", 0.125, origin),
            Relation("sea", "is_below", "sky", 0.75, origin),
            Relation("sea", "is_on", "sea", 0.25, origin),
            Relation("sky", "is_on", "sea", 1, "training:other"),
            Relation("kite", "is_above", "sea", 1, origin),
        ]
    )
    first_pass = np.array([[1, 0], [0, 0.5]], dtype=np.float32)
    sums = Context(knowledge, origin, ["sky", "sea"]).sums(bands(2), first_pass)
    assert sums.tolist() == [[0.5 * 0.5, 0.5 * 0.25], [0, 1 * 0.75]]
