"""The default learner's time-delay network and its inputs, against their equations."""

import numpy as np
import pytest

from agent.corpora.manifest import Row
from agent.learner import Learner
from processes.models.default import model, network, semantic
from processes.models.default.network import DELAYS, LATEST, SETTLED, TimeDelayNetwork
from processes.models.default.percepts import OFFSETS, REACH, STRIDE, in_steps
from stores.base import Shelf

INPUTS, UNITS, STATES = 7, 12, 5


@pytest.fixture
def net():
    made, rng = TimeDelayNetwork(Shelf()), np.random.default_rng(0)
    made.start(INPUTS, UNITS, rng)
    made.grow(STATES)
    made.shelf["output"][[LATEST, SETTLED]] = rng.normal(0, 0.3, (STATES, UNITS))
    return made


def some_steps(count):
    return np.random.default_rng(1).standard_normal((count, INPUTS), np.float32)


def transcribed(layers, inputs, shares):
    """Logits for one utterance. `shares` is how much of each layer's change counts."""

    def normalised(h):
        units = h / np.sqrt(((h[:, 1:] ** 2).sum(axis=1, keepdims=True) + 1e-3) / UNITS)
        units[:, 0] = 1
        return units

    h = np.maximum(inputs @ layers[0].T, 0)
    for weights, delays, share in zip(layers[1:-1], DELAYS, shares, strict=True):
        u, times = normalised(h), np.arange(len(h))
        delayed = np.hstack([u[np.clip(times + delay, 0, len(h) - 1)] for delay in delays])
        h = h + share * np.maximum(delayed @ weights.T, 0)
    return normalised(h) @ layers[-1].T


def logits_of(net, inputs, bounds):
    return net.logits(net.forward(inputs, bounds)[-1].units)


def layers_of(net):
    names = [*(f"layer {number}" for number in range(1 + len(DELAYS))), "output"]
    return [net.shelf[name][LATEST].astype(float) for name in names]


def test_utterances_laid_end_to_end_each_give_the_logits_of_the_equations(net):
    inputs, shares = some_steps(20), [1 - network._DROPOUT] * len(DELAYS)
    logits = logits_of(net, inputs, np.array([0, 1, 15, 20]))
    expected = np.vstack(
        [transcribed(layers_of(net), x, shares) for x in np.split(inputs, [1, 15])]
    )
    assert np.allclose(logits, expected - expected.max(axis=1, keepdims=True), atol=1e-4)


def test_the_gradient_is_that_of_finite_differences(net):
    inputs, rng = some_steps(20), np.random.default_rng(2)
    activities = net.forward(inputs, np.array([0, 6, 20]), rng)
    errors = rng.standard_normal((20, STATES), np.float32)

    def loss(layers):
        return sum(
            errors[span].ravel()
            @ transcribed(layers, inputs[span], [a.passed[span] for a in activities[1:-1]]).ravel()
            for span in (slice(6), slice(6, 20))
        )

    for number, gradient in enumerate(net.gradients(activities, errors)):
        for _ in range(5):
            direction = rng.standard_normal(gradient.shape)
            up, down = layers_of(net), layers_of(net)
            up[number] += 1e-7 * direction
            down[number] -= 1e-7 * direction
            slope = (loss(up) - loss(down)) / 2e-7
            assert (gradient * direction).sum() == pytest.approx(slope, rel=1e-3, abs=1e-3)


def test_a_step_hears_as_far_behind_and_ahead_as_is_declared(net):
    inputs, bounds = some_steps(41), np.array([0, 41])
    changed = inputs.copy()
    changed[20] += 1
    moved = np.flatnonzero(
        (logits_of(net, inputs, bounds) != logits_of(net, changed, bounds)).any(1)
    )
    assert (moved[0], moved[-1]) == (20 - network.AHEAD, 20 + network.BEHIND)


def test_descending_learns_and_new_outputs_keep_what_was_learned(net):
    inputs, bounds, rng = some_steps(20), np.array([0, 20]), np.random.default_rng(3)
    wanted = rng.integers(STATES, size=20)
    for _ in range(150):
        activities = net.forward(inputs, bounds, rng)
        logits = net.logits(activities[-1].units, LATEST)
        errors = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
        errors[range(20), wanted] -= 1
        net.descend(net.gradients(activities, errors), 0.01)
    net.grow(STATES + 3)
    logits = logits_of(net, inputs, bounds)
    assert logits.shape == (20, STATES + 3) and net.updates == 150
    assert logits.argmax(axis=1).tolist() == wanted.tolist()


@pytest.mark.parametrize("shape", [(12, 36), (12, 12), (12, 7)])
def test_a_step_is_made_orthogonal_as_by_three_newton_schulz_steps(shape):
    matrix = np.random.default_rng(0).standard_normal(shape, np.float32)
    expected = matrix.astype(float) / np.linalg.norm(matrix)
    for _ in range(3):
        gram = expected @ expected.T
        expected = 3.4445 * expected + (-4.775 * gram + 2.0315 * gram @ gram) @ expected
    assert np.allclose(network._orthogonal(matrix), expected, atol=1e-5)


