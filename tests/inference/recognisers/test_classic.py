"""Each step of the paper's method on a small case, and then the steps together."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.metrics import balanced_accuracy_score

from petrilens.errors import DatasetError
from petrilens.inference.recognisers.classic import ClassicRecogniser, Recognition
from petrilens.kb.knowledge import SPATIAL, Knowledge, Relation, Training, Value
from petrilens.loader.datasets.dataset import DescribedPhoto
from petrilens.loader.datasets.layouts import read_dataset
from petrilens.loader.landscapes import generate_landscapes
from petrilens.loader.scores import majority_labels
from petrilens.loader.training.classic import ClassicOptions, described_features, train_classic
from petrilens.loader.training.classic_attributes import idf_weights, qda_weight, value_truths
from petrilens.loader.training.levels import fit_levels
from petrilens.vision.io.decoding import read_picture
from petrilens.vision.regions.ncut import best_cut, classic_regions, keep_large
from petrilens.vision.sight import DESCRIPTORS, NO_REGION

ORIGIN = "training:t"


def regions(classes=(), **columns):
    """A labelled sight whose descriptors are 0 but for `columns`."""
    descriptors = np.zeros((len(next(iter(columns.values()))), 16), dtype=np.float32)
    for name, column in columns.items():
        descriptors[:, DESCRIPTORS.index(name)] = column
    return described_features(DescribedPhoto("p", descriptors, tuple(classes))), list(classes)


def recognised(recogniser, features):
    return [recogniser.classes[i] for i in recogniser.tokens(features).argmax(axis=1)]


def test_the_best_cut_is_the_one_that_brute_force_finds():
    rng = np.random.default_rng(0)
    group = np.array([0, 1, 0, 0, 1, 1, 0, 0])
    affinities = rng.random((8, 8)) * np.where(group[:, None] == group, 1, 0.1)
    affinities += affinities.T

    def ncut(nodes):
        a = np.isin(range(8), nodes)
        cut = affinities[a][:, ~a].sum()
        return cut / affinities[a].sum() + cut / affinities[~a].sum()

    side, cost = best_cut(affinities)
    assert cost == pytest.approx(
        min(ncut(c) for n in range(1, 8) for c in combinations(range(8), n))
    )
    assert (side == side[1]).tolist() == (group == 1).tolist()


def test_segments_keep_within_objects():
    pixels = np.full((112, 168, 3), (60, 150, 60), dtype=np.uint8)
    pixels[:40], pixels[60:90, 30:90] = (110, 160, 230), (200, 40, 40)
    labels, colours = classic_regions(pixels).labels, pixels[::2, ::3, 0]
    assert all(len(set(colours[labels == r])) == 1 for r in set(labels.flat) - {NO_REGION})
    assert len(set(labels[colours == 200])) == 1
    assert np.mean(labels == NO_REGION) < 0.05


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (14, 14), (200, 300)])
@pytest.mark.parametrize("contrast", [1, 256])
def test_any_photo_has_regions_and_always_the_same(shape, contrast):
    pixels = np.random.default_rng(0).integers(0, contrast, (*shape, 3), dtype=np.uint8)
    first, second = classic_regions(pixels), classic_regions(pixels)
    assert len(first.descriptors) > 0
    assert np.isfinite(first.descriptors).all()
    np.testing.assert_array_equal(first.labels, second.labels)


def test_a_segment_needs_more_than_two_percent():
    segments = np.repeat([5, 1, 3], [95, 2, 3]).reshape(10, 10)
    assert keep_large(segments).ravel().tolist() == [1] * 95 + [NO_REGION] * 2 + [0] * 3
    assert not keep_large(np.arange(100).reshape(10, 10)).any()


@pytest.mark.parametrize("centres", [[-10, 0, 10], [0, 8, 16, 24, 32]])
def test_cross_validation_finds_the_number_of_levels(centres):
    values = np.random.default_rng(0).normal(centres, 1, (300, len(centres))).ravel()
    np.testing.assert_allclose(fit_levels(values), [(c, 1) for c in centres], atol=0.15)


def test_rare_values_give_their_mass_to_their_nearest_neighbours():
    truths = value_truths(np.array([1.0, 50, 4, 0, 40, 5]))
    assert truths == pytest.approx([0, 0.50 + 0.01 + 0.02, 0, 0, 0.40 + 0.02, 0.05])


def test_the_descriptor_weight_is_qdas_gain_over_a_guess():
    classes = np.repeat([0, 1, 2], [300, 100, 200])
    measured = np.random.default_rng(0).normal(np.array([0, 0, 3])[classes], 1 + 2 * (classes == 1))
    qda = QuadraticDiscriminantAnalysis(priors=[1 / 3] * 3).fit(measured[:, None], classes)
    expected = balanced_accuracy_score(classes, qda.predict(measured[:, None])) - 1 / 3
    assert qda_weight(measured, classes) == pytest.approx(expected, abs=0.005)


def test_rare_values_weigh_more():
    assert idf_weights(np.array([1.0, 3, 8])) == pytest.approx(np.log([13, 5, 2.5]))


def test_training_on_a_case_worked_out_on_paper():
    """y is 0.25 in 30 regions, 20 of them sky, and 0.75 in the 10 other regions of sea."""
    photos = [regions(["sky", "sky", "sea", "sea"], y=[0.25, 0.25, 0.25, 0.75])] * 10
    knowledge = Knowledge(train_classic("t", photos))
    high, low = (v for v in knowledge.of(Value) if v.descriptor == "y")
    assert (high.centre, low.centre) == pytest.approx((0.25, 0.75))
    assert (high.weight, low.weight) == pytest.approx((np.log(1 + 4 / 3) / np.log(5), 1))
    assert {(r.subject, r.object): r.truth for r in knowledge.relations("has_y")} == {
        ("sky", high.name): 1,
        ("sea", high.name): 0.5,
        ("sea", low.name): 0.5,
    }
    plain = train_classic("t", photos, ClassicOptions(False, False, False))
    assert {item.weight for item in plain if isinstance(item, Value)} == {1}
    assert not Knowledge(plain).relations(*SPATIAL)


def test_recognition_on_a_case_worked_out_on_paper():
    calibration = (("context_weight", 0.5), ("first_sharpness", 1000.0), ("sharpness", 2.0))
    training = Training("t", "classic", 1, calibration=calibration)
    knowledge = Knowledge(
        [
            training,
            Value("high", "y", ORIGIN, centre=0.2, spread=0.05),
            Value("low", "y", ORIGIN, centre=0.8, spread=0.05),
            Value("blue", "b_mean", ORIGIN, centre=-30, spread=2, weight=0.5),
            Relation("sky", "has_y", "high", 0.9, ORIGIN),
            Relation("sea", "has_y", "high", 0.2, ORIGIN),
            Relation("sea", "has_y", "low", 0.8, ORIGIN),
            Relation("sky", "has_b_mean", "blue", 0.6, ORIGIN),
            Relation("sea", "has_b_mean", "blue", 0.4, ORIGIN),
            Relation("sky", "is_above", "sea", 0.7, ORIGIN),
        ]
    )
    features, _ = regions(y=[0.35, 0.8], b_mean=[-30, -12])
    # The first region's tokens are 1/2 on high and 1/2 on blue; the second's 1 on low, 1/8 on blue.
    sums = np.array([[0.1 + 0.2, 0.45 + 0.3 + 0.5 * 0.7], [0.8 + 0.05, 0.075]])
    np.testing.assert_allclose(Recognition(knowledge, training).sums(features), sums, rtol=1e-5)
    recogniser = ClassicRecogniser(knowledge)
    assert recogniser.classes == ("sea", "sky")
    odds = np.exp(2 * sums)
    np.testing.assert_allclose(recogniser.tokens(features), odds / odds.sum(1)[:, None], rtol=1e-5)
    steps = recogniser.firings(features, 0, "sky")
    assert [step.inputs for step in steps] == [("high",), ("blue",)]
    assert [step.truth for step in steps] == pytest.approx([0.45, 0.3])


def noisy_photos(count, seed):
    """Pairs of regions that their descriptors confuse, though sky always lies over sea."""
    rng = np.random.default_rng(seed)
    scenes = [["sky", "sea"], ["tree", "grass"]]
    return [
        regions(
            scenes[i % 2],
            y=np.sort(rng.random(2)),
            a_mean=rng.normal(i % 2 * 1.5, 1, 2),
            l_mean=rng.normal([1, 0]),
        )
        for i in range(count)
    ]


def test_tokens_are_calibrated_and_context_helps():
    photos, unseen = noisy_photos(400, 0), noisy_photos(600, 1)
    accuracy = {}
    for context in (False, True):
        items = train_classic("t", photos, ClassicOptions(context=context))
        recogniser = ClassicRecogniser(Knowledge(items))
        tokens = np.concatenate([recogniser.tokens(features) for features, _ in unseen])
        right = np.concatenate([c for _, c in unseen])[:, None] == np.array(recogniser.classes)
        assert right[abs(tokens - 0.8) < 0.1].mean() == pytest.approx(0.8, abs=0.07)
        accuracy[context] = right[np.arange(len(right)), tokens.argmax(axis=1)].mean()
    assert accuracy[True] > accuracy[False] + 0.02


@pytest.fixture(scope="module")
def landscapes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("landscapes")
    generate_landscapes(folder, 36, seed=0)
    dataset = read_dataset(folder)
    photo_features = [
        (classic_regions(read_picture(s.path).pixels), s.mask()) for s in dataset.samples
    ]
    return [
        (s, [dataset.classes[i] for i in majority_labels(s, mask)]) for s, mask in photo_features
    ]


@pytest.fixture(scope="module")
def learnt(landscapes):
    return train_classic("t", landscapes[:28])


def test_unseen_landscapes_are_recognised(landscapes, learnt):
    recogniser = ClassicRecogniser(Knowledge(learnt))
    right = [np.array(recognised(recogniser, s)) == classes for s, classes in landscapes[28:]]
    assert np.concatenate(right).mean() > 0.9
    above = {(r.subject, r.object) for r in Knowledge(learnt).relations("is_above")}
    assert ("sky", "water") in above
    assert ("water", "sky") not in above


def test_training_is_deterministic(landscapes, learnt):
    assert train_classic("t", landscapes[:28]) == learnt
    assert all(0 < item.truth <= 1 for item in learnt if isinstance(item, Relation))


@pytest.mark.parametrize(
    "photos",
    [
        [regions(["sky"], y=[0.5])],
        [regions(["sky", None, "sea"], y=[0.1, 0.5, 0.9])],
        [regions([name], y=[y]) for name, y in (("sky", 0.1), ("hill", 0.5), ("sea", 0.9))],
        [regions(["sky", "sea"], y=[0.1, 0.9]), regions(["sky"], y=[0.2]), regions([], y=[])],
    ],
)
def test_tiny_training_sets_are_learnt(photos):
    recogniser = ClassicRecogniser(Knowledge(train_classic("t", photos)))
    for features, classes in photos:
        assert all(
            c in (None, r) for c, r in zip(classes, recognised(recogniser, features), strict=True)
        )


def test_training_needs_a_labelled_region():
    with pytest.raises(DatasetError, match="no region in t has a class"):
        train_classic("t", [regions([None], y=[0.5])])


def test_a_photo_with_too_many_regions_is_refused():
    with pytest.raises(DatasetError, match="photo column"):
        regions(["sky"] * 1001, y=[0.5] * 1001)


def test_edited_knowledge_still_recognises(landscapes, learnt):
    features, classes = landscapes[0]
    edited = [
        replace(item, spread=0) if isinstance(item, Value) and item.descriptor == "x" else item
        for item in learnt
        if not (isinstance(item, Value) and (item.descriptor == "size" or item.name == "y#1@t"))
        and not (isinstance(item, Relation) and item.subject == "cloud")
    ]
    recogniser = ClassicRecogniser(Knowledge(edited))
    assert "cloud" not in recogniser.classes
    assert np.mean(np.array(recognised(recogniser, features)) == classes) > 0.7
    empty = ClassicRecogniser(Knowledge(i for i in learnt if not isinstance(i, Value)))
    assert not empty
    assert empty.tokens(features).shape == (len(classes), 0)


def test_trainings_are_joined():
    first = train_classic("a", [regions(["sky", "sea"], y=[0.1, 0.9])])
    second = train_classic("b", [regions(["sky", "sand"], l_mean=[10, 90])])
    features, _ = regions(y=[0.9, 0.5], l_mean=[50, 90])
    assert recognised(ClassicRecogniser(Knowledge([*first, *second])), features) == ["sea", "sand"]
