"""The network of word parts, against its equations."""

from itertools import product

import numpy as np
import pytest

from agent.corpora.manifest import Row
from agent.learner import Learner
from processes import adamw
from processes.audio.cepstra import DCT
from processes.models import chains
from processes.models.parts import variation
from processes.models.parts.network import LATEST, Network
from stores.base import Shelf

PARTS = 3


def paths(likelihoods, entries, again):
    """Every path, as (weight, columns, words begun). A state is None or (word, part)."""
    states = [None, *product(range(len(entries)), range(PARTS))]
    moves = {0: chains.STAY, 1: chains.ADVANCE, 2: chains.SKIP}
    for path in product(states, repeat=len(likelihoods)):
        weight, begun = 1.0, []
        for old, new in zip((None, *path), path, strict=False):
            leaving = 1 if old is None else chains.ADVANCE * (old[1] == PARTS - 1)
            if new is None:
                weight *= leaving
            elif old and old[0] == new[0] and new[1] >= old[1]:
                weight *= moves[new[1] - old[1]]
            else:
                weight *= leaving * (new[1] == 0) * entries[new[0]] * (again if begun else 1)
                begun.append(new[0])
        if weight and begun:
            columns = [0 if state is None else 1 + state[0] * PARTS + state[1] for state in path]
            weight *= chains.UNFINISHED ** (PARTS - 1 - path[-1][1]) if path[-1] else 1
            yield weight * likelihoods[range(len(path)), columns].prod(), columns, begun


@pytest.mark.parametrize("again", [1e-4, 0.7])
def test_occupancy_and_counts_are_sums_over_all_paths(again):
    likelihoods = np.random.default_rng(0).lognormal(size=(5, 7)).astype(np.float32)
    entries, expected, said, total = np.array([0.3, 0.9]), np.zeros((5, 7)), np.zeros(2), 0
    for weight, columns, begun in paths(likelihoods, entries, again):
        expected[range(5), columns] += weight
        said += weight * np.bincount(begun, minlength=2)
        total += weight
    occupancy = np.empty_like(likelihoods)
    counts = chains.occupy(likelihoods, entries, again, occupancy, 0.0)
    assert np.allclose(occupancy, expected / total, atol=1e-6)
    assert np.allclose(counts, said / total)


@pytest.mark.parametrize("steps", [1, 2, 3000])
def test_occupancy_is_a_distribution_however_long_or_extreme(steps):
    likelihoods = np.exp(np.random.default_rng(1).uniform(-15, 7, (steps, 16))).astype(np.float32)
    occupancy = np.empty_like(likelihoods)
    chains.occupy(likelihoods, np.full(3, chains.ENTRY), 0.0, occupancy, 0.0)
    assert np.allclose(occupancy.sum(axis=1), 1, atol=1e-4)


def test_credit_decides_which_words_are_aligned():
    likelihoods = np.ones((4 * 12, 1 + 3 * PARTS), np.float32)
    likelihoods[:, 1:4] = 2  # word 0 always sounds best
    credits = np.array([[0, 0, 0], [0, 1, 0], [1, 1, 0], [0.5, 0.5, 0]], float)
    required, free = chains.expect(likelihoods, np.arange(5) * 12, credits, 0.0, np.zeros(4))
    none, one, both, either = required[:, 1:].reshape(4, 12, 3, PARTS).sum(axis=(1, 3))
    assert not none.any()
    assert one[1] > 3 and one[0] == one[2] == 0
    assert both[1] > 2 and either[1] < 0.1
    assert np.allclose(free[:12], free[36:])


def test_the_network_descends_the_gradient_of_cross_entropy():
    rng, shelf = np.random.default_rng(0), Shelf()
    network = Network(shelf, (6, 5))
    network.start(4, rng)
    network.grow(3)
    shelf["layer 3"][LATEST] = rng.normal(size=(3, 5))
    inputs, targets = rng.normal(size=(7, 4)).astype(np.float32), np.eye(3)[rng.integers(3, size=7)]
    layers = [shelf[name][LATEST].astype(float) for name in network.names]

    def chances():
        units = inputs
        for layer in layers[:-1]:
            units = np.column_stack((np.ones(7), np.maximum(units @ layer[1:].T, 0)))
        odds = np.exp(units @ layers[-1].T)
        return odds / odds.sum(axis=1, keepdims=True)

    errors = (chances() - targets).astype(np.float32)
    network.descend(network.forward(inputs, LATEST), errors, 0.01, 0.0)
    for name, layer in zip(network.names, layers, strict=True):
        momentum = adamw.Weights(*shelf[name]).momentum
        for index in np.ndindex(layer.shape):
            before = -(targets * np.log(chances())).sum()
            layer[index] += 1e-6
            slope = (-(targets * np.log(chances())).sum() - before) / 1e-6
            layer[index] -= 1e-6
            assert 10 * momentum[index] == pytest.approx(slope, abs=1e-3)
            assert (shelf[name][LATEST][index] - layer[index]) * slope <= 1e-7


def test_replay_with_no_variation_gives_the_frames_as_heard():
    rng, offsets = np.random.default_rng(0), np.array([-2, 0, 3])
    episodes = [rng.normal(size=(length, 39)).astype(np.float32) for length in (1, 9, 30)]
    still = variation.Variation(warp=0, tempo=0, channel=0, blur=0, clip=0)
    inputs, bounds = variation.varied(episodes, 1, offsets, still, True, rng)
    assert bounds.tolist() == [0, 1, 10, 40]
    for episode, start in zip(episodes, bounds, strict=False):
        heard = variation.in_context(episode, 1, offsets)
        replayed = inputs[start : start + len(episode)]
        on_time, late = (np.allclose(replayed[:-1], h, atol=1e-4) for h in (heard[:-1], heard[1:]))
        assert on_time or late


def test_warping_moves_a_formant_both_ways():
    spectrum = np.exp(-0.5 * ((np.arange(30) - 14) / 3) ** 2)
    standardised = spectrum @ DCT.T / variation._SPREADS
    warped = standardised @ variation._warps(0.3) * variation._SPREADS @ DCT
    assert warped.argmax(axis=1)[[0, 32, -1]].tolist() == [17, 14, 11]


def test_it_finds_unordered_keywords_in_features_of_any_scale(tmp_path):
    rng = np.random.default_rng(0)
    sounds = dict(zip("abcd", rng.normal(size=(4, 4, 12)).repeat(6, axis=1), strict=True))

    def row(number):
        said, gap = rng.permutation(list(sounds))[:2].tolist(), np.zeros((15, 12))
        frames = np.concatenate((gap, sounds[said[0]], gap, sounds[said[1]], gap))
        np.save(path := tmp_path / f"{number}.npy", 500 + 80 * rng.normal(frames, 0.2))
        return Row(" ".join(said), features=path, keywords=tuple(sorted(said)))

    rows = [row(number) for number in range(36)]
    learner = Learner(model="word-parts").learn(rows[:30])
    for result in learner.recognise(rows[30:]):
        assert " ".join(found.word for found in result.words) == result.id
        first, second = ((found.start + found.end) / 2 for found in result.words)
        assert 0.15 < first < 0.39 and 0.54 < second < 0.78
