"""Remakes inference/recognisers/calibration.json from labelled photos, and cross-validates it.

Usage: python benchmarks/calibrate.py
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np
from box_queries import LEAST_ANSWERS, read_boxes
from calibration_labels import Labels, all_labels
from figures import Figure, main
from ranking import average_precision, calibration_gap, f1
from scipy.special import expit
from sklearn.isotonic import isotonic_regression

from petrilens.inference.net.semantics import LAMBDA
from petrilens.inference.recognisers.calibration import (
    FILE,
    Calibration,
    Precision,
    shipped_calibration,
)
from petrilens.inference.recognisers.ensemble import Recognisers
from petrilens.inference.recognisers.objects import Candidates
from petrilens.loader.ontology.builtin import builtin_knowledge
from petrilens.loader.training.calibrators import Pairs, fit_calibrator, fit_offsets
from petrilens.parallel.runner import Runner
from petrilens.reason.reasoning import embedded_prompts
from petrilens.sources.contract import PhotoFile
from petrilens.sources.objects import Objects
from petrilens.train.features import embed_file
from petrilens.vision.parts import intersections_over_unions
from petrilens.vision.sight import Detections, Floats, PhotoEmbeddings

BINS = np.array([0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 1])
UNSEEN_PRECISIONS = (0.27, 0.43, 0.60, 0.67, 0.84, 0.98)
"""How often a detection in each bin of scores was right, on 328 photos of COCO val2017."""

PRESENCE_UNITS, DETECTION_UNITS = 10, 6
FOLDS = 3

SMALL, SMALL_DETECTED = 0.6, 0.85
"""The target of a thing that is too small to count as present, without the detector and with it."""


def precision_curve(precisions: Collection[float]) -> Precision:
    """The curve through the middles of the `BINS`, carried on to a score of 0 and of 1."""
    scores = [0.01, *(BINS[:-1] + BINS[1:]) / 2, 0.9999]
    rising = isotonic_regression([0.004, *np.clip(list(precisions), 0.01, 0.99), 0.995])
    return Precision(np.array(scores, np.float32), np.array(rising, np.float32))


def measured_precisions(
    found: list[Detections], true: list[Detections]
) -> tuple[list[float], list[float]]:
    """The share that is right in each bin, of the best detections of a class and of the others.

    The best is right if the photo has its class. Another must match a box that no better one has.
    """
    rows = []
    for detections, boxes in zip(found, true, strict=True):
        fits = intersections_over_unions(detections.boxes, boxes.boxes)
        fits *= detections.classes[:, None] == boxes.classes
        for number, (kind, row) in enumerate(zip(detections.classes, fits, strict=True)):
            best, matched = kind not in detections.classes[:number], row.max(initial=0) >= 0.5
            rows.append(
                (detections.scores[number], best, kind in boxes.classes if best else matched)
            )
            if matched:
                fits[:, row.argmax()] = 0
    scores, best, right = np.array(rows).T

    def shares(counted: np.ndarray) -> list[float]:
        hits = np.histogram(scores, BINS, weights=right * counted)[0]
        return (hits / np.histogram(scores, BINS, weights=counted)[0]).tolist()

    return shares(best), shares(1 - best)


@dataclass(frozen=True)
class Seen:
    """Both sources' view of a photo. `features` is (places, features), by the embeddings."""

    features: Floats
    detections: Detections
    candidates: Candidates


