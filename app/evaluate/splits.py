"""Trains on some photos and scores others: a held-out set, or folds in turn."""

import hashlib
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from petrilens.errors import DatasetError
from petrilens.evaluate.scorer import PhotoScore, Scorer, Scoring
from petrilens.files.identity import pixel_id
from petrilens.kb.knowledge import Item
from petrilens.loader.datasets.dataset import Dataset, DescribedPhoto, LabelledPhoto
from petrilens.loader.datasets.text import some
from petrilens.loader.folds import assign_folds
from petrilens.loader.ontology.builtin import builtin_knowledge
from petrilens.loader.training.classic import ClassicOptions
from petrilens.loader.training.vocabulary import Vocabulary, phrase_of
from petrilens.reason.reasoning import build_reasoner
from petrilens.train.features import FeatureExtractor, PhotoFeatures, PhotoMapper
from petrilens.train.trainer import (
    Trainer,
    TrainingExample,
    trainable_photos,
    untrained_recognisers,
)
from petrilens.vision.siglip.text import embed_prompts

TRAINING = "evaluation"

type PhotoScores = Iterator[tuple[LabelledPhoto, PhotoScore]]


def _identity(photo: LabelledPhoto) -> str:
    """A hash of the photo's content, which its copies share."""
    if isinstance(photo, DescribedPhoto):
        return hashlib.sha256(photo.descriptors.tobytes()).hexdigest()
    return pixel_id(photo.path)


@dataclass(frozen=True)
class Validation:
    """The two ways to keep the photos that are scored apart from those that are trained on."""

    vocabulary: Vocabulary
    scoring: Scoring
    classic: bool
    options: ClassicOptions
    extractor: FeatureExtractor
    mapper: PhotoMapper

    def hold_out(self, dataset: Dataset, train: Dataset | None) -> PhotoScores:
        """Yield the score of each photo of `dataset`, after training on `train` if it is given."""
        scorer = self._scorer(self._train(train, dataset) if train else [])
        return self.mapper.map("Scoring photos", scorer, dataset.photos)

    def _train(self, train: Dataset, test: Dataset) -> list[Item]:
        photos = self._without_test_photos(trainable_photos(train, self.classic), test)
        trainer = self._trainer(train, photos)
        examples = self.mapper.map("Looking at training photos", trainer, photos)
        return self._fit(trainer, [example for _, example in examples])

    def _without_test_photos(
        self, photos: Sequence[LabelledPhoto], test: Dataset
    ) -> list[LabelledPhoto]:
        """The training photos that are not also test photos."""
        tested = set(self._identities(test.photos).values())
        identities = self._identities(photos)
        shared = [photo for photo, identity in identities.items() if identity in tested]
        distinct = {identities[photo] for photo in shared}
        if 2 * len(shared) > len(identities) or 2 * len(distinct) > len(tested):
            raise DatasetError(
                f"{len(shared)} training photos are also in {test.name}, which would flatter "
                "the scores; give separate splits, or use --folds"
            )
        if shared:
            names = some([photo.name for photo in shared])
            self.mapper.warn(f"left out of training, as they are also test photos: {names}")
        return [photo for photo, identity in identities.items() if identity not in tested]

    def _identities(self, photos: Sequence[LabelledPhoto]) -> dict[LabelledPhoto, str]:
        return dict(self.mapper.map("Checking for copies", _identity, photos))

    def cross_validate(self, dataset: Dataset, folds: int) -> PhotoScores:
        """Yield the score of each photo, after training on the other folds.

        Each photo's features are extracted once, and wait on disk until its fold is scored.
        """
        identities = self._identities(dataset.photos)
        numbers = assign_folds([(key, photo.words) for photo, key in identities.items()], folds)
        fold_of = dict(zip(identities, numbers, strict=True))
        trainer = self._trainer(dataset, dataset.photos)
        examples: dict[LabelledPhoto, TrainingExample] = {}
        offsets: dict[LabelledPhoto, int] = {}
        with tempfile.TemporaryFile() as spool:
            extracted = self.mapper.map(
                "Looking at photos", trainer.features_and_example, [*fold_of]
            )
            for photo, (features, example) in extracted:
                examples[photo], offsets[photo] = example, spool.tell()
                pickle.dump(features, spool)

            def unspooled(
                photos: Iterable[LabelledPhoto],
            ) -> Iterator[tuple[LabelledPhoto, PhotoFeatures]]:
                for photo in photos:
                    spool.seek(offsets[photo])
                    yield photo, pickle.load(spool)

            for fold in range(folds):
                tested = [photo for photo in examples if fold_of[photo] == fold]
                others = [item for photo, item in examples.items() if fold_of[photo] != fold]
                scorer = self._scorer(self._fit(trainer, others))
                results = self.mapper.runner.map(scorer.score, unspooled(tested))
                scores = ((photo, score) for (photo, _), score in results)
                task = f"Scoring fold {fold + 1} of {folds}"
                yield from self.mapper.skip_unreadable(task, scores, len(tested))

    def _trainer(self, dataset: Dataset, photos: Sequence[LabelledPhoto]) -> Trainer:
        vocabulary, progress = self.vocabulary, self.mapper.progress
        untrained = untrained_recognisers(builtin_knowledge(), vocabulary, self.classic, progress)
        return Trainer.of(dataset, photos, vocabulary, self.extractor, untrained)

    def _fit(self, trainer: Trainer, examples: Sequence[TrainingExample]) -> list[Item]:
        return trainer.fit(TRAINING, examples, self.options, self.mapper.progress)

    def _scorer(self, trained: Iterable[Item]) -> Scorer:
        """A scorer that has the built-in knowledge and what was trained."""
        knowledge = builtin_knowledge().plus([*self.vocabulary.new, *trained])
        progress = self.mapper.progress
        reasoner = build_reasoner(knowledge, appearance=not self.classic, progress=progress)
        words = sorted(self.scoring.candidates) if self.scoring.salient else []
        vectors = embed_prompts(list(map(phrase_of, words)), progress) if words else ()
        return Scorer(
            self.extractor, reasoner, self.scoring, dict(zip(words, vectors, strict=True))
        )
