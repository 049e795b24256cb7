"""Annotates one labelled photo as `annotate` would, and compares the result with its labels."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from petrilens.export.pixels import DETAIL_SIDE
from petrilens.inference.findings import Annotation
from petrilens.inference.reasoner import Reasoner
from petrilens.inference.recognisers.evidence import Evidence
from petrilens.loader.datasets.dataset import VOID, DescribedPhoto, LabelledPhoto, Sample
from petrilens.loader.scores import accuracy, choose_words, confusion_of, majority_labels
from petrilens.loader.training.vocabulary import keyword
from petrilens.sources.contract import PhotoFile
from petrilens.sources.objects import Objects
from petrilens.train.features import FeatureExtractor, PhotoFeatures
from petrilens.view.segmentation import paint
from petrilens.vision.io.decoding import read_picture
from petrilens.vision.sight import Floats, PhotoEmbeddings, Pixels, RegionFeatures


@dataclass(frozen=True)
class Scoring:
    """How photos are scored.

    `classes` are the dataset's, in the order of its mask values. `candidates` are the words that
    may be given. Where words share a concept and so tie, the first in `preference` wins.
    `salient` says whether the `top` words are the most informative, or the truest. `quick` leaves
    the detector out.
    """

    classes: tuple[str, ...]
    candidates: frozenset[str]
    preference: tuple[str, ...]
    concept_of: Mapping[str, str]
    top: int | None
    min_truth: float | None
    salient: bool = False
    quick: bool = False


@dataclass(frozen=True, eq=False)
class PhotoScore:
    """The words that one photo is labelled with and was given, and its confusions.

    `annotations` has each truth with whether it was right. `labels` (GRID, GRID) holds indices into
    `captions`. `regions` and `pixels` count pairs of a labelled and a given class.
    """

    labelled: frozenset[str]
    given: Mapping[str, float]
    annotations: tuple[tuple[float, bool], ...]
    labels: Pixels
    captions: tuple[str, ...]
    regions: Counter[tuple[str, str]] = field(default_factory=Counter)
    pixels: Counter[tuple[str, str]] = field(default_factory=Counter)

    @property
    def severity(self) -> float:
        """The share that is wrong, from 0 to 1. Among equals, the surer mistake is worse."""
        right = accuracy(self.pixels)
        if right is None:
            either = self.labelled | set(self.given)
            right = len(self.labelled & set(self.given)) / len(either) if either else 1.0
        wrong = (truth for word, truth in self.given.items() if word not in self.labelled)
        return (1 - right) * (0.99 + 0.01 * max(wrong, default=0))


@dataclass(frozen=True, eq=False)
class Scorer:
    """Returns the score of a photo. It can be sent to a worker."""

    extractor: FeatureExtractor
    reasoner: Reasoner
    scoring: Scoring
    word_vectors: Mapping[str, Floats]

    def __call__(self, photo: LabelledPhoto) -> PhotoScore:
        return self.score((photo, self.extractor(photo)))

    def score(self, pair: tuple[LabelledPhoto, PhotoFeatures]) -> PhotoScore:
        """The score of a photo whose features are already extracted."""
        photo, extracted = pair
        scoring = self.scoring
        evidence = self._evidence(photo, extracted)
        features = evidence.regions
        assert features is not None
        (result,) = self.reasoner.annotate([evidence])
        found = {annotation.concept: annotation for annotation in result.annotations}
        words = [w for w in scoring.preference if scoring.concept_of[w] in found]
        named = {w: found[scoring.concept_of[w]] for w in words if w in scoring.candidates}
        given = {word: named[word].truth for word in self._choose(features, named)}
        labelled = photo.words & scoring.candidates
        right = {scoring.concept_of[word] for word in labelled}
        concepts = sorted({scoring.concept_of[word] for word in named})
        annotations = tuple((found[concept].truth, concept in right) for concept in concepts)
        if isinstance(photo, Sample) and photo.mask is None:
            captions = tuple(f"{item.concept} {item.truth:.2f}" for item in result.regions)
            return PhotoScore(labelled, given, annotations, features.labels, captions)
        chosen = self._region_classes(evidence)
        captions = tuple(scoring.classes[index] for index in chosen)
        counts = self._confusions(photo, features, chosen)
        return PhotoScore(labelled, given, annotations, features.labels, captions, *counts)

    def _evidence(self, photo: LabelledPhoto, extracted: PhotoFeatures) -> Evidence:
        recognisers = self.reasoner.recognisers
        if isinstance(extracted, RegionFeatures):
            return recognisers.from_regions(extracted)
        found = [recognisers.from_embeddings(PhotoEmbeddings((extracted,)))]
        if isinstance(photo, Sample) and not self.scoring.quick:
            found.append(recognisers.from_detections(Objects().extract(PhotoFile(photo.path))))
        return recognisers.together(found)

    def _choose(self, features: RegionFeatures, named: Mapping[str, Annotation]) -> Iterable[str]:
        """The words to give: the `top` ones, or those that reach `min_truth`."""
        scores = [annotation.truth for annotation in named.values()]
        if self.scoring.salient and named:
            vectors = np.array([self.word_vectors[word] for word in named])
            words = list(map(keyword, named))
            scores = self.reasoner.recognisers.salience(
                features, [*named.values()], words, vectors
            ).tolist()
        ranked = dict(zip(named, scores, strict=True))
        return choose_words(ranked, top=self.scoring.top, min_truth=self.scoring.min_truth)

    def _region_classes(self, evidence: Evidence) -> NDArray[np.intp]:
        """The best of the dataset's classes in each region, as mask values (regions,)."""
        scoring = self.scoring
        truths = self.reasoner.region_truths(
            evidence, [scoring.concept_of[w] for w in scoring.preference]
        )
        value_of = {word: value for value, word in enumerate(scoring.classes)}
        return np.array([value_of[scoring.preference[i]] for i in truths.argmax(axis=1)], np.intp)

    def _confusions(
        self, photo: LabelledPhoto, features: RegionFeatures, chosen: NDArray[np.intp]
    ) -> tuple[Counter[tuple[str, str]], Counter[tuple[str, str]]]:
        """The counts of (labelled, given) classes over the photo's regions, and over its pixels."""
        classes = self.scoring.classes
        if isinstance(photo, DescribedPhoto):
            return Counter(zip(photo.classes, (classes[i] for i in chosen), strict=True)), Counter()
        assert photo.mask is not None
        mask = photo.mask()
        if (mask == VOID).all():
            return Counter(), Counter()
        regions = confusion_of(majority_labels(features, mask), chosen, classes)
        painted = paint(read_picture(photo.path, DETAIL_SIDE).pixels, features.labels, chosen)
        given = Image.fromarray(painted).resize(mask.shape[::-1], Image.Resampling.NEAREST)
        return regions, confusion_of(mask, np.asarray(given), classes)
