"""A training set moves a class only by what it proves on held-out photos."""

import numpy as np
from scipy.special import expit

from petrilens.inference.recognisers.trained import stack_terms
from petrilens.loader.training.stacking import fit_stack


def test_only_the_class_that_training_knows_better_is_moved():
    random = np.random.default_rng(0)
    odds = random.normal(-1, 3, (300, 2))
    present = random.random(odds.shape) < expit(odds)
    informed, noise = expit(odds), random.random(odds.shape)
    built_in = np.column_stack([informed[:, 0], noise[:, 1]])
    learnt = np.column_stack([noise[:, 0], informed[:, 1]])
    terms = stack_terms(built_in, learnt, np.ones_like(learnt))
    moved = expit(terms[..., 0] + np.vecdot(terms, fit_stack(terms, present)))
    assert np.abs(moved - built_in)[:, 0].max() < 0.05
    assert np.abs(moved - informed)[:, 1].mean() < 0.1
