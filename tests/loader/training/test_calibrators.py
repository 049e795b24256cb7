"""Fitting calibrators, and the file that holds them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from petrilens.inference.recognisers.calibration import FILE, Calibration, shipped_calibration
from petrilens.loader.training.calibrators import Pairs, fit_calibrator, fit_offsets


def drawn(odds_of, count=30_000):
    random = np.random.default_rng(0)
    features = random.normal([5, -2], [3, 0.5], (count, 2)).astype(np.float32)
    places = random.integers(0, 3, count)
    chances = expit(odds_of((features - [5, -2]) / [3, 0.5], places))
    targets = (random.random(count) < chances).astype(np.float32)
    return Pairs(features, targets, np.ones(count, np.float32), np.arange(count), places), chances


def test_a_calibrator_recovers_chances_that_no_straight_line_gives():
    pairs, chances = drawn(lambda x, _: x[:, 0] + 2 * np.abs(x[:, 1]) - 2)
    assert np.abs(expit(fit_calibrator(pairs, 4)(pairs.features)) - chances).mean() < 0.03


def test_a_common_concept_gets_an_offset_and_one_without_examples_none():
    pairs, _ = drawn(lambda x, places: x[:, 0] + np.array([0, 1.5, -30])[places])
    offsets = fit_offsets(pairs, fit_calibrator(pairs.only(pairs.places == 0), 1), 4)
    assert offsets == pytest.approx([0, 1.5, 0, 0], abs=0.25)


def test_the_file_is_as_the_command_writes_it():
    calibration = shipped_calibration()
    assert calibration.to_json() == FILE.read_text(encoding="utf-8")
    other = Calibration.from_json(replace(calibration, offsets={"café": -1.0}).to_json())
    assert other.offsets == {"café": -1.0}
