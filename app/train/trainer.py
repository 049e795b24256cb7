"""Turns a labelled dataset into knowledge: extract each photo's features once, then fit."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from petrilens.errors import DatasetError
from petrilens.inference.recognisers.ensemble import Recognisers
from petrilens.kb.knowledge import Item, Knowledge, Training, training_origin
from petrilens.kb.revisions import in_range
from petrilens.loader.datasets.dataset import VOID, Dataset, DescribedPhoto, LabelledPhoto, Mask
from petrilens.loader.scores import majority_labels
from petrilens.loader.training.appearance import train_appearance
from petrilens.loader.training.classic import ClassicOptions, train_classic
from petrilens.loader.training.photos import TrainingPhoto
from petrilens.loader.training.spatial import LabelledRegions
from petrilens.loader.training.vocabulary import Vocabulary, keyword
from petrilens.parallel.runner import Runner
from petrilens.progress import Progress, silent
from petrilens.reason.reasoning import build_reasoner
from petrilens.train.features import FeatureExtractor, PhotoFeatures, PhotoMapper, check_setting
from petrilens.vision.sight import PhotoEmbeddings, RegionFeatures

_log = logging.getLogger("petrilens")

type TrainingExample = LabelledRegions | TrainingPhoto
"""What training keeps of one photo."""


def train_on(
    dataset: Dataset,
    name: str,
    knowledge: Knowledge,
    *,
    classic: bool = False,
    runner: Runner | None = None,
    progress: Progress = silent,
    warn: Callable[[str], None] = _log.warning,
) -> list[Item]:
    """All that the training set `name` adds to `knowledge`. `warn` is told of skipped photos."""
    photos = trainable_photos(dataset, classic)
    words = {word for photo in photos for word in photo.words}
    vocabulary = Vocabulary.of(words, knowledge, training_origin(name))
    extractor = FeatureExtractor.of(classic, progress)
    untrained = untrained_recognisers(knowledge, vocabulary, classic, progress)
    trainer = Trainer.of(dataset, photos, vocabulary, extractor, untrained)
    mapper = PhotoMapper(runner or Runner(), progress, warn)
    examples = [example for _, example in mapper.map("Looking at photos", trainer, photos)]
    return [*vocabulary.new, *trainer.fit(name, examples, progress=progress)]


def untrained_recognisers(
    knowledge: Knowledge, vocabulary: Vocabulary, classic: bool, progress: Progress
) -> Recognisers:
    """What a training set is measured against: the knowledge with its words, and no training."""
    rest = Knowledge(item for item in knowledge if not isinstance(item, Training))
    reasoner = build_reasoner(
        in_range(rest.plus(vocabulary.new)), appearance=not classic, progress=progress
    )
    return reasoner.recognisers


def trainable_photos(dataset: Dataset, classic: bool) -> list[LabelledPhoto]:
    """The photos that a setting can be trained on."""
    check_setting(dataset, classic)
    if classic and not (dataset.has_masks or dataset.described):
        raise DatasetError(
            f"--classic learns from labelled regions, and {dataset.name} has only words for "
            "whole photos; leave out --classic, or use a dataset with masks"
        )
    return [*dataset.described, *(s for s in dataset.samples if s.mask or not classic)]


@dataclass(frozen=True, eq=False)
class Trainer:
    """Makes a training example of each photo, with its words as concepts, and fits on them.

    `renumbering` holds the index in `classes` of each mask value; its last item serves VOID.
    """

    extractor: FeatureExtractor
    vocabulary: Vocabulary
    classes: tuple[str, ...]
    renumbering: Mask
    partial: bool
    untrained: Recognisers

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        photos: Sequence[LabelledPhoto],
        vocabulary: Vocabulary,
        extractor: FeatureExtractor,
        untrained: Recognisers,
    ) -> Trainer:
        """The trainer for these photos. A listed class that none of them shows is not trained."""
        classes = vocabulary.concepts(word for photo in photos for word in photo.words)
        index = {name: i for i, name in enumerate(classes)}
        numbers = [index.get(vocabulary.concept_of.get(w, ""), VOID) for w in dataset.classes]
        renumbering = np.array([*numbers, VOID], np.int16)
        return cls(extractor, vocabulary, classes, renumbering, dataset.partial, untrained)

    def __call__(self, photo: LabelledPhoto) -> TrainingExample:
        return self.example(photo, self.extractor(photo))

    def features_and_example(self, photo: LabelledPhoto) -> tuple[PhotoFeatures, TrainingExample]:
        """Both from one extraction, for a photo that is trained on and also scored."""
        features = self.extractor(photo)
        return features, self.example(photo, features)

    def example(self, photo: LabelledPhoto, features: PhotoFeatures) -> TrainingExample:
        """The photo's features with its labels, in the form that their setting trains on."""
        if isinstance(photo, DescribedPhoto):
            assert isinstance(features, RegionFeatures)
            return features, [self.vocabulary.concept_of[word] for word in photo.classes]
        mask = self.renumbering[photo.mask()] if photo.mask else None
        if not isinstance(features, RegionFeatures):
            concept_of = self.vocabulary.concept_of
            words = {keyword(word): concept_of[word] for word in sorted(photo.words)}
            tokens = self.untrained.from_embeddings(PhotoEmbeddings((features,))).tokens
            built_in = tokens.highest()[self.untrained.places(self.classes)]
            return TrainingPhoto.of(features, words, built_in, mask)
        if mask is None:
            return features, [None] * len(features.descriptors)
        labels = majority_labels(features, mask)
        return features, [None if label == VOID else self.classes[label] for label in labels]

    def fit(
        self,
        name: str,
        examples: Sequence[TrainingExample],
        options: ClassicOptions | None = None,
        progress: Progress = silent,
    ) -> list[Item]:
        """The knowledge learnt from the examples, in the setting that they were made for.

        Of the `options`, the default setting heeds only `context`.
        """
        options = options or ClassicOptions()
        if embedded := [item for item in examples if isinstance(item, TrainingPhoto)]:
            return train_appearance(
                name,
                self.classes,
                embedded,
                partial=self.partial,
                context=options.context,
                progress=progress,
            )
        regions = [item for item in examples if not isinstance(item, TrainingPhoto)]
        progress("Learning descriptor levels", 0, None)
        return train_classic(name, regions, options)
