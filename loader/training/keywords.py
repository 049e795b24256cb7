"""Learning from words for whole photos, by kernel ridge regression."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular

from petrilens.inference.recognisers.projections import centred, nearness
from petrilens.inference.recognisers.trained import keyword_terms
from petrilens.loader.training.logistic import fit_factors
from petrilens.loader.training.photos import Learnt, TrainingPhoto, presence, spread_out
from petrilens.vision.regions.descriptors import Doubles
from petrilens.vision.sight import Floats, unit

MAX_LANDMARKS = 5000
"""Beyond this many photos, all are still learnt from, but as seen from these (Nyström)."""

RIDGE = 0.06
CHUNK = 1024
CALIBRATION_PAIRS = 2_000_000
USUAL_FACTORS = (2.0, 1.5, 20.0, 0.1, 2.0)


def learn_keywords(
    classes: Sequence[str], lessons: Sequence[TrainingPhoto], words: Floats
) -> Learnt:
    """`words` has the vector of each class's name, which helps where examples are few."""
    present = presence([lesson.labels for lesson in lessons], classes)
    overviews = np.array([lesson.overview for lesson in lessons])
    stored = overviews[spread_out(len(lessons), MAX_LANDMARKS)]
    # A single photo would lie right on the centre, and have no direction from it.
    centre = unit(overviews).sum(axis=0) / (len(lessons) + 10)
    photos, landmarks = centred(overviews, centre), centred(stored, centre)
    checked = spread_out(len(lessons), max(CALIBRATION_PAIRS // len(classes), 1))
    weights, left_out = _regress(photos, landmarks, present.astype(np.float32), checked)

    similarity = unit(np.array([lessons[i].vector for i in checked])) @ words.T
    usual = similarity.mean(axis=0) if len(classes) > 2 else similarity.mean()
    frequencies = ((present.sum(axis=0) + 1) / (len(lessons) + 2)).astype(np.float32)
    rarity = np.log(frequencies)
    priors = np.stack([rarity, np.ones_like(rarity)], axis=-1)
    terms = np.concatenate(
        [keyword_terms(left_out, similarity - usual), np.tile(priors, (len(checked), 1, 1))],
        axis=-1,
    )
    right = present[checked].ravel()
    factors = np.array(fit_factors(terms.reshape(len(right), -1), right, USUAL_FACTORS), np.float32)
    return Learnt(
        vectors=np.hstack([weights.T, words]).astype(np.float32),
        biases=np.zeros(len(classes), np.float32),
        priors=priors @ factors[3:] - factors[2] * usual,
        numbers={},
        arrays={
            "landmarks": stored,
            "centre": centre,
            "factors": factors[:3],
            "frequencies": frequencies,
        },
    )


def _regress(
    photos: Floats, landmarks: Floats, targets: Floats, checked: np.typing.NDArray[np.intp]
) -> tuple[Doubles, Floats]:
    """The landmarks' weights, and what each checked photo would get had it been left out."""

    def chunks(rows: Floats) -> Iterator[tuple[slice, Doubles]]:
        for start in range(0, len(rows), CHUNK):
            part = slice(start, start + CHUNK)
            yield part, nearness(rows[part], landmarks).astype(np.float64)

    system = RIDGE * nearness(landmarks, landmarks).astype(np.float64)
    system[np.diag_indices_from(system)] += 1e-3  # Copies of a photo make it singular.
    moments = np.zeros((len(landmarks), targets.shape[1]))
    for part, near in chunks(photos):
        system += near.T @ near
        moments += near.T @ targets[part]
    root = cholesky(system, lower=True, overwrite_a=True, check_finite=False)
    weights = cho_solve((root, True), moments)
    left_out = targets[checked]
    for part, near in chunks(photos[checked]):
        leverage = (solve_triangular(root, near.T, lower=True, check_finite=False) ** 2).sum(axis=0)
        left_out[part] -= (left_out[part] - near @ weights) / (1 - leverage)[:, None]
    return weights, left_out
