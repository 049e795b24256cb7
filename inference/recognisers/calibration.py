"""The fitted numbers that turn cosines and detections into truths, from calibration.json.

`benchmarks/calibrate.py` remakes that file from labelled photos.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from typing import Self

import numpy as np
from scipy.special import expit, logit

from petrilens.inference.recognisers.tokens import Curve
from petrilens.vision.sight import Floats

FILE = files("petrilens.inference.recognisers") / "calibration.json"


@dataclass(frozen=True, eq=False)
class Calibrator:
    """A logistic regression with one small hidden layer beside it, shared by all concepts.

    `linear` is (features,), `hidden` (features, units), and `hidden_bias` and `output` (units,).
    """

    linear: Floats
    bias: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats

    def __call__(self, features: Floats) -> Floats:
        """(rows,): the log odds for each row of features."""
        units = np.tanh(features @ self.hidden + self.hidden_bias)
        return np.asarray(features @ self.linear + units @ self.output + self.bias)


@dataclass(frozen=True, eq=False)
class Precision:
    """How often a detection is right, at some rising `scores`."""

    scores: Floats
    precisions: Floats

    def __call__(self, scores: Floats) -> Floats:
        """The precision at any scores, interpolated in log odds."""
        odds = np.interp(logit(scores), logit(self.scores), logit(self.precisions))
        return np.asarray(expit(odds), np.float32)


@dataclass(frozen=True)
class Scales:
    """The weights in the softmax over prototypes. A logit scale multiplies a cosine."""

    patch: float
    """The logit scale of a patch, as evidence that a concept is present."""
    region: float
    photo: float
    scene: float
    prominence: float
    photo_prior: float
    """That with which the whole photo says which member of a family a region shows."""
    leakage: float
    """The whole photo leaks into every patch. In segmenting, this much of that is taken back."""
    hubness: float
    """The penalty on a prompt that lies near all others, and so near every region."""
    height: float
    """The weight of the stated spatial relations on how high a class lies."""
    frequency: float
    max_frequency: float
    """Their weight on how common a class is, in the curve `region`, and its limit."""
    things_against_scenes: float
    rarity: float
    """What a built-in concept with no labelled photos loses in log odds, as most are rarer."""


@dataclass(frozen=True, eq=False)
class Calibration:
    """All that recognition without training takes from labelled photos.

    `presence` gives a concept's token from the embeddings, and `offsets` adds to its log odds how
    common a concept proved. `detection` gives the token once the detector has spoken too.
    `precision` is that of a class's best detection, and `box_precision` that of each further one.
    The curves `region` and `photo` serve photos of which only regions were stored.
    """

    presence: Calibrator
    offsets: Mapping[str, float]
    detection: Calibrator
    precision: Precision
    box_precision: Precision
    scales: Scales
    scene: Curve
    derived: Curve
    region: Curve
    photo: Curve

    @classmethod
    def from_json(cls, text: str) -> Self:
        parts = json.loads(text)

        def arrays(part: str) -> dict[str, Floats]:
            return {name: np.array(values, np.float32) for name, values in parts[part].items()}

        return cls(
            Calibrator(**arrays("presence")),
            parts["offsets"],
            Calibrator(**arrays("detection")),
            Precision(**arrays("precision")),
            Precision(**arrays("box_precision")),
            Scales(**parts["scales"]),
            *(Curve(**parts[name]) for name in ("scene", "derived", "region", "photo")),
        )

    def to_json(self) -> str:
        """The text of the file, with a line for each array or number."""

        def line(name: str, value: object) -> str:
            return f"    {json.dumps(name)}: {np.asarray(value, float).round(5).tolist()}"

        parts = (
            f'  "{part}": {{\n' + ",\n".join(line(*item) for item in values.items()) + "\n  }"
            for part, values in asdict(self).items()
        )
        return "{\n" + ",\n".join(parts) + "\n}\n"


@cache
def shipped_calibration() -> Calibration:
    """The calibration that comes with petrilens."""
    return Calibration.from_json(FILE.read_text(encoding="utf-8"))
