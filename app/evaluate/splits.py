"""Trains on some photos and gives verdicts on others: a held-out set, or folds in turn."""

import hashlib
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from petrilens.errors import DatasetError
from petrilens.evaluate.scorer import PhotoScore, Scheme, Scorer
from petrilens.files.identity import pixel_id
from petrilens.kb.knowledge import Item
from petrilens.loader.datasets.dataset import Dataset, DescribedPhoto, LabelledPhoto
from petrilens.loader.datasets.text import some
from petrilens.loader.folds import assign_folds
from petrilens.loader.ontology.builtin import builtin_knowledge
from petrilens.loader.training.classic import ClassicOptions
from petrilens.loader.training.vocabulary import Vocabulary, phrase_of
from petrilens.sources.extraction import build_reasoner
from petrilens.train.features import FeatureExtractor, Rounds, View
from petrilens.train.trainer import Material, Trainer, teaching_photos
from petrilens.vision.siglip.text import embed_prompts

TRAINING = "evaluation"

type Verdicts = Iterator[tuple[LabelledPhoto, PhotoScore]]


def _identity(photo: LabelledPhoto) -> str:
    if isinstance(photo, DescribedPhoto):
        return hashlib.sha256(photo.descriptors.tobytes()).hexdigest()
    return pixel_id(photo.path)


@dataclass(frozen=True)
class Trial:
    """The two ways to keep what is scored apart from what is learnt."""

    vocabulary: Vocabulary
    scheme: Scheme
    classic: bool
    options: ClassicOptions
    extractor: FeatureExtractor
    rounds: Rounds

    def held_out(self, dataset: Dataset, train: Dataset | None) -> Verdicts:
        scorer = self._scorer(self._train(train, dataset) if train else [])
        return self.rounds.each("Scoring photos", scorer, dataset.photos)

    def _train(self, train: Dataset, test: Dataset) -> list[Item]:
        photos = self._apart(teaching_photos(train, self.classic), test)
        trainer = Trainer.of(train, photos, self.vocabulary, self.extractor)
        studied = self.rounds.each("Looking at training photos", trainer, photos)
        return self._fit(trainer, [material for _, material in studied])

    def _apart(self, photos: Sequence[LabelledPhoto], test: Dataset) -> list[LabelledPhoto]:
        """The training photos that are not also test photos."""
        tested = set(self._identities(test.photos).values())
        identities = self._identities(photos)
        shared = [photo for photo, identity in identities.items() if identity in tested]
        if 2 * len(shared) > len(identities) or 2 * len({*map(identities.get, shared)}) > len(
            tested
        ):
            raise DatasetError(
                f"{len(shared)} training photos are also in {test.name}, which would flatter "
                "the scores; give separate splits, or use --folds"
            )
        if shared:
            names = some([photo.name for photo in shared])
            self.rounds.warn(f"left out of training, as they are also test photos: {names}")
        return [photo for photo, identity in identities.items() if identity not in tested]

    def _identities(self, photos: Sequence[LabelledPhoto]) -> dict[LabelledPhoto, str]:
        return dict(self.rounds.each("Checking for copies", _identity, photos))

    def folded(self, dataset: Dataset, folds: int) -> Verdicts:
        """Each photo is looked at once. Its view waits on disk until its fold is scored."""
        identities = self._identities(dataset.photos)
        numbers = assign_folds([(key, photo.words) for photo, key in identities.items()], folds)
        fold_of = dict(zip(identities, numbers, strict=True))
        trainer = Trainer.of(dataset, dataset.photos, self.vocabulary, self.extractor)
        materials: dict[LabelledPhoto, Material] = {}
        offsets: dict[LabelledPhoto, int] = {}
        with tempfile.TemporaryFile() as views:
            looked = self.rounds.each("Looking at photos", trainer.view_and_study, [*fold_of])
            for photo, (view, material) in looked:
                materials[photo], offsets[photo] = material, views.tell()
                pickle.dump(view, views)

            def viewed(photos: Iterable[LabelledPhoto]) -> Iterator[tuple[LabelledPhoto, View]]:
                for photo in photos:
                    views.seek(offsets[photo])
                    yield photo, pickle.load(views)

            for fold in range(folds):
                tested = [photo for photo in materials if fold_of[photo] == fold]
                others = [item for photo, item in materials.items() if fold_of[photo] != fold]
                scorer = self._scorer(self._fit(trainer, others))
                results = self.rounds.runner.map(scorer.viewed, viewed(tested))
                verdicts = ((photo, score) for (photo, _), score in results)
                task = f"Scoring fold {fold + 1} of {folds}"
                yield from self.rounds.readable(task, verdicts, len(tested))

    def _fit(self, trainer: Trainer, materials: Sequence[Material]) -> list[Item]:
        return trainer.fit(TRAINING, materials, self.options, self.rounds.progress)

    def _scorer(self, learnt: Iterable[Item]) -> Scorer:
        knowledge = builtin_knowledge().plus([*self.vocabulary.new, *learnt])
        progress = self.rounds.progress
        reasoner = build_reasoner(knowledge, appearance=not self.classic, progress=progress)
        words = sorted(self.scheme.candidates) if self.scheme.salient else []
        vectors = embed_prompts(list(map(phrase_of, words)), progress) if words else ()
        return Scorer(self.extractor, reasoner, self.scheme, dict(zip(words, vectors, strict=True)))
