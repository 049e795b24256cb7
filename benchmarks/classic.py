"""The classic setting on MSRC-21: ten folds, ablations, baselines, and stock scikit-image.

Usage: python benchmarks/classic.py
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from figures import Figure, main
from numpy.typing import NDArray
from scipy.sparse.linalg import ArpackError
from scipy.stats import skew
from skimage.color import rgb2lab
from skimage.graph import cut_normalized, rag_mean_color
from skimage.measure import regionprops
from skimage.segmentation import slic
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from threadpoolctl import threadpool_limits

from petrilens.files.identity import pixel_id
from petrilens.inference.recognisers.classic import ClassicRecogniser
from petrilens.kb.knowledge import Knowledge
from petrilens.loader.datasets.dataset import VOID, Mask
from petrilens.loader.datasets.layouts import read_dataset
from petrilens.loader.folds import assign_folds
from petrilens.loader.scores import (
    CalibrationTally,
    accuracy,
    calibration_error,
    confusion_of,
    majority_labels,
)
from petrilens.loader.training.classic import ClassicOptions, labelled_regions, train_classic
from petrilens.loader.training.spatial import LabelledRegions
from petrilens.view.segmentation import paint
from petrilens.vision.io.decoding import read_picture
from petrilens.vision.regions.ncut import classic_regions, keep_large
from petrilens.vision.sight import DIMENSIONS, GRID, Floats, Pixels, RegionFeatures

FOLDS = 10
STOCK_EVERY = 4
"""Stock scikit-image is slow, so it is compared on every fourth photo."""

type Model = tuple[Sequence[str], Callable[[RegionFeatures], Floats]]
"""The classes that a model knows, and its tokens for a photo, as (regions, classes)."""
type Learner = Callable[[Sequence[LabelledRegions]], Model]


@dataclass(frozen=True, eq=False)
class Photo:
    pixels: Pixels
    mask: Mask
    fold: int


@dataclass(frozen=True)
class Scores:
    regions: float
    pixels: float
    calibration_error: float


def run(data: Path) -> Iterator[Figure]:
    with threadpool_limits(1):
        classes, photos = _read(data / "msrc21")
        yield from _accuracy(classes, photos)
        yield from _against_stock(classes, photos[::STOCK_EVERY])


def _read(folder: Path) -> tuple[Sequence[str], list[Photo]]:
    train, test = read_dataset(folder / "train"), read_dataset(folder / "test")
    samples = [*train.samples, *test.samples]
    folds = assign_folds([(pixel_id(sample.path), sample.words) for sample in samples], FOLDS)
    return train.classes, [
        Photo(read_picture(sample.path).pixels, sample.mask(), fold)
        for sample, fold in zip(samples, folds, strict=True)
        if sample.mask
    ]


def _accuracy(classes: Sequence[str], photos: Sequence[Photo]) -> Iterator[Figure]:
    """Yield the cross-validated accuracy of the method, of its ablations and of baselines."""
    photo_features = [classic_regions(photo.pixels) for photo in photos]
    scores = _cross_validate(_net, classes, photos, photo_features)
    yield Figure("MSRC-21 classic, 10 folds: region accuracy", scores.regions, least=0.35)
    yield Figure("MSRC-21 classic, 10 folds: pixel accuracy", scores.pixels)
    yield Figure("MSRC-21 classic, 10 folds: calibration error of tokens", scores.calibration_error)
    unweighted = ClassicOptions(qda_weights=False, idf_weights=False)
    others: dict[str, Learner] = {
        "without spatial context": partial(_net, options=ClassicOptions(context=False)),
        "without QDA weights": partial(_net, options=ClassicOptions(qda_weights=False)),
        "without IDF weights": partial(_net, options=ClassicOptions(idf_weights=False)),
        "without either weighting": partial(_net, options=unweighted),
        "naive Bayes instead": partial(_baseline, GaussianNB()),
        "random forest instead": partial(_baseline, RandomForestClassifier(random_state=0)),
    }
    for name, learner in others.items():
        scores = _cross_validate(learner, classes, photos, photo_features)
        yield Figure(f"MSRC-21 classic, {name}: region accuracy", scores.regions)
        yield Figure(f"MSRC-21 classic, {name}: pixel accuracy", scores.pixels)


def _against_stock(classes: Sequence[str], photos: Sequence[Photo]) -> Iterator[Figure]:
    """Yield our speed and accuracy beside those of stock scikit-image's segments.

    The photos on which the stock eigensolver gives up are left out for both.
    """
    results = []
    for photo in photos:
        with suppress(ArpackError):
            results.append((photo, *_timed(classic_regions, photo), *_timed(_stock_regions, photo)))
    yield Figure("Photos on which stock scikit-image fails", len(photos) - len(results))
    photos, ours, our_times, stock, stock_times = zip(*results, strict=True)
    our_time, stock_time = fmean(our_times), fmean(stock_times)
    yield Figure("Classic segmenting and describing: CPU ms a photo", our_time)
    yield Figure("Stock scikit-image: CPU ms a photo", stock_time)
    yield Figure("Classic speed over stock scikit-image", stock_time / our_time, least=5)
    mine, theirs = (
        _cross_validate(_net, classes, photos, photo_features) for photo_features in (ours, stock)
    )
    subset = f"{len(photos)} MSRC-21 photos"
    yield Figure(f"{subset}, stock segments: region accuracy", theirs.regions)
    yield Figure(f"{subset}, stock segments: pixel accuracy", theirs.pixels)
    yield Figure(f"{subset}, our segments: region accuracy", mine.regions, round(theirs.regions, 3))
    yield Figure(f"{subset}, our segments: pixel accuracy", mine.pixels, round(theirs.pixels, 3))


def _timed(
    extract: Callable[[Pixels], RegionFeatures], photo: Photo
) -> tuple[RegionFeatures, float]:
    """A photo's features, and the CPU milliseconds that they took."""
    start = time.process_time()
    return extract(photo.pixels), 1000 * (time.process_time() - start)


