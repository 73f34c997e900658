"""What must hold of whatever the default learner's replay imagines."""

from copy import deepcopy

import numpy as np
import pytest

from agent.corpora.manifest import Row, read_manifest
from agent.learner import Learner
from processes.audio.frontend import BANDS, FrontEnd
from processes.models.default import imagination, rooms
from processes.models.default.dreams import replay_weights
from processes.models.default.imagination import Imagination
from processes.models.default.percepts import under_peak, warp
from stores.base import Shelf
from tests.support.coded import sentences
from tests.support.feature_rows import feature_rows
from tests.support.finnish import same
from tests.support.recordings import corpus

TINY = np.finfo(np.float32).tiny
CERTAIN = {"noise": 1, "reverberation": 1, "narrow_band": 1, "clipping": 1}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def spectra(frames, rng):
    """Log spectra that range from loud to digital silence."""
    return rng.uniform(-25, 3, (frames, BANDS)).astype(np.float32)


@pytest.mark.parametrize("frames", [1, 2, 6, 100])
def test_another_tempo_keeps_the_order_and_nearly_the_ends(frames, rng):
    for _ in range(100):
        times = imagination.at_another_tempo(np.arange(frames), 0.2, rng)
        assert (np.diff(times) >= 0).all() and times[0] <= 3 and times[-1] >= frames - 8
        assert (frames - 8) * np.exp(-0.2) <= len(times) <= frames * np.exp(0.2) + 1


def test_an_accent_is_one_affine_change_for_the_whole_utterance(rng):
    percepts = rng.standard_normal((40, 13), np.float32)
    changed, inputs = imagination.in_another_accent(percepts, 0.3, rng), np.c_[percepts, [1] * 40]
    assert np.allclose(inputs @ np.linalg.lstsq(inputs, changed)[0], changed, atol=1e-4)
    assert not np.allclose(changed, percepts, atol=0.01)
    assert np.array_equal(imagination.in_another_accent(percepts, 0, rng), percepts)


@pytest.mark.parametrize("shape", [(40,), (40, 3)])
def test_a_mispronunciation_takes_one_stretch_from_the_other_speech(shape, rng):
    for _ in range(50):
        spoilt = imagination.mispronounced(np.zeros(shape), np.ones(shape), rng)
        taken = np.flatnonzero(spoilt.reshape(40, -1)[:, 0] > 0.5)
        assert spoilt.shape == shape and spoilt.min() >= 0 and spoilt.max() == 1
        assert (np.diff(taken) == 1).all()


def test_a_longer_vocal_tract_lowers_a_formant_and_keeps_a_flat_spectrum():
    formant = np.eye(BANDS)[20]
    assert (formant @ warp(15)).argmax() < 20 < (formant @ warp(-15)).argmax()
    assert np.allclose(np.ones(BANDS) @ warp(15), 1) and np.allclose(warp(0), np.eye(BANDS))


def test_what_is_heard_does_not_depend_on_the_level(rng):
    power = np.exp(spectra(50, rng))
    assert np.allclose(under_peak(power * np.float32(1e-4)), under_peak(power), rtol=1e-4)


def test_reverberation_adds_a_fading_tail_with_its_gain_s_share_of_the_power():
    power = np.zeros((60, 1), np.float32)
    power[2] = 1
    rooms._reverberate(power, np.ones_like(power), 0.5, 3.0)
    assert power[:6, 0].tolist() == [0, 0, 1, 1.5, 0.75, 0.375]
    assert power[3:].sum() == pytest.approx(3)


def test_imagined_clipping_adds_power_where_real_clipping_does(rng):
    """A formant at 600 Hz gains one at 1,800 Hz, and not at twice its frequency."""
    spectrum = np.fft.rfft(rng.standard_normal(16000))
    sound = np.fft.irfft(spectrum * (abs(np.arange(len(spectrum)) - 600) < 60)).astype(np.float32)
    clean, real = (
        np.exp(FrontEnd().hear(one, Shelf())["mel"][5:])
        for one in (sound, sound.clip(-sound.std(), sound.std()))
    )
    imagined = np.mean([rooms.clipped(clean, rng) for _ in range(20)], axis=(0, 1))
    gains = [one[11:] / one.max() for one in (real.mean(axis=0), imagined, clean.mean(axis=0))]
    assert abs(gains[1].argmax() - gains[0].argmax()) <= 1 < gains[0].argmax() - gains[2].argmax()
    assert 0.1 < gains[1].max() / gains[0].max() < 10


@pytest.mark.parametrize("frames", [1, 80])
@pytest.mark.parametrize("settings", [{}, CERTAIN, dict.fromkeys(CERTAIN, 0)])
def test_a_room_gives_normal_numbers_under_the_peak_and_loses_no_frame(settings, frames, rng):
    room = rooms.Rooms(
        Imagination(**settings), rng, spectra(300, rng), lambda: spectra(frames, rng)
    )
    for _ in range(100):
        heard = room.hear(imagination.in_another_voice(spectra(frames, rng), 14, rng))
        assert len(heard) >= frames
        for power in (heard, room.empty()):
            assert power.dtype == np.float32 and power.shape[1] == BANDS
            assert np.isfinite(power).all() and not ((power != 0) & (power < TINY)).any()


