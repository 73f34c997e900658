"""Replay reconsiders which thing an ambiguous episode named."""

import numpy as np
import pytest

from processes.models.default import echo, revision
from processes.models.default.credits import Credits
from stores.episodic import Episode

WORDS = 4


def ambiguous_memory(count=40):
    """Each episode has a carrier, and a word that is one of two things in view."""
    rng = np.random.default_rng(0)
    sounds, episodes, steps, named = rng.normal(size=(WORDS + 3, 12, 6)), [], [], []
    for number in range(count):
        word, other = rng.permutation(WORDS)[:2].tolist()
        said = np.concatenate((sounds[WORDS + rng.integers(3)], sounds[word]))
        steps.append((said + rng.normal(0, 0.2, said.shape)).astype(np.float32))
        words = tuple(sorted((word, other)))
        episodes.append(Episode(number, 0, "", 120, words, words, (0.5, 0.5), None, shares=(1, 1)))
        named.append(word)
    return episodes, steps, named


def index_of(episodes, steps):
    return echo.Echo(episodes, steps.__getitem__, np.ones(WORDS), parts=2)


def test_lift_is_the_odds_of_a_share_of_the_echo_over_those_of_a_share_of_memory():
    credit, distances = Credits.of([(0, 0, 1.0)], 4, 1), np.array([[0.5, 1.5, 1.5, 1.5]])
    share = (1 + 0.25) / (1 + 3 * np.exp(-echo.STEEPNESS) + 1)
    assert echo.lift(distances, credit)[0, 0] == pytest.approx(share / (1 - share) * 3, rel=1e-4)


def test_an_echo_s_distance_is_from_the_cosine_of_standardised_steps():
    episodes, steps, _ = ambiguous_memory(5)
    probe, remembered = steps[0][::-1] + 0.3, np.concatenate(steps)

    def cosine(one, other):
        one, other = ((x - remembered.mean(axis=0)) / remembered.std(axis=0) for x in (one, other))
        return one @ other / np.sqrt((one @ one) * (other @ other))

    expected = [[2 - 2 * max(cosine(x, key) for key in own) for own in steps] for x in probe]
    assert np.allclose(index_of(episodes, steps).from_episodes(probe), expected, atol=2e-3)


def test_the_other_episodes_tell_which_thing_was_named():
    episodes, steps, named = ambiguous_memory()
    index = index_of(episodes, steps)
    for episode, own, word in zip(episodes, steps, named, strict=True):
        credit = revision.reconsidered(episode, own, index)
        assert sum(credit) == pytest.approx(1) and credit[episode.words.index(word)] > 0.5


def test_an_episode_s_own_first_guess_does_not_count():
    episodes, steps, _ = ambiguous_memory()
    revised = []
    for guess in ((0.99, 0.01), (0.01, 0.99)):
        episodes[0] = Episode(**vars(episodes[0]) | {"credit": guess})
        revised.append(revision.reconsidered(episodes[0], steps[0], index_of(episodes, steps)))
    assert revised[0] == pytest.approx(revised[1])


def test_a_word_that_other_episodes_hardly_have_is_not_judged():
    episodes, steps, _ = ambiguous_memory(2)
    assert revision.reconsidered(episodes[0], steps[0], index_of(episodes, steps)) == (0.5, 0.5)