def test_an_idle_weight_s_momentum_never_becomes_denormal(net):
    gradients = [np.ones(layer.shape, np.float32) for layer in layers_of(net)]
    net.descend(gradients, 0.01)
    for _ in range(1000):
        net.descend([0 * gradient for gradient in gradients], 0.01)
    for name, values in net.shelf.items():
        assert not (abs(values[values != 0]) < np.finfo(np.float32).tiny).any(), name


@pytest.mark.parametrize("frames", [1, 2, STRIDE, STRIDE + 1, 20])
def test_a_step_holds_the_percepts_and_slopes_about_its_middle_frame(frames):
    percepts = np.random.default_rng(0).standard_normal((frames, 2), np.float32)
    steps = in_steps(percepts)
    assert len(steps) == -(-frames // STRIDE)

    def at(t):
        return percepts[np.clip(t, 0, frames - 1)]

    for number, step in enumerate(steps):
        times = np.clip(STRIDE * number + 1 + OFFSETS, 0, frames - 1)
        slopes = 0.6 * (at(times + 1) + at(times + 2) - at(times - 1) - at(times - 2))
        assert np.allclose(step, [1, *np.hstack((at(times), slopes)).ravel()], atol=1e-6)
    assert abs(OFFSETS).max() + 2 == REACH


def test_an_update_of_some_outputs_leaves_the_others_and_has_their_gradient(net):
    rng, some = np.random.default_rng(4), np.array([0, 2])
    activities = net.forward(some_steps(20), np.array([0, 20]), rng)
    errors, before = np.zeros((20, STATES), np.float32), net.shelf["output"].copy()
    errors[:, some] = rng.standard_normal((20, 2))
    *hidden, output = net.gradients(activities, errors)
    gradients = net.gradients(activities, errors[:, some], some)
    for ours, whole in zip(gradients, [*hidden, output[some]], strict=True):
        assert np.allclose(ours, whole, atol=1e-4)
    net.descend(gradients, 0.01, some)
    assert np.flatnonzero((net.shelf["output"] != before).any(axis=(0, 2))).tolist() == [0, 2]


def test_replay_teaches_a_vocabulary_too_large_for_every_word_to_take_part(monkeypatch):
    monkeypatch.setattr(semantic, "WHOLE", 4)
    monkeypatch.setattr(semantic, "CONTENDERS", 4)
    words = "abcdefghijkl"
    codes = [np.repeat(5 * n + np.arange(5, dtype=np.int32), 30) for n in range(len(words))]
    rows = [Row(w, keywords=(w,), codes=c) for w, c in zip(words, codes, strict=True)]
    monkeypatch.setattr(model, "_BATCH_SECONDS", 3.0)
    settings = {"name": "default", "night": 20, "network": {"consolidation": 10}}
    learner = Learner(model=settings).learn(rows * 2)
    assert not learner.model.semantic.newness.any()
    assert [result.best()[0] for result in learner.recognise(rows)] == list(words)


def test_overlap_is_the_share_of_a_word_s_required_occupancy_that_is_there_unasked():
    """Two examples of two steps, and two words of two parts. Column 0 is other sound."""
    required = np.array([[0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [1, 0, 0, 0, 0], [0, 0, 0, 0.5, 0.5]])
    free = np.array([[0, 1, 0, 0, 0], [0.5, 0, 0.5, 0, 0], [0, 0, 0, 1, 0], [0, 1, 0, 0, 0]])
    overlaps = semantic._overlaps(required, free, np.array([0, 2, 4]), words=2)
    assert np.allclose(overlaps, [[0.75, 0], [0, 0]], atol=1e-5)


def test_replay_consolidates_no_word_that_the_network_cannot_hear():
    """Each of eight names is taught with the very same sound."""
    codes = np.repeat(np.arange(8, dtype=np.int32), 15)
    rows = [Row(word, keywords=(word,), codes=codes) for word in "abcdefgh"]
    learner = Learner(model={"name": "default", "night": 20}).learn(rows)
    assert learner.model.semantic.network.updates > 100
    assert learner.model.semantic.newness.min() > 0.8


@pytest.mark.parametrize(("night", "units"), [(500, 96), (6500, 128), (20_000, 160)])
def test_the_network_is_as_wide_as_its_first_night_can_train_and_stays_so(night, units):
    row = Row("a", keywords=("a",), codes=np.arange(30, dtype=np.int32))
    memory = Learner(lesions=["replay"]).learn([row]).model.semantic
    memory.prepare(night)
    memory.prepare(5000)
    assert memory.weights["output"].shape == (4, 1 + 5, units)
