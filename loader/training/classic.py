"""The paper's training: from labelled regions to values, attributes and spatial relations.

1. Segments by normalized cut: `vision/regions/ncut.py`.
2. Sixteen descriptors: `vision/regions/descriptors.py`.
3. Each descriptor's levels, by EM: `_quantise_descriptors`.
4. The truth of class → value: `_attribute_relations`.
5. The QDA and IDF weights: `_weight_values`.
6. The spatial truths: `spatial.spatial_relations`.

The calibration of the tokens, in `_validation_folds` and `fit_calibration`, is ours.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from petrilens.errors import DatasetError
from petrilens.inference.recognisers.classic import Recognition, attribute, nearest_level
from petrilens.kb.knowledge import Item, Knowledge, Relation, Training, Value
from petrilens.loader.datasets.dataset import DescribedPhoto
from petrilens.loader.training.classic_attributes import (
    count_values,
    idf_weights,
    qda_weight,
    value_truths,
)
from petrilens.loader.training.classic_calibration import ValidationFold, fit_calibration
from petrilens.loader.training.levels import fit_levels
from petrilens.loader.training.spatial import LabelledRegions, spatial_relations
from petrilens.vision.regions.ncut import MODEL
from petrilens.vision.sight import DESCRIPTORS, DIMENSIONS, GRID, NO_REGION, Floats, RegionFeatures

FOLDS = 3
"""Tokens are calibrated on photos that were left out of the counts, a third at a time."""

MAX_REGIONS = 1000
"""Of one photo in a table. Spatial relations hold between pairs, so their cost is its square."""

type Levels = Sequence[Sequence[Value]]
"""The values of each descriptor, in rising order."""


@dataclass(frozen=True)
class ClassicOptions:
    """Parts of the method that can be left out, to measure what each is worth."""

    context: bool = True
    qda_weights: bool = True
    idf_weights: bool = True


def train_classic(
    name: str, photos: Sequence[LabelledRegions], options: ClassicOptions | None = None
) -> list[Item]:
    """The knowledge that the classic setting learns, without the classes' own concepts."""
    options = options or ClassicOptions()
    if not any(any(classes) for _, classes in photos):
        raise DatasetError(
            f"no region in {name} has a class: --classic needs labels that cover whole segments, "
            "each over 2% of its photo"
        )
    training = Training(name, "classic", len(photos), MODEL)
    descriptors, classes = labelled_regions(photos)
    levels = _weight_values(
        _quantise_descriptors(descriptors, training), descriptors, classes, options
    )

    def counted_knowledge(part: Sequence[LabelledRegions]) -> list[Item]:
        spatial = spatial_relations(part, training.origin) if options.context else []
        return [
            *(value for row in levels for value in row),
            *_attribute_relations(levels, part),
            *spatial,
        ]

    labelled = [photo for photo in photos if any(photo[1])]
    folds = _validation_folds(labelled, counted_knowledge, training)
    return [replace(training, calibration=fit_calibration(folds)), *counted_knowledge(labelled)]


def _validation_folds(
    photos: Sequence[LabelledRegions],
    fit: Callable[[Sequence[LabelledRegions]], list[Item]],
    training: Training,
) -> list[ValidationFold]:
    """Each fold's photos, with a recogniser that `fit` made from the other folds."""
    return [
        ValidationFold(Recognition(Knowledge(fit(rest)), training), photos[fold::FOLDS])
        for fold in range(min(FOLDS, len(photos)))
        if (rest := [photo for i, photo in enumerate(photos) if i % FOLDS != fold])
    ]


def described_features(described: DescribedPhoto) -> RegionFeatures:
    """The features of regions given as a table. With no masks, none touches another."""
    if len(described.classes) > MAX_REGIONS:
        raise DatasetError(
            f"the photo {described.name!r} has over {MAX_REGIONS:,} regions; "
            "check that the table's photo column names each region's own photo"
        )
    labels = np.full((GRID, GRID), NO_REGION, dtype=np.uint8)
    vectors = np.zeros((0, DIMENSIONS), dtype=np.int8)
    return RegionFeatures("classic", MODEL, labels, described.descriptors, vectors)


def labelled_regions(photos: Sequence[LabelledRegions]) -> tuple[Floats, list[str]]:
    """The descriptors (regions, 16) and the class of every region that has a class."""
    descriptors = np.concatenate([features.descriptors for features, _ in photos])
    classes = [name for _, names in photos for name in names]
    return descriptors[[bool(name) for name in classes]], [name for name in classes if name]


def _quantise_descriptors(descriptors: Floats, training: Training) -> Levels:
    """Each descriptor's levels by EM, without any that is nearest to no region."""
    levels = []
    for descriptor, measured in zip(DESCRIPTORS, descriptors.T, strict=True):
        found = [
            Value("", descriptor, training.origin, centre, spread)
            for centre, spread in fit_levels(measured.astype(np.float64))
        ]
        used = enumerate(np.unique(nearest_level(measured, found)).tolist(), 1)
        levels.append(
            [replace(found[i], name=f"{descriptor}#{n}@{training.name}") for n, i in used]
        )
    return levels


def _weight_values(
    levels: Levels, descriptors: Floats, classes: Sequence[str], options: ClassicOptions
) -> Levels:
    """Give each value its descriptor's QDA weight times its own IDF, scaled to at most 1."""
    _, numbers = np.unique(classes, return_inverse=True)
    weights = []
    for row, measured in zip(levels, descriptors.T, strict=True):
        regions = np.bincount(nearest_level(measured, row)).astype(np.float64)
        idf = idf_weights(regions) if options.idf_weights else np.ones(len(row))
        qda = qda_weight(measured.astype(np.float64), numbers) if options.qda_weights else 1.0
        weights.append(qda * idf)
    top = max(row.max() for row in weights)
    return [
        [replace(value, weight=float(w / top)) for value, w in zip(row, ws, strict=True)]
        for row, ws in zip(levels, weights, strict=True)
    ]


def _attribute_relations(levels: Levels, photos: Sequence[LabelledRegions]) -> Iterator[Relation]:
    """The transitions from each class to its values, with the truth P(value | class)."""
    descriptors, classes = labelled_regions(photos)
    names, numbers = np.unique(classes, return_inverse=True)
    for row, measured in zip(levels, descriptors.T, strict=True):
        counts = count_values(numbers, nearest_level(measured, row), (len(names), len(row)))
        for name, of_class in zip(names.tolist(), counts, strict=True):
            for value, truth in zip(row, value_truths(of_class).tolist(), strict=True):
                if truth > 0:
                    relation = attribute(value.descriptor)
                    yield Relation(name, relation, value.name, min(truth, 1.0), value.origin)
