"""Turns a labelled dataset into knowledge: look at each photo once, then fit."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from petrilens.errors import DatasetError
from petrilens.kb.knowledge import Item, Knowledge, training_origin
from petrilens.loader.datasets.dataset import VOID, Dataset, DescribedPhoto, LabelledPhoto, Mask
from petrilens.loader.scores import majority_labels
from petrilens.loader.training.appearance import train_appearance
from petrilens.loader.training.classic import ClassicOptions, train_classic
from petrilens.loader.training.photos import TrainingPhoto
from petrilens.loader.training.spatial import LabelledRegions
from petrilens.loader.training.vocabulary import Vocabulary, keyword
from petrilens.parallel.runner import Runner
from petrilens.progress import Progress, silent
from petrilens.train.features import FeatureExtractor, Rounds, View, check_setting
from petrilens.vision.sight import RegionFeatures

_log = logging.getLogger("petrilens")

type Material = LabelledRegions | TrainingPhoto
"""What training keeps of one photo."""


def learn(
    dataset: Dataset,
    name: str,
    knowledge: Knowledge,
    *,
    classic: bool = False,
    runner: Runner | None = None,
    progress: Progress = silent,
    warn: Callable[[str], None] = _log.warning,
) -> list[Item]:
    """All that the training set `name` adds to `knowledge`. `warn` hears of skipped photos."""
    photos = teaching_photos(dataset, classic)
    words = {word for photo in photos for word in photo.words}
    vocabulary = Vocabulary.of(words, knowledge, training_origin(name))
    trainer = Trainer.of(dataset, photos, vocabulary, FeatureExtractor.of(classic, progress))
    rounds = Rounds(runner or Runner(), progress, warn)
    materials = [material for _, material in rounds.each("Looking at photos", trainer, photos)]
    return [*vocabulary.new, *trainer.fit(name, materials, progress=progress)]


def teaching_photos(dataset: Dataset, classic: bool) -> list[LabelledPhoto]:
    """The photos that a setting can learn from."""
    check_setting(dataset, classic)
    if classic and not (dataset.has_masks or dataset.described):
        raise DatasetError(
            f"--classic learns from labelled regions, and {dataset.name} has only words for "
            "whole photos; leave out --classic, or use a dataset with masks"
        )
    return [*dataset.described, *(s for s in dataset.samples if s.mask or not classic)]


@dataclass(frozen=True, eq=False)
class Trainer:
    """Takes from each photo what training needs, with the dataset's words turned into concepts.

    `renumbering` holds the index in `classes` of each mask value; its last item serves VOID.
    """

    extractor: FeatureExtractor
    vocabulary: Vocabulary
    classes: tuple[str, ...]
    renumbering: Mask
    partial: bool

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        photos: Sequence[LabelledPhoto],
        vocabulary: Vocabulary,
        extractor: FeatureExtractor,
    ) -> Trainer:
        """Classes that the dataset lists and no photo shows are not trained."""
        classes = vocabulary.concepts(word for photo in photos for word in photo.words)
        index = {name: i for i, name in enumerate(classes)}
        numbers = [index.get(vocabulary.concept_of.get(w, ""), VOID) for w in dataset.classes]
        renumbering = np.array([*numbers, VOID], np.int16)
        return cls(extractor, vocabulary, classes, renumbering, dataset.partial)

    def __call__(self, photo: LabelledPhoto) -> Material:
        return self.study(photo, self.extractor(photo))

    def view_and_study(self, photo: LabelledPhoto) -> tuple[View, Material]:
        view = self.extractor(photo)
        return view, self.study(photo, view)

    def study(self, photo: LabelledPhoto, view: View) -> Material:
        if isinstance(photo, DescribedPhoto):
            assert isinstance(view, RegionFeatures)
            return view, [self.vocabulary.concept_of[word] for word in photo.classes]
        mask = self.renumbering[photo.mask()] if photo.mask else None
        if not isinstance(view, RegionFeatures):
            concept_of = self.vocabulary.concept_of
            return TrainingPhoto.of(
                view, {keyword(w): concept_of[w] for w in sorted(photo.words)}, mask
            )
        if mask is None:
            return view, [None] * len(view.descriptors)
        labels = majority_labels(view, mask)
        return view, [None if label == VOID else self.classes[label] for label in labels]

    def fit(
        self,
        name: str,
        materials: Sequence[Material],
        options: ClassicOptions | None = None,
        progress: Progress = silent,
    ) -> list[Item]:
        """Of the `options`, the default setting heeds only `context`."""
        options = options or ClassicOptions()
        if lessons := [item for item in materials if isinstance(item, TrainingPhoto)]:
            return train_appearance(
                name,
                self.classes,
                lessons,
                partial=self.partial,
                context=options.context,
                progress=progress,
            )
        photo_features = [item for item in materials if not isinstance(item, TrainingPhoto)]
        progress("Learning descriptor levels", 0, None)
        return train_classic(name, photo_features, options)
