"""The encoder and the regions that are drawn from it."""

from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from petrilens.progress import silent
from petrilens.vision.building import read_weights
from petrilens.vision.quantisation import to_int8
from petrilens.vision.regions.grouping import MAX_REGIONS, draw_regions
from petrilens.vision.runtime import Session
from petrilens.vision.sight import DIMENSIONS, GRID, SIDE, unit
from petrilens.vision.siglip.checkpoint import SIGLIP, WEIGHTS
from petrilens.vision.siglip.compression import compressed
from petrilens.vision.siglip.encoder import ImageEncoder
from petrilens.vision.siglip.text import embed_prompts, embed_query
from petrilens.vision.siglip.tokens import LAYERS, merge, patch_rows
from petrilens.vision.siglip.towers import Tower

PATCHES = SIDE * SIDE
seeds = st.integers(0, 2**32 - 1)


def shipped(name, size=None):
    image = Image.open(str(files("skimage") / "data" / name)).convert("RGB")
    return np.asarray(image.resize(size) if size else image)


@pytest.fixture(scope="module")
def encoder():
    return ImageEncoder()


@pytest.mark.model
def test_int8_and_the_graphs_for_a_gpu_stay_near_the_original_model(encoder, monkeypatch):
    tower = Tower(read_weights(SIGLIP.fetch(WEIGHTS, silent), "vision_model."))
    photo, _ = tower.pooled_head(tower.layers(tower.embed_patches("tokens"), range(LAYERS)))
    exact = Session(tower.model({"tokens": 3}, {"photo": photo}))
    monkeypatch.setattr(
        "petrilens.vision.siglip.encoder.load_graphs",
        lambda _, build: [*map(Session, build(False))],
    )
    for_gpu = ImageEncoder()
    for name in ("coins.png", "brick.png", "hubble_deep_field.jpg"):
        pixels = shipped(name)
        wanted = unit(exact(tokens=patch_rows(pixels))["photo"][0, 0])
        assert unit(encoder.embed(pixels).vector) @ wanted > 0.975
        assert unit(for_gpu.embed(pixels).vector) @ wanted > 0.98


@pytest.mark.model
def test_a_photo_always_gives_the_same_vectors(encoder):
    first, second = (encoder.embed(shipped("coffee.png")) for _ in range(2))
    assert np.array_equal(first.patches, second.patches)
    assert np.array_equal(first.vector, second.vector)


@pytest.mark.model
def test_each_patch_shows_what_lies_there(encoder):
    halves = [shipped(name, (224, 224)) for name in ("chelsea.png", "coffee.png")]
    patches = unit(encoder.embed(np.hstack(halves)).patches)
    is_cat = (patches @ embed_prompts(["cat", "cup of coffee"]).T).argmax(axis=1) == 0
    left, right = np.hsplit(is_cat.reshape(SIDE, SIDE), 2)
    assert left.mean() > 0.8
    assert right.mean() < 0.2


@pytest.mark.model
def test_compression_keeps_every_patch(encoder):
    pixels = shipped("coffee.png", (224, 224))
    _, patches = encoder.forward(pixels)
    cosines = np.vecdot(unit(patches), encoder.embed(pixels).patches)
    assert cosines.mean() > 0.97
    assert cosines.min() > 0.9


def test_a_look_gets_an_article_unless_it_has_one():
    assert np.allclose(*embed_prompts(["kitchen", "the kitchen"]))
    assert embed_prompts(["the kitchen"])[0] @ embed_query("the kitchen") == pytest.approx(
        1, abs=1e-4
    )


@given(seeds)
def test_no_two_neighbouring_weights_can_saturate_sixteen_bits(seed):
    matrix = np.random.default_rng(seed).standard_t(2, (16, 5)).astype(np.float32)
    integers, steps = to_int8(matrix)
    assert 255 * np.abs(integers[0::2].astype(int) + integers[1::2]).max() < 2**15
    assert (np.abs(integers * steps - matrix) <= 0.51 * steps).all()


def test_merging_spares_the_one_token_that_differs():
    tokens = np.random.default_rng(0).normal(0, 0.1, (PATCHES, 8)).astype(np.float32)
    tokens[77] += 9
    merged, owners = merge(tokens, np.arange(PATCHES), 20)
    assert len(merged) == 20
    assert (owners == owners[77]).sum() == 1
    assert np.allclose(merged[owners[77]], tokens[77])


@given(seeds, st.integers(1, 40))
def test_regions_cover_the_photo_whatever_the_scores(seed, classes):
    random = np.random.default_rng(seed)
    vectors = random.integers(-127, 127, (PATCHES + 1, DIMENSIONS), np.int8)
    embeddings = compressed(
        random.integers(0, 255, (112, 112, 3), np.uint8), vectors[0], vectors[1:]
    )
    features = draw_regions(
        embeddings, random.dirichlet([0.1] * classes, PATCHES).astype(np.float32)
    )
    count = len(features.descriptors)
    assert features.labels.shape == (GRID, GRID)
    assert np.unique(features.labels).tolist() == list(range(count))
    assert count <= MAX_REGIONS
    assert len(features.vectors) == count + 1


def test_stuff_takes_the_plain_patches_of_its_colour_and_no_others():
    pixels = np.full((224, 224, 3), (120, 170, 230), np.uint8)
    pixels[112:, :112] = (110, 80, 40)
    pixels[112:, 112:] = (
        np.random.default_rng(0).integers(0, 255, (28, 28, 3)).repeat(4, 0).repeat(4, 1)
    )
    patches = np.zeros((PATCHES, DIMENSIONS), np.int8)
    patches[:8, 0] = patches[8:, 1] = 127
    embeddings, scores = compressed(pixels, patches[-1], patches), unit(patches[:, :2])
    features = draw_regions(embeddings, scores, stuff=np.array([0]))
    sky = features.labels[0, 0]
    assert (features.labels[:26] == sky).all()
    assert (features.labels[30:] != sky).all()
    assert unit(features.vectors[1 + sky])[0] > 0.95
