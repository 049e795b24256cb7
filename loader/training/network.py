"""A small network with one hidden layer.

scikit-learn's has neither dropout nor soft targets, and a patch often lies on two classes.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from petrilens.vision.sight import Floats

DROPOUT = 0.15
LEARNING_RATE = 2e-3
WEIGHT_DECAY = 0.4
WARM_UP_STEPS = 50

type Batch = Callable[[np.random.Generator], tuple[Floats, Floats]]
"""Draws inputs (samples, features), and their soft targets (samples, classes)."""


@dataclass(frozen=True, eq=False)
class Network:
    """The parameters, shaped (features, width), (width,), (width, classes) and (classes,)."""

    hidden_weights: Floats
    hidden_bias: Floats
    output_weights: Floats
    output_bias: Floats

    def __iter__(self) -> Iterator[Floats]:
        return iter((self.hidden_weights, self.hidden_bias, self.output_weights, self.output_bias))

    def gradients(self, inputs: Floats, targets: Floats) -> Network:
        """The gradient of the mean cross-entropy with respect to each parameter."""
        hidden = np.maximum(inputs @ self.hidden_weights + self.hidden_bias, 0)
        error = (softmax(hidden @ self.output_weights + self.output_bias, axis=1) - targets) / len(
            inputs
        )
        back = (error @ self.output_weights.T) * (hidden > 0)
        return Network(inputs.T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0))


def fit_network(batch: Batch, width: int, steps: int, seed: int) -> Network:
    """A network with `width` hidden units, fitted by AdamW with a rate that falls to 0."""
    random = np.random.default_rng(seed)
    inputs, targets = batch(random)
    size, classes = inputs.shape[1], targets.shape[1]
    hidden_weights = random.standard_normal((size, width), np.float32) / size**0.5
    network = Network(
        hidden_weights, *(np.zeros(s, np.float32) for s in (width, (width, classes), classes))
    )
    moments = [(np.zeros_like(array), np.zeros_like(array)) for array in network]
    keep = (random.random((16, *inputs.shape)) > DROPOUT) / np.float32(1 - DROPOUT)
    for step in range(steps):
        inputs, targets = batch(random)
        gradients = network.gradients(inputs * keep[step % len(keep)], targets)
        rate = LEARNING_RATE * min((step + 1) / WARM_UP_STEPS, 1) * (1 - step / steps)
        for array, gradient, (mean, square) in zip(network, gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            array -= rate * (mean / (np.sqrt(square) + 1e-8) + WEIGHT_DECAY * array)
    return network
