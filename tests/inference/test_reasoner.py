"""Recognition and reasoning, with invented phrase vectors so that each case is exact."""

import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from petrilens.cypher.tree import Has
from petrilens.inference.ontology.hierarchy import Hierarchy
from petrilens.inference.reasoner import LAMBDA, Reasoner
from petrilens.inference.recognisers.tokens import Tokens
from petrilens.inference.recognisers.trained import Trained
from petrilens.kb.knowledge import Concept, Knowledge, Relation, Training, Value
from petrilens.loader.ontology.files import read_knowledge
from petrilens.vision.regions.grouping import region_features
from petrilens.vision.sight import DIMENSIONS, GRID, SIDE, quantise, unit
from petrilens.vision.siglip.compression import compressed

YAML = """
concepts:
  animal: {kind: generalization}
  wild cat: {kind: generalization, is_a: {animal: 0.9}}
  lion: {is_a: wild cat}
  tiger: {is_a: wild cat}
  cow: {is_a: animal}
  grass: {}
  sky: {}
  car: {}
  taxi: {is_a: car}
  jeep: {is_a: car}
  safari: {kind: scene, looks: [], when: [{all: [wild cat, grass], truth: 0.8}]}
"""
THINGS = ("lion", "tiger", "cow", "grass", "sky", "car", "taxi", "jeep")
PROMPTS = dict(zip(THINGS, np.eye(DIMENSIONS, dtype=np.float32), strict=False))


@pytest.fixture(scope="module")
def knowledge(tmp_path_factory):
    file = tmp_path_factory.mktemp("knowledge") / "small.yaml"
    file.write_text(YAML)
    return read_knowledge(file, Knowledge([]))


@pytest.fixture(scope="module")
def reasoner(knowledge):
    return Reasoner(knowledge, PROMPTS)


def photo(*bands):
    """Bands from top to bottom. The photo as a whole looks like the first."""
    names = np.array(bands)[np.arange(SIDE) * len(bands) // SIDE].repeat(SIDE)
    patches = quantise(np.array([PROMPTS[name] for name in names]))
    labels = (np.arange(SIDE) * len(bands) // SIDE).repeat(GRID // SIDE)[:, None].repeat(GRID, 1)
    embeddings = compressed(np.zeros((GRID, GRID, 3), np.uint8), patches[0], patches)
    return region_features(embeddings, labels.astype(np.uint8))


def evidence(reasoner, features):
    return reasoner.recognisers.from_regions(features)


def truths(reasoner, features, corrections=None):
    (result,) = reasoner.annotate([evidence(reasoner, features)], [corrections or {}])
    return {annotation.concept: annotation.truth for annotation in result.annotations}


def test_a_scene_needs_all_its_inputs(reasoner):
    found = truths(reasoner, photo("lion", "grass"))
    assert found["safari"] == pytest.approx(0.8 * min(found["wild cat"], found["grass"]))
    assert found["safari"] > 0.5
    assert "safari" not in truths(reasoner, photo("cow", "grass"))
    assert "safari" not in truths(reasoner, photo("lion", "sky"))


def test_a_concept_lies_where_its_regions_do(reasoner):
    (result,) = reasoner.annotate([evidence(reasoner, photo("sky", "lion"))])
    found = {annotation.concept: annotation for annotation in result.annotations}
    assert [region.concept for region in result.regions] == ["sky", "lion"]
    assert (found["sky"].region, found["animal"].region) == (0, 1)
    assert found["animal"].extent.box == (0, 0.5, 1, 1)
    assert found["sky"].extent.y == pytest.approx(0.25, abs=0.01)


def test_doubt_between_two_kinds_is_no_doubt_about_their_class(reasoner):
    features = photo("taxi")
    either = quantise(PROMPTS["taxi"] + PROMPTS["jeep"])
    found = truths(reasoner, replace(features, vectors=np.array([either, either])))
    assert found["taxi"] == found["jeep"] < 0.7
    assert found["car"] > 0.95


def test_deleting_a_transition_changes_the_result(knowledge):
    cut = Knowledge(
        item for item in knowledge if not (isinstance(item, Relation) and item.subject == "lion")
    )
    assert set(truths(Reasoner(cut, PROMPTS), photo("lion", "grass"))) == {"lion", "grass"}


def test_a_rejection_takes_its_kinds_and_a_confirmation_flows_up(reasoner):
    assert set(truths(reasoner, photo("lion", "grass"), {"wild cat": False})) <= {"grass", "animal"}
    found = truths(reasoner, photo("grass"), {"tiger": True})
    assert (found["tiger"], found["wild cat"], found["animal"]) == (1, 1, pytest.approx(0.9))


def test_why_not_names_the_input_that_is_lacking(reasoner):
    explanation = reasoner.explain(evidence(reasoner, photo("lion", "sky")), {}, [Has("safari")])
    assert explanation.truth == 0
    assert any("lacks grass" in reason for reason in explanation.missing)


@given(st.lists(st.sampled_from(THINGS), min_size=1, max_size=4), st.integers(0, 2**32 - 1))
def test_every_truth_is_the_product_that_its_explanation_shows(reasoner, bands, seed):
    features = photo(*bands)
    blur = np.random.default_rng(seed).normal(0, 0.01, features.vectors.shape)
    vectors = 0.03 * unit(features.vectors) + blur
    vectors[:, -1] = 1
    features = replace(features, vectors=quantise(vectors))
    found = truths(reasoner, features)
    assert found
    for concept, truth in found.items():
        steps = reasoner.explain(evidence(reasoner, features), {}, [Has(concept)]).steps
        assert LAMBDA < truth <= 1
        assert (steps[-1].output, steps[-1].truth) == (concept, pytest.approx(truth))
        assert all(s.truth == pytest.approx(min(s.tokens) * s.weight) for s in steps)


def test_on_an_odd_photo_words_rule_out_a_trained_class_by_its_own_family(knowledge):
    class Taxis(Trained):
        def corrected(self, tokens, features):
            return self._not_ruled_out(tokens.shares, typical=0)

    arrays = io.BytesIO()
    np.savez(arrays, anchors=PROMPTS["taxi"][None])
    training = Training("taxis", "default", 1, arrays=arrays.getvalue())
    value = Value("look of taxi", "appearance", training.origin, vector=PROMPTS["taxi"].tobytes())
    # A family before that of cars, so that their number among families is not their place.
    birds = [
        Concept("bird", "generalization"),
        Concept("auk", "image"),
        Relation("auk", "is_a", "bird"),
    ]
    trained = knowledge.plus([*birds, value, Relation("taxi", "has_appearance", value.name)])
    hierarchy = Hierarchy(trained)
    regions = [("taxi", "car"), ("jeep", "car"), ("lion", "wild cat", "animal"), ("sky",)]
    tokens = Tokens.none(len(regions), len(hierarchy.places))
    for shares, names in zip(tokens.shares, regions, strict=True):
        shares[[hierarchy.index[name] for name in names]] = 1
    kept = Taxis(trained, hierarchy, training).corrected(tokens, None)
    assert kept[:, 0].round().tolist() == [1, 0, 1, 1]
