"""Turning a linear layer into int8 without breaking the model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from petrilens.vision.sight import Floats

MIGRATION = 0.7
"""How much of the inputs' range moves into the matrix: SmoothQuant's α."""


@dataclass(frozen=True, eq=False)
class Inputs:
    """The range and mean of a linear layer's inputs on sample data. Each is (channels,)."""

    low: Floats
    high: Floats
    mean: Floats

    @classmethod
    def of(cls, rows: Floats) -> Inputs:
        """The statistics of `rows` (samples, channels)."""
        return cls(rows.min(axis=0), rows.max(axis=0), rows.mean(axis=0))

    @classmethod
    def joined(cls, samples: list[Inputs]) -> Inputs:
        """The statistics of several samples together, each of which weighs the same."""
        return cls(
            np.min([sample.low for sample in samples], axis=0),
            np.max([sample.high for sample in samples], axis=0),
            np.mean([sample.mean for sample in samples], axis=0),
        )


def smoothing(inputs: Inputs, shift: Floats, matrix: Floats) -> Floats:
    """The scale (channels,) that divides each input and multiplies its row of the matrix.

    A few channels reach values in the thousands. With one int8 scale for the whole input they
    would round every other channel to nothing.
    """
    reach = np.maximum(inputs.high - shift, shift - inputs.low)
    reach = np.maximum(reach, 0.5 * np.median(reach))
    scale = reach**MIGRATION / np.maximum(np.abs(matrix).max(axis=1), 1e-4) ** (1 - MIGRATION)
    return np.asarray(scale / np.median(scale), np.float32)


def to_int8(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """The matrix (inputs, outputs) in int8, and the step of each column (outputs,).

    CPUs without VNNI add the products of two neighbouring rows in 16 bits, and saturate. Keeping
    each such pair's sum within 128 rules that out, at less cost than giving up a whole bit.
    """
    pairs = np.abs(matrix[0::2] + matrix[1::2]).max(axis=0)
    steps = np.maximum(np.maximum(pairs, np.abs(matrix).max(axis=0)), 1e-12) / 127
    return np.ascontiguousarray(np.rint(matrix / steps), np.int8), steps
