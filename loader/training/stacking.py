"""How much a training set adds to the built-in evidence: what it proves for each class."""

import numpy as np

from petrilens.loader.training.logistic import fit_logistic
from petrilens.vision.sight import Flags, Floats

FOLDS = 3
MOST_POOLED = 200_000

STIFFNESS = 2.5
"""Terms are divided by this, which holds a class's coefficients near those of all classes."""

HALF_PROVEN = 3.0
"""A class whose held-out photos become so many nats more likely gets half of its correction."""


def fit_stack(terms: Floats, present: Flags) -> Floats:
    """(classes, terms): the coefficients of what training adds to each class's log odds.

    `terms` (photos, classes, terms) are those of `stack_terms`, from predictions for photos that
    were held out. `present` is (photos, classes). A class that proves nothing gets zeros.
    """
    unchanged = np.eye(terms.shape[-1])[0]
    scaled = terms / STIFFNESS
    every = max(present.size // MOST_POOLED, 1)
    rows = scaled[::every].reshape(-1, len(unchanged))
    pooled = fit_logistic(rows, present[::every].ravel(), (STIFFNESS * unchanged).tolist())
    stack = []
    for own, targets in zip(scaled.transpose(1, 0, 2), present.T, strict=True):
        gain = _loss(STIFFNESS * own[:, 0], targets) - _loss(
            _held_out(own, targets, pooled), targets
        )
        proven = max(gain, 0) / (max(gain, 0) + HALF_PROVEN)
        stack.append(
            proven * (np.array(fit_logistic(own, targets, pooled)) / STIFFNESS - unchanged)
        )
    return np.array(stack, np.float32)


def _held_out(terms: Floats, targets: Flags, prior: list[float]) -> Floats:
    """(photos,): each photo's log odds, by coefficients that were fitted without it."""
    odds, folds = np.zeros(len(targets), np.float32), np.arange(len(targets)) % FOLDS
    for fold in range(FOLDS):
        others = folds != fold
        odds[~others] = terms[~others] @ fit_logistic(terms[others], targets[others], prior)
    return odds


def _loss(odds: Floats, targets: Flags) -> float:
    return float(np.logaddexp(0, np.where(targets, -odds, odds)).sum())