def _net(photos: Sequence[LabelledRegions], options: ClassicOptions | None = None) -> Model:
    recogniser = ClassicRecogniser(Knowledge(train_classic("msrc21", photos, options)))
    return recogniser.classes, recogniser.tokens


def _baseline(classifier: Any, photos: Sequence[LabelledRegions]) -> Model:
    classifier.fit(*labelled_regions(photos))
    return classifier.classes_.tolist(), lambda features: classifier.predict_proba(
        features.descriptors
    )


def _cross_validate(
    learner: Learner,
    classes: Sequence[str],
    photos: Sequence[Photo],
    photo_features: Sequence[RegionFeatures],
) -> Scores:
    """The scores over all folds, each from a model that was fitted on the others."""
    labelled = [
        (p, s, majority_labels(s, p.mask)) for p, s in zip(photos, photo_features, strict=True)
    ]
    regions: Counter[tuple[str, str]] = Counter()
    pixels: Counter[tuple[str, str]] = Counter()
    calibration = CalibrationTally()
    for fold in range(FOLDS):
        known, tokens_of = learner(
            [
                (features, [None if label == VOID else classes[label] for label in labels])
                for photo, features, labels in labelled
                if photo.fold != fold
            ]
        )
        values = np.array([classes.index(name) for name in known])
        for photo, features, labels in (item for item in labelled if item[0].fold == fold):
            tokens = tokens_of(features)
            given = values[tokens.argmax(axis=1)]
            regions += confusion_of(labels, given, classes)
            pixels += confusion_of(photo.mask, paint(photo.pixels, features.labels, given), classes)
            scored = labels != VOID
            right = labels[scored, None] == values
            calibration.add(zip(tokens[scored].flat, right.flat, strict=True))
    error = calibration_error(calibration.bins())
    return Scores(accuracy(regions) or 0.0, accuracy(pixels) or 0.0, error or 0.0)


def _stock_regions(pixels: Pixels) -> RegionFeatures:
    """The features by slic and cut_normalized, as in scikit-image's example, and regionprops."""
    superpixels = slic(pixels, compactness=30, n_segments=400, start_label=1)
    graph = rag_mean_color(pixels, superpixels, mode="similarity")
    labels = keep_large(cut_normalized(superpixels, graph, rng=0))
    # In eight bits, NO_REGION + 1 is 0, which regionprops leaves out.
    regions = regionprops(labels + np.uint8(1), rgb2lab(pixels))
    descriptors = np.array([_stock_descriptors(r, *labels.shape) for r in regions], np.float32)
    rows, columns = (((np.arange(GRID) + 0.5) * side / GRID).astype(int) for side in labels.shape)
    vectors = np.zeros((0, DIMENSIONS), dtype=np.int8)
    return RegionFeatures("classic", "stock", labels[np.ix_(rows, columns)], descriptors, vectors)


def _stock_descriptors(region: Any, height: int, width: int) -> NDArray[np.float64]:
    lab = region.image_intensity[region.image]
    (y, x), (tall, wide) = region.centroid, region.image.shape
    place = [region.area / (height * width), x / width, y / height, wide / width, tall / height]
    shape = [region.perimeter / region.area, region.solidity]
    return np.concatenate([place, shape, lab.mean(0), lab.std(0), np.nan_to_num(skew(lab))])


if __name__ == "__main__":
    main(run, __doc__)
