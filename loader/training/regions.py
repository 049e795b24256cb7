"""Training on masks: an ensemble of networks, then the weight of context and the tokens' curve."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import softmax

from petrilens.inference.recognisers.context import Context
from petrilens.inference.recognisers.projections import RegionProjection
from petrilens.inference.recognisers.tokens import Curve, column, log_odds
from petrilens.inference.recognisers.trained import with_context
from petrilens.kb.knowledge import Knowledge, Relation
from petrilens.loader.datasets.dataset import VOID
from petrilens.loader.scores import majority_labels
from petrilens.loader.training.logistic import fit_logistic
from petrilens.loader.training.network import fit_network
from petrilens.loader.training.photos import (
    FittedPrototypes,
    TrainingPhoto,
    evenly_spaced,
    label_matrix,
)
from petrilens.loader.training.region_samples import MaskedPhoto, Samples
from petrilens.loader.training.spatial import spatial_relations
from petrilens.progress import Progress
from petrilens.vision.regions.descriptors import describe_patches
from petrilens.vision.regions.grouping import draw_regions
from petrilens.vision.sight import Floats, PatchEmbeddings, RegionFeatures, unit

MEMBERS = 4
"""Each network of the ensemble leaves out another quarter of the photos, and is validated on it."""

WIDTH = 192
BATCH = 256
EPOCHS, MIN_STEPS, MAX_STEPS = 4, 150, 4000
OVERSAMPLING = 0.3
LOGIT_ADJUSTMENT = 0.3
"""Rare classes are drawn more often, and then favoured, by these powers of 1 / their frequency."""

MAX_VALIDATION_PHOTOS = 2000
PRIOR_CURVE = (0.7, 1.5, 0.3, 0.0)


@dataclass(frozen=True, eq=False)
class Member:
    """One network of the ensemble. `vectors` is (classes, WIDTH), and `biases` (classes,)."""

    projection: RegionProjection
    vectors: Floats
    biases: Floats

    def predict_proba(
        self, vectors: NDArray[np.generic], descriptors: Floats, photo: PatchEmbeddings
    ) -> Floats:
        """The probability of each class in each patch or region, as (rows, classes)."""
        hidden = self.projection(unit(vectors), descriptors, unit(photo.vector))
        return np.asarray(softmax(hidden @ self.vectors.T + self.biases, axis=1))


@dataclass(frozen=True, eq=False)
class Prediction:
    """A photo's regions, classified by a member that was not trained on it.

    `shares` (regions, classes) holds the probabilities, and `labels` (regions,) the true classes.
    """

    features: RegionFeatures
    shares: Floats
    labels: NDArray[np.intp]


def fit_regions(
    classes: Sequence[str],
    photos: Sequence[TrainingPhoto],
    origin: str,
    *,
    partial: bool,
    context: bool,
    progress: Progress,
) -> tuple[FittedPrototypes, list[Relation]]:
    """A prototype for each class, and the spatial relations between the classes.

    With `partial`, what is unlabelled is one more class, the background.
    """
    masked = _masked_photos(photos, background=len(classes) if partial else None)
    progress("Learning the classes", 0, MEMBERS + 1)
    samples = Samples(masked, len(classes) + partial)
    members = []
    for number in range(MEMBERS):
        members.append(_fit_member(samples, number))
        progress("Learning the classes", number + 1, MEMBERS + 1)
    validation = evenly_spaced(len(masked), MAX_VALIDATION_PHOTOS)
    predictions = [_predict(members[i % MEMBERS], masked[i], len(classes)) for i in validation]
    named = (
        (p.features, [classes[a] if a != VOID else None for a in p.labels]) for p in predictions
    )
    relations = spatial_relations(named, origin)
    sub_trees = Context(Knowledge(relations), origin, classes)
    sums = [sub_trees.sums(prediction.features, prediction.shares) for prediction in predictions]
    weight = _fit_context_weight(predictions, sums) if context else 0.0
    final = [
        with_context(p.shares, added, weight) for p, added in zip(predictions, sums, strict=True)
    ]
    curve, priors = _fit_curve(
        predictions, final, label_matrix([photos[i].concepts for i in validation], classes)
    )
    progress("Learning the classes", MEMBERS + 1, MEMBERS + 1)
    projections = [asdict(member.projection) for member in members]
    sized = [
        (shares, column(p.features, "size")) for shares, p in zip(final, predictions, strict=True)
    ]
    return FittedPrototypes(
        held_out=validation,
        learnt=np.array([curve(shares, sizes, priors).max(axis=0) for shares, sizes in sized]),
        areas=np.array([sizes[:, 0] @ shares for shares, sizes in sized]),
        vectors=np.hstack([member.vectors / MEMBERS for member in members], dtype=np.float32),
        biases=np.mean([member.biases for member in members], axis=0),
        priors=np.pad(priors, (0, int(partial))),
        calibration={"context_weight": weight, **asdict(curve)},
        arrays={
            key: np.hstack([projection[key] for projection in projections])
            for key in projections[0]
        },
    ), relations


def _masked_photos(photos: Sequence[TrainingPhoto], background: int | None) -> list[MaskedPhoto]:
    """The photos that have a mask. With a `background` class, it takes the place of VOID."""
    masked = [(p.embeddings, p.mask) for p in photos if p.embeddings and p.mask is not None]
    if background is None:
        return masked
    return [(embeddings, np.where(mask == VOID, background, mask)) for embeddings, mask in masked]


def _fit_member(samples: Samples, number: int) -> Member:
    """A network fitted on all photos but those of the fold `number`."""
    counts = samples.shares.sum(axis=0, dtype=np.float32) + 1
    chances = np.einsum("sc,c->s", samples.shares, counts**-OVERSAMPLING, dtype=np.float64)
    # A class that only the left-out photos show would be lost to this member, and so to the mean.
    others = samples.photos % MEMBERS != number
    unseen = ~samples.shares[others].any(axis=0)
    cumulative = np.cumsum(chances * (others | samples.shares[:, unseen].any(axis=1)))

    def batch(random: np.random.Generator) -> tuple[Floats, Floats]:
        return samples.rows(np.searchsorted(cumulative, random.random(BATCH) * cumulative[-1]))

    steps = int(np.clip(EPOCHS * others.sum() / BATCH, MIN_STEPS, MAX_STEPS))
    network = fit_network(batch, WIDTH, steps, seed=number)
    adjustment = -LOGIT_ADJUSTMENT * np.log(np.maximum(counts, 1e-4 * counts.sum()))
    return Member(
        samples.projection(network), network.output_weights.T, network.output_bias + adjustment
    )


def _predict(member: Member, photo: MaskedPhoto, classes: int) -> Prediction:
    """The regions that a member draws in a photo, with its probabilities and the true classes."""
    embeddings, mask = photo
    scores = member.predict_proba(
        embeddings.patches, describe_patches(embeddings.colours), embeddings
    )
    features = draw_regions(embeddings, scores)
    shares = member.predict_proba(features.vectors[1:], features.descriptors, embeddings)[
        :, :classes
    ]
    labels = majority_labels(features, mask)
    return Prediction(features, shares, np.where(labels < classes, labels, VOID))


def _fit_context_weight(predictions: Sequence[Prediction], sub_trees: Sequence[Floats]) -> float:
    """The weight of the spatial sub-trees under which the labelled area is most likely."""
    labels = np.concatenate([prediction.labels for prediction in predictions])
    shares, sums = (
        np.concatenate([prediction.shares for prediction in predictions]),
        np.concatenate(sub_trees),
    )
    sizes = np.concatenate(
        [column(prediction.features, "size")[:, 0] for prediction in predictions]
    )
    rows = np.flatnonzero(labels != VOID)

    def loss(weight: float) -> float:
        correct = with_context(shares, sums, weight)[rows, labels[rows]]
        return float(weight**2 - sizes[rows] @ np.log(correct + 1e-6))

    return float(minimize_scalar(loss, bounds=(0, 4), method="bounded").x)


def _fit_curve(
    predictions: Sequence[Prediction], shares: Sequence[Floats], present: NDArray[np.bool_]
) -> tuple[Curve, Floats]:
    """The curve from a region's share of Z to a truth, and each class's prior (classes,).

    It is fitted so that a class's best region says how often the photo holds that class. `present`
    is (photos, classes).
    """
    log_frequencies = np.log((present.sum(axis=0) + 1) / (len(present) + 2), dtype=np.float32)
    regions = [
        np.stack(
            np.broadcast_arrays(
                log_odds(s), 1, np.log(column(p.features, "size")), log_frequencies
            ),
            -1,
        )
        for p, s in zip(predictions, shares, strict=True)
    ]
    coefficients, each = list(PRIOR_CURVE), np.arange(len(log_frequencies))
    for _ in range(2):  # Which region is the best depends on the curve.
        best = np.concatenate(
            [terms[(terms @ coefficients).argmax(axis=0), each] for terms in regions]
        )
        coefficients = fit_logistic(best, present.ravel(), PRIOR_CURVE)
    return Curve(*coefficients[:3]), coefficients[3] * log_frequencies
