"""Learning from masks: a lens and prototypes, then the weight of context and the tokens' curve."""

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
from petrilens.loader.training.logistic import fit_factors
from petrilens.loader.training.network import fit_network
from petrilens.loader.training.photos import Learnt, TrainingPhoto, presence, spread_out
from petrilens.loader.training.region_samples import Masked, Samples
from petrilens.loader.training.spatial import learn_spatial
from petrilens.progress import Progress
from petrilens.vision.regions.descriptors import describe_patches, sample_colours
from petrilens.vision.regions.grouping import draw_regions
from petrilens.vision.sight import Floats, PatchEmbeddings, RegionFeatures, unit

MEMBERS = 4
"""Each member network leaves out another quarter of the photos, on which it is then tried."""

WIDTH = 192
BATCH = 256
EPOCHS, LEAST_STEPS, MOST_STEPS = 4, 150, 4000
RARE_SAMPLING = 0.3
RARE_FAVOUR = 0.3
"""Rare classes are drawn more often, and then favoured, by these powers of their rarity."""

MOST_TRIALS = 2000
USUAL_CURVE = (0.7, 1.5, 0.3, 0.0)


@dataclass(frozen=True, eq=False)
class Member:
    projection: RegionProjection
    vectors: Floats
    biases: Floats

    def shares(
        self, vectors: NDArray[np.int8], descriptors: Floats, photo: PatchEmbeddings
    ) -> Floats:
        hidden = self.projection(unit(vectors), descriptors, unit(photo.vector))
        return np.asarray(softmax(hidden @ self.vectors.T + self.biases, axis=1))


@dataclass(frozen=True, eq=False)
class Trial:
    """A photo as seen by a member that never learnt from it. `answers` are the true classes."""

    features: RegionFeatures
    shares: Floats
    answers: NDArray[np.intp]


def learn_regions(
    classes: Sequence[str],
    lessons: Sequence[TrainingPhoto],
    origin: str,
    *,
    partial: bool,
    context: bool,
    progress: Progress,
) -> tuple[Learnt, list[Relation]]:
    """With `partial`, what is unlabelled is one more class, the background."""
    masked = [
        (one.embeddings, one.mask) for one in lessons if one.embeddings and one.mask is not None
    ]
    if partial:
        masked = [
            (embeddings, np.where(mask == VOID, len(classes), mask)) for embeddings, mask in masked
        ]
    progress("Learning the classes", 0, MEMBERS + 1)
    samples = Samples(masked, len(classes) + partial)
    members = []
    for number in range(MEMBERS):
        members.append(_fit_member(samples, number))
        progress("Learning the classes", number + 1, MEMBERS + 1)
    tried = spread_out(len(masked), MOST_TRIALS)
    trials = [_try(members[i % MEMBERS], masked[i], len(classes)) for i in tried]
    named = ((t.features, [classes[a] if a != VOID else None for a in t.answers]) for t in trials)
    relations = learn_spatial(named, origin)
    sub_trees = Context(Knowledge(relations), origin, classes)
    sums = [sub_trees.sums(trial.features, trial.shares) for trial in trials]
    weight = _context_weight(trials, sums) if context else 0.0
    final = [with_context(t.shares, added, weight) for t, added in zip(trials, sums, strict=True)]
    curve, priors = _curve(trials, final, presence([lessons[i].concepts for i in tried], classes))
    progress("Learning the classes", MEMBERS + 1, MEMBERS + 1)
    lenses = [asdict(member.projection) for member in members]
    return Learnt(
        vectors=np.hstack([member.vectors / MEMBERS for member in members], dtype=np.float32),
        biases=np.mean([member.biases for member in members], axis=0),
        priors=np.pad(priors, (0, int(partial))),
        numbers={"context_weight": weight, **asdict(curve)},
        arrays={key: np.hstack([projection[key] for projection in lenses]) for key in lenses[0]},
    ), relations


def _fit_member(samples: Samples, number: int) -> Member:
    counts = samples.shares.sum(axis=0, dtype=np.float32) + 1
    chances = np.einsum("sc,c->s", samples.shares, counts**-RARE_SAMPLING, dtype=np.float64)
    # A class that only the left-out photos show would be lost to this member, and so to the mean.
    others = samples.photos % MEMBERS != number
    unseen = ~samples.shares[others].any(axis=0)
    ladder = np.cumsum(chances * (others | samples.shares[:, unseen].any(axis=1)))

    def batch(random: np.random.Generator) -> tuple[Floats, Floats]:
        return samples.rows(np.searchsorted(ladder, random.random(BATCH) * ladder[-1]))

    steps = int(np.clip(EPOCHS * others.sum() / BATCH, LEAST_STEPS, MOST_STEPS))
    network = fit_network(batch, WIDTH, steps, seed=number)
    favour = -RARE_FAVOUR * np.log(np.maximum(counts, 1e-4 * counts.sum()))
    return Member(samples.projection(network), network.second.T, network.bias + favour)


def _try(member: Member, photo: Masked, classes: int) -> Trial:
    embeddings, mask = photo
    scores = member.shares(
        embeddings.patches, describe_patches(sample_colours(embeddings.pixels)), embeddings
    )
    features = draw_regions(embeddings, scores)
    shares = member.shares(features.vectors[1:], features.descriptors, embeddings)[:, :classes]
    answers = majority_labels(features, mask)
    return Trial(features, shares, np.where(answers < classes, answers, VOID))


def _context_weight(trials: Sequence[Trial], sub_trees: Sequence[Floats]) -> float:
    """The weight under which the labelled area is most likely."""
    answers = np.concatenate([trial.answers for trial in trials])
    shares, sums = np.concatenate([trial.shares for trial in trials]), np.concatenate(sub_trees)
    sizes = np.concatenate([column(trial.features, "size")[:, 0] for trial in trials])
    rows = np.flatnonzero(answers != VOID)

    def loss(weight: float) -> float:
        right = with_context(shares, sums, weight)[rows, answers[rows]]
        return float(weight**2 - sizes[rows] @ np.log(right + 1e-6))

    return float(minimize_scalar(loss, bounds=(0, 4), method="bounded").x)


def _curve(
    trials: Sequence[Trial], shares: Sequence[Floats], present: NDArray[np.bool_]
) -> tuple[Curve, Floats]:
    """Fitted so that a class's best region says how often the photo holds that class."""
    rarity = np.log((present.sum(axis=0) + 1) / (len(present) + 2), dtype=np.float32)
    regions = [
        np.stack(
            np.broadcast_arrays(log_odds(s), 1, np.log(column(t.features, "size")), rarity), -1
        )
        for t, s in zip(trials, shares, strict=True)
    ]
    factors, each = list(USUAL_CURVE), np.arange(len(rarity))
    for _ in range(2):  # Which region is the best depends on the curve.
        best = np.concatenate([terms[(terms @ factors).argmax(axis=0), each] for terms in regions])
        factors = fit_factors(best, present.ravel(), USUAL_CURVE)
    return Curve(*factors[:3]), factors[3] * rarity
