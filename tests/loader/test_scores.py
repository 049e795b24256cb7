"""The measures of accuracy and the folds, on cases small enough to work out on paper."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from petrilens.kb.knowledge import Concept, Knowledge
from petrilens.loader import scores
from petrilens.loader.datasets.dataset import VOID
from petrilens.loader.folds import assign_folds
from petrilens.loader.training.vocabulary import Vocabulary
from petrilens.view.segmentation import paint
from petrilens.vision.sight import GRID, NO_REGION, RegionFeatures


def test_f1_is_of_the_means_over_words():
    tally = scores.WordTally()
    tally.add({"sky", "sea"}, {"sky", "sand", "unused"})
    tally.add({"sky"}, set())
    tally.add({"sand"}, {"sand"})
    per_word = tally.scores({word: word for word in ("sky", "sea", "sand")})
    result = scores.Evaluation("", "", "", "", 3, per_word, (), tally.confusion, {}, {})
    assert [(s.word, s.precision, s.recall) for s in per_word] == [
        ("sand", 0.5, 1),
        ("sea", 0, 0),
        ("sky", 1, 0.5),
    ]
    assert (result.precision, result.recall, result.f1, result.n_plus) == (0.5, 0.5, 0.5, 2)
    assert (tally.confusion["sea", "sand"], tally.confusion["sky", scores.NOTHING]) == (0.5, 1)
    assert "pixel_accuracy" not in result.summary()


def test_words_are_chosen_by_rank_or_by_truth():
    truths = {"a": 0.4, "b": 0.5, "c": 0.4, "d": 0.0}
    assert list(scores.choose_words(truths, top=2, min_truth=None)) == ["b", "a"]
    assert list(scores.choose_words(truths, top=9, min_truth=None)) == ["b", "a", "c"]
    assert list(scores.choose_words(truths, top=None, min_truth=0.5)) == ["b"]


def test_calibration_error_weighs_bins_by_their_annotations():
    tally = scores.CalibrationTally()
    tally.add([(0.1, True), (0.25, False), (0.9, True), (1.0, False), (0.95, True)])
    assert scores.calibration_error(tally.bins()) == pytest.approx((0.25 + (2.85 - 2)) / 4)


def test_pixel_scores_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    labelled, given = rng.integers(VOID, 3, (20, 30)), rng.integers(0, 4, (20, 30))
    confusion = scores.confusion_of(labelled, given, "abcd")
    result = scores.Evaluation("", "", "", "", 1, (), (), {}, {}, confusion)
    pair = labelled[labelled != VOID], given[labelled != VOID]
    present = {"labels": [0, 1, 2], "average": "macro"}
    assert result.pixel_accuracy == pytest.approx(metrics.accuracy_score(*pair))
    assert result.class_accuracy == pytest.approx(metrics.recall_score(*pair, **present))
    assert result.mean_iou == pytest.approx(metrics.jaccard_score(*pair, **present))


def test_a_region_takes_the_label_that_covers_most_of_it():
    labels = np.tile(np.uint8([0, 1]).repeat(GRID // 2), (GRID, 1))
    features = RegionFeatures(
        "classic", "", labels, np.zeros((2, 16), "f4"), np.zeros((0, 768), "i1")
    )
    mask = np.tile(np.int16([7, 7, 7, 2, VOID, 2, 2, VOID, VOID, VOID]), (9, 1))
    assert scores.majority_labels(features, mask).tolist() == [7, VOID]
    assert scores.majority_labels(features, np.full_like(mask, VOID)).tolist() == [VOID, VOID]


def test_cells_in_no_region_are_painted_as_the_nearest():
    labels = np.tile(np.uint8([0, NO_REGION, NO_REGION, 1]).repeat(GRID // 4), (GRID, 1))
    painted = paint(np.zeros((40, 100, 3), "u1"), labels, np.array([300, 4]))
    assert (painted[:, :48] == 300).all() and (painted[:, 52:] == 4).all()


@given(st.lists(st.integers(0, 30), max_size=30), st.integers(2, 5))
def test_folds_are_even_keep_copies_together_and_ignore_order(copies, folds):
    photos = [(str(n), {f"word{n % 3}"}) for n in [*range(5), *copies]]
    assigned = assign_folds(photos, folds)
    fold_of = {name: fold for (name, _), fold in zip(photos, assigned, strict=True)}
    assert assigned == [fold_of[name] for name, _ in photos]
    sizes = Counter(fold_of.values())
    assert len(sizes) == folds and max(sizes.values()) - min(sizes.values()) <= 1
    assert assign_folds(photos[::-1], folds) == assigned[::-1]


def test_words_join_concepts_by_name_and_synonym():
    knowledge = Knowledge([Concept("sea", synonyms=("ocean",)), Concept("fly", "attribute")])
    words = ["oceans", "sea-other", "kelp_bed", "kelp beds", "fly"]
    vocabulary = Vocabulary.of(words, knowledge, "training:x")
    joined = ["sea", "sea", "kelp beds", "kelp beds", "visible fly"]
    assert [vocabulary.concept_of[word] for word in words] == joined
    assert [concept.looks for concept in vocabulary.new] == [("fly",), ("kelp beds",)]
    assert Vocabulary.of(words, knowledge.plus(vocabulary.new), "training:x") == vocabulary