def taught(kind, folder, **imagined):
    """Three words, one of them in an utterance as short as can be."""
    if kind == "audio":
        rows = read_manifest(corpus(folder, takes=2))
    elif kind == "codes":
        rows = [*sentences(4, words="ab"), Row("c", keywords=("c",), codes=np.array([3], np.int32))]
    else:
        clips = [np.random.default_rng(n).normal(50, 9, (n, 4)) for n in (1, 40, 200)]
        rows = feature_rows(folder, clips, "abc")
    network = {"consolidation": 1, "units": 16}
    model = {"name": "default", "night": 4, "network": network, "imagination": imagined}
    return Learner(model=model).learn(rows)


@pytest.mark.parametrize("kind", ["audio", "codes", "features"])
def test_a_dream_keeps_its_credit_or_loses_some_and_leaves_memory_alone(kind, tmp_path, rng):
    learner = taught(kind, tmp_path)
    before, store, lost = deepcopy(learner.state()), learner.memory.episodic, []
    dreamer, inputs = (
        learner.model._dreamer(rng, asleep=True),
        learner.model.semantic.weights["layer 0"].shape[2],
    )
    for index in [*range(len(store.episodes))] * 40:
        steps, credit, *_ = dreamer.dream(index)
        assert steps.dtype == np.float32 and len(steps) and steps.shape[1] == inputs
        assert np.isfinite(steps).all()
        assert ((credit == store.credit(index, 3)) | (credit == 0)).all()
        lost.append((credit != store.credit(index, 3)).any())
    settings = learner.config.model.imagination
    assert np.mean(lost) == pytest.approx(settings.non_words + settings.no_speech, abs=0.12)
    assert same(before, learner.state())


def test_with_nothing_wordless_to_imagine_every_dream_keeps_its_credit(tmp_path, rng):
    learner = taught("audio", tmp_path, non_words=0, no_speech=0)
    dreamer, credit = learner.model._dreamer(rng, asleep=True), learner.memory.episodic.credit(0, 3)
    assert all(np.array_equal(dreamer.dream(0)[1], credit) for _ in range(30))


def test_new_words_take_up_to_half_of_replay_and_speech_before_any_word_none_at_first():
    overheard = Row("", codes=np.arange(30, dtype=np.int32))
    rows = [overheard, *sentences(20, length=1, words="ab"), *sentences(1, words="c"), overheard]
    store = Learner(lesions=["replay"]).learn(rows).memory.episodic
    assert replay_weights(store, np.zeros(3), mature=False).tolist() == [0] + [1] * 22
    assert replay_weights(store, np.zeros(3), mature=True).tolist() == [1] * 23
    weights = replay_weights(store, np.array([0, 0, 1.0]), mature=False)
    assert weights[:21].tolist() == [0] + [1] * 20
    assert 1 < weights[21] <= 1 + len(rows)


def test_speech_overheard_before_any_word_is_dreamt_with_the_words_now_heard_in_it(rng):
    overheard = sentences(5, seed=1, words="abcd")
    model = {"name": "default", "night": 30, "imagination": {"no_speech": 0}}
    learner = Learner(model=model).learn(sentences(30, words="abcd"), overheard=overheard[:1])
    credit = learner.model._dreamer(rng, asleep=True).dream(0)[1]
    assert {learner.words[word] for word in np.flatnonzero(credit)} == set(overheard[0].keywords)


def test_where_few_of_the_things_in_view_can_be_heard_it_takes_just_one_to_be_named(rng):
    model = {"name": "default", "night": 30, "imagination": {"no_speech": 0, "non_words": 0}}
    learner = Learner(model=model).learn(sentences(30, words="abcd"))
    store, dreamer = learner.memory.episodic, learner.model._dreamer(rng, asleep=True)
    index = next(i for i, episode in enumerate(store.episodes) if len(episode.words) > 1)
    assert dreamer.dream(index)[1].sum() == len(store.episodes[index].words)
    dreamer._heard_in = lambda traces: np.zeros(4)
    for _ in range(20):
        dreamer.note_naming([index])
    assert dreamer.dream(index)[1].sum() == pytest.approx(1)


def test_with_fewer_voices_it_imagines_more_of_others_but_little_while_immature():
    one, many = (Imagination().for_voices(known, maturity=1) for known in (1, 50))
    assert one.accent > many.accent and one.warp > many.warp
    assert Imagination().for_voices(1, maturity=0).accent == pytest.approx(0.2 * one.accent)


def test_while_awake_it_spoils_no_word_that_it_has_had_to_place_from_a_few_sentences(rng):
    model = {"name": "default", "night": 30, "imagination": {"no_speech": 0, "non_words": 0.9}}
    learner = Learner(model=model).learn(sentences(20, words="abcd"))
    awake, asleep = (learner.model._dreamer(rng, asleep) for asleep in (False, True))
    assert {awake.dream(index).credit.sum() for index in range(20)} == {2}
    assert min(asleep.dream(index).credit.sum() for index in range(20)) == 1
