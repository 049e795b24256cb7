"""Training on keywords for whole photos, by kernel ridge regression."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.special import expit

from petrilens.inference.recognisers.projections import centred, rbf_kernel
from petrilens.inference.recognisers.trained import keyword_terms
from petrilens.loader.training.logistic import fit_logistic
from petrilens.loader.training.photos import (
    FittedPrototypes,
    TrainingPhoto,
    evenly_spaced,
    label_matrix,
)
from petrilens.vision.regions.descriptors import Doubles
from petrilens.vision.sight import Floats, unit

MAX_LANDMARKS = 5000
"""Beyond this many photos, all are still trained on, through their kernel to so many (Nyström)."""

RIDGE = 0.06
CHUNK = 1024
CALIBRATION_PAIRS = 2_000_000
PRIOR_COEFFICIENTS = (2.0, 1.5, 20.0, 0.1, 2.0)


def fit_keywords(
    classes: Sequence[str], photos: Sequence[TrainingPhoto], word_vectors: Floats
) -> FittedPrototypes:
    """A prototype for each keyword: its regression weights, followed by its word vector.

    `word_vectors` (classes, DIMENSIONS) embeds each class's name, which helps where examples are
    few.
    """
    present = label_matrix([photo.labels for photo in photos], classes)
    feature_vectors = np.array([photo.feature_vector for photo in photos])
    stored = feature_vectors[evenly_spaced(len(photos), MAX_LANDMARKS)]
    # A single photo would lie right on the centre, and have no direction from it.
    centre = unit(feature_vectors).sum(axis=0) / (len(photos) + 10)
    directions, landmarks = centred(feature_vectors, centre), centred(stored, centre)
    validation = evenly_spaced(len(photos), max(CALIBRATION_PAIRS // len(classes), 1))
    weights, leave_one_out = _kernel_ridge(
        directions, landmarks, present.astype(np.float32), validation
    )

    similarity = unit(np.array([photos[i].vector for i in validation])) @ word_vectors.T
    mean_similarity = similarity.mean(axis=0) if len(classes) > 2 else similarity.mean()
    frequencies = ((present.sum(axis=0) + 1) / (len(photos) + 2)).astype(np.float32)
    log_frequencies = np.log(frequencies)
    priors = np.stack([log_frequencies, np.ones_like(log_frequencies)], axis=-1)
    terms = np.concatenate(
        [
            keyword_terms(leave_one_out, similarity - mean_similarity),
            np.tile(priors, (len(validation), 1, 1)),
        ],
        axis=-1,
    )
    targets = present[validation].ravel()
    coefficients = np.array(
        fit_logistic(terms.reshape(len(targets), -1), targets, PRIOR_COEFFICIENTS), np.float32
    )
    return FittedPrototypes(
        vectors=np.hstack([weights.T, word_vectors]).astype(np.float32),
        biases=np.zeros(len(classes), np.float32),
        priors=priors @ coefficients[3:] - coefficients[2] * mean_similarity,
        held_out=validation,
        learnt=expit(terms @ coefficients),
        areas=np.ones_like(leave_one_out),
        calibration={"exclusive": float(present.sum(axis=1).max() == 1)},
        arrays={
            "landmarks": stored,
            "centre": centre,
            "factors": coefficients[:3],
            "frequencies": frequencies,
        },
    )


def _kernel_ridge(
    directions: Floats, landmarks: Floats, targets: Floats, validation: np.typing.NDArray[np.intp]
) -> tuple[Doubles, Floats]:
    """The weights (landmarks, classes), and the leave-one-out predictions (validation, classes).

    `directions` and `landmarks` have a unit vector a row, and `targets` is (photos, classes).
    `validation` holds the indices of the photos to predict.
    """

    def chunks(rows: Floats) -> Iterator[tuple[slice, Doubles]]:
        for start in range(0, len(rows), CHUNK):
            part = slice(start, start + CHUNK)
            yield part, rbf_kernel(rows[part], landmarks).astype(np.float64)

    system = RIDGE * rbf_kernel(landmarks, landmarks).astype(np.float64)
    system[np.diag_indices_from(system)] += 1e-3  # Copies of a photo make it singular.
    moments = np.zeros((len(landmarks), targets.shape[1]))
    for part, kernel in chunks(directions):
        system += kernel.T @ kernel
        moments += kernel.T @ targets[part]
    root = cholesky(system, lower=True, overwrite_a=True, check_finite=False)
    weights = cho_solve((root, True), moments)
    leave_one_out = targets[validation]
    for part, kernel in chunks(directions[validation]):
        leverage = (solve_triangular(root, kernel.T, lower=True, check_finite=False) ** 2).sum(
            axis=0
        )
        leave_one_out[part] -= (leave_one_out[part] - kernel @ weights) / (1 - leverage)[:, None]
    return weights, leave_one_out