class Fitting:
    """Both models' outputs for all labelled photos, from which calibrations are fitted."""

    def __init__(self, data: Path) -> None:
        self._knowledge = builtin_knowledge()
        self._prompts = embedded_prompts(self._knowledge)
        self.recognisers = Recognisers(self._knowledge, self._prompts, {})
        boxes = read_boxes(data / "everyday")
        self.labels = all_labels(data, boxes, self.recognisers)
        self.photos = list(dict.fromkeys(photo for one in self.labels for photo in one.photos))
        self._seen = dict(Runner().map(self._see, self.photos))
        self._numbers = {photo: number for number, photo in enumerate(self.photos)}
        found = [self._seen[photo].detections for photo in boxes.photos]
        self.flattered, self._further = measured_precisions(found, boxes.objects)
        # The detector learnt from these photos, so its scores promise more on them.
        self._precisions = dict.fromkeys(boxes.photos, precision_curve(self.flattered))
        self._presence = Pairs.joined([self.pairs(one) for one in self.labels])

    def _see(self, photo: Path) -> Seen:
        recognisers, embeddings = self.recognisers, embed_file(photo)
        seen = recognisers.zero_shot.similarities(embeddings)
        features = recognisers.zero_shot.features(seen, recognisers.segment(embeddings, seen))
        detections = Objects().extract(PhotoFile(photo))
        candidates = recognisers.objects.candidates(detections, PhotoEmbeddings((embeddings,)))
        return Seen(features, detections, candidates)

    def _columns(self, labels: Labels) -> tuple[np.ndarray, np.ndarray]:
        """The places of the words that name a concept, and their sizes in each photo."""
        names = [self.recognisers.lexicon.find(word) for word in labels.words]
        known = [name for name in names if name]
        return self.recognisers.places(known), labels.sizes[:, [bool(name) for name in names]]

    def _pairs(
        self, labels: Labels, places: np.ndarray, features: list[Floats], targets: np.ndarray
    ) -> Pairs:
        """The pairs of these (photos, places) whose target is a number."""
        rows, columns = np.nonzero(~np.isnan(targets))
        return Pairs(
            np.array(features)[rows, columns],
            targets[rows, columns].astype(np.float32),
            np.full(len(rows), labels.weight, np.float32),
            np.array([self._numbers[photo] for photo in labels.photos])[rows],
            places[columns],
        )

    def pairs(self, labels: Labels) -> Pairs:
        """The pairs for the embeddings alone. Of masks, regions too small to count are left out."""
        places, sizes = self._columns(labels)
        features = [self._seen[photo].features[places] for photo in labels.photos]
        return self._pairs(
            labels, places, features, _targets(sizes, SMALL if labels.boxed else np.nan)
        )

    def detection_pairs(self, labels: Labels, calibration: Calibration) -> Pairs:
        """The pairs for the detector's classes, each by its best detection."""
        recognisers = Recognisers(self._knowledge, self._prompts, {}, calibration)
        objects = recognisers.objects
        places, sizes = self._columns(labels)
        known = np.isin(places, objects.places)
        features = []
        for photo in labels.photos:
            seen, precision = self._seen[photo], self._precisions.get(photo, calibration.precision)
            tokens = recognisers.zero_shot.truths(seen.features)
            _, best = np.unique(seen.candidates.places, return_index=True)
            rows = best[np.searchsorted(objects.places, places[known])]
            features.append(objects.features(seen.candidates, tokens, precision)[rows])
        return self._pairs(
            labels, places[known], features, _targets(sizes[:, known], SMALL_DETECTED)
        )

    def fit_presence(self, chosen: np.ndarray) -> Calibration:
        """The shipped calibration, with the embeddings' part fitted on the `chosen` pairs."""
        names, pairs = self.recognisers.hierarchy.places, self._presence.only(chosen)
        presence = fit_calibrator(pairs, PRESENCE_UNITS)
        offsets = zip(names, fit_offsets(pairs, presence, len(names)).tolist(), strict=True)
        return replace(
            shipped_calibration(),
            presence=presence,
            offsets={name: round(offset, 2) for name, offset in sorted(offsets) if offset},
            precision=precision_curve(UNSEEN_PRECISIONS),
            box_precision=precision_curve(np.minimum(self._further, UNSEEN_PRECISIONS)),
        )

    def fit(self, without: Collection[Path] = ()) -> Calibration:
        """A calibration that has seen all the photos but those `without`."""
        left_out = [self._numbers[photo] for photo in without]
        calibration = self.fit_presence(~np.isin(self._presence.photos, left_out))
        pairs = Pairs.joined([self.detection_pairs(one, calibration) for one in self.labels])
        pairs = pairs.only(~np.isin(pairs.photos, left_out))
        return replace(calibration, detection=fit_calibrator(pairs, DETECTION_UNITS))

    def held_out(self) -> Iterator[Figure]:
        """The scores of the embeddings' tokens, on photos and classes that the fit has not seen."""
        sets = [(labels.name, self.pairs(labels)) for labels in self.labels]
        truths = [np.zeros(len(pairs.targets)) for _, pairs in sets]
        for photo_fold, class_fold in np.ndindex(2, FOLDS):
            chosen = self._presence.photos % 2 != photo_fold
            fitted = self.fit_presence(chosen & (self._presence.places % FOLDS != class_fold))
            for (_, pairs), found in zip(sets, truths, strict=True):
                tested = (pairs.photos % 2 == photo_fold) & (pairs.places % FOLDS == class_fold)
                found[tested] = expit(fitted.presence(pairs.features[tested]))
        for (name, pairs), found in zip(sets, truths, strict=True):
            clear = np.isin(pairs.targets, (0, 1))
            pairs, found = pairs.only(clear), found[clear]
            right, stored = pairs.targets == 1, found * (found > LAMBDA)
            classes = [pairs.places == place for place in np.unique(pairs.places)]
            if classes := [one for one in classes if right[one].sum() >= LEAST_ANSWERS]:
                title = f"{name}, unseen photos and classes"
                ranked = fmean(average_precision(stored[one], right[one]) for one in classes)
                yield Figure(f"{title}: mAP", ranked)
                yield Figure(f"{title}: F1", fmean(f1(found[c] >= 0.5, right[c]) for c in classes))
                yield Figure(f"{title}: calibration error", calibration_gap(found, right))


def _targets(sizes: np.ndarray, small: float) -> np.ndarray:
    return np.where(sizes >= 1, 1, np.where(sizes > 0, small, 0))


def run(data: Path) -> Iterator[Figure]:
    fitting = Fitting(data)
    Path(str(FILE)).resolve().write_text(fitting.fit().to_json(), encoding="utf-8")
    yield Figure("Photos", len(fitting.photos))
    for low, precision in zip(BINS, fitting.flattered, strict=False):
        yield Figure(f"Precision on photos that the detector has seen, from {low}", precision)
    yield from fitting.held_out()


if __name__ == "__main__":
    main(run, __doc__)
