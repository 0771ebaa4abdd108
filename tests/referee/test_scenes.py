"""The scenes that the fit of the clues is held to."""

import numpy as np
import pytest

from fitting.following import scenes
from fitting.following.lattice import Likelihood
from voice_mia.table import fitted_weights

DEAF_TO_CUTS = {**fitted_weights(), "cut out of talk": 0.0}


def test_the_shipped_weights_meet_every_scene():
    assert scenes.rehearse(fitted_weights())[1] == []


def test_a_scene_that_goes_wrong_is_named_and_pulls_at_its_clue():
    lattice, wrong = scenes.rehearse(DEAF_TO_CUTS)
    names = list(lattice.names)
    likelihood, weights = Likelihood(lattice, names), np.array([DEAF_TO_CUTS.get(name, 0) for name in names])
    step = 0.01 * (np.array(names) == "cut out of talk")
    slope = likelihood.loss(weights)[1] @ step
    assert wrong == [
        "63 (0.99); cut => ask",
        "63 (0.6); cut => wait",
        "Jon: 53 (0.99); cut => ask",
        "Kim: I don't believe you (0.99); cut => ask",
    ]
    assert slope > 0
    assert 2 * slope == pytest.approx(
        likelihood.loss(weights + step)[0] - likelihood.loss(weights - step)[0], 0.01
    )
