"""The scenes that the fit of the clues is held to."""

import numpy as np
import pytest

from fitting.following import scenes
from fitting.following.lattice import Likelihood
from voice_mia.table import fitted_weights

DEAF_TO_TALK = {**fitted_weights(), "amid talk": 0.0}


def test_the_shipped_weights_meet_every_scene():
    assert scenes.rehearse(fitted_weights())[1] == []


def test_a_scene_that_goes_wrong_is_named_and_pulls_at_its_clue():
    lattice, wrong = scenes.rehearse(DEAF_TO_TALK)
    names = list(lattice.names)
    likelihood, weights = Likelihood(lattice, names), np.array([DEAF_TO_TALK.get(name, 0) for name in names])
    step = 0.01 * (np.array(names) == "amid talk")
    slope = likelihood.loss(weights)[1] @ step
    assert wrong == [
        "63 (0.86); amid_talk => ask",
        "I doubt it (0.94); amid_talk => ask",
        "yes (1); at=3; amid_talk => wait",
    ]
    assert slope > 0
    assert 2 * slope == pytest.approx(
        likelihood.loss(weights + step)[0] - likelihood.loss(weights - step)[0], 0.01
    )
