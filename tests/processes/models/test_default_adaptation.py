"""What the default learner adapts as it listens: its criterion, and its ear for a voice."""

import numpy as np
import pytest

from processes.models.default import criterion
from processes.models.default.voices import PRIOR_STEPS, in_usual_voice, note_voice
from stores.base import Shelf


def test_doubt_follows_the_odds_of_utterances_with_no_known_word():
    shelf = Shelf()
    assert criterion.doubt(shelf, 60) == pytest.approx(0.6)
    criterion.count(shelf, 1.0)
    criterion.count(shelf, 0.0)
    assert criterion.doubt(shelf, 60) == pytest.approx(600 * ((0.2 + 0.98) / (2 + 1)) ** 3)
    for _ in range(50):
        criterion.count(shelf, 1.0)
    assert criterion.doubt(shelf, 60) == criterion.MOST_DOUBT


def parts_and_speech(steps):
    rng = np.random.default_rng(0)
    means = rng.normal(size=(6, 3))
    moments = 100 * np.array([np.ones_like(means), means, means**2 + 0.01])
    occupancy = np.eye(6)[rng.integers(6, size=steps)]
    expected = occupancy @ means
    heard = expected @ (np.eye(3) + rng.normal(0, 0.2, (3, 3))) + 0.5
    return moments, occupancy, expected, heard


def test_a_voice_is_fitted_by_ridge_regression():
    moments, occupancy, expected, heard = parts_and_speech(40)
    note_voice(voice := Shelf(), heard, occupancy, moments)
    given = np.column_stack((heard - moments[1].mean(axis=0) / 100, np.ones(40)))
    ridge = np.diag([*[PRIOR_STEPS[0] * 0.01] * 3, PRIOR_STEPS[1]])
    fit = np.linalg.inv(given.T @ given + ridge) @ given.T @ (expected - heard)
    assert np.allclose(in_usual_voice(voice, heard), heard + given @ fit, atol=1e-3)


def test_enough_speech_undoes_an_accent():
    moments, occupancy, expected, heard = parts_and_speech(5000)
    voice = Shelf()
    assert in_usual_voice(voice, heard) is heard
    note_voice(voice, heard, occupancy, moments)
    assert abs(in_usual_voice(voice, heard) - expected).max() < 0.05 < abs(heard - expected).mean()
