"""The default gate, which has had no preparation."""

import numpy as np
import pytest
import soxr

from agent.corpora.audio import read_audio
from agent.lab.evaluation.gating import gate_score, passed_frames
from agent.lab.evaluation.rooms import hush
from agent.learner import Learner
from agent.world.acoustics import band_limited, clipped, impulse_response, reverberated
from agent.world.gate_practice.samples import speech_frames
from agent.world.noise_kinds import KINDS, levelled, rms
from processes.audio import voicing
from processes.audio.harmonicity import PITCHES
from stores.base import Shelf
from tests.support.finnish import rows

CHANNELS = {
    "plain": lambda sound: sound,
    "telephone": lambda sound: band_limited(sound, (300, 3400)),
    "8 kHz": lambda sound: soxr.resample(soxr.resample(sound, 16000, 8000), 8000, 16000),
    "clipped": lambda sound: clipped(sound, 12),
    "reverberant": lambda sound: reverberated(sound, impulse_response(0.5, rng()))[: len(sound)],
    "faint": lambda sound: np.round(30 * sound / np.abs(sound).max()) / 2**15,
}


def rng():
    return np.random.default_rng(0)


def passed(sounds, **settings):
    learner = Learner(model="concept-matrix", **settings)
    return list(passed_frames(learner, (sound.astype(np.float32) for sound in sounds)))


def in_noise(row, kind="coloured", snr_db=10):
    clean = read_audio(row.path)
    sound = np.pad(clean[: len(clean) // 160 * 160], 16000)
    sound += levelled(KINDS[kind](rng(), len(sound)), rms(clean) * 10 ** (-snr_db / 20))
    return sound, np.pad(speech_frames(clean, row.words, 160), 100)


def words():
    timed = [(row, w) for row in rows("test")[:20] for w in row.words if w.word in row.keywords]
    return [read_audio(row.path, word.start, word.end) for row, word in timed]


def buzz(pitch):
    """The first ten harmonics of a pitch that is given for each sample."""
    phase = 2 * np.pi * np.cumsum(pitch) / 16000
    return np.sin(np.outer(phase, np.arange(1, 11))).mean(axis=1).astype(np.float32)


def test_voicing_follows_its_equations():
    sound = in_noise(rows("test")[0])[0][16000:24000]
    padded, habit, paths, wanted = np.pad(sound, (1024, 0)), 0, np.zeros(len(PITCHES)), []
    hertz = np.arange(64) * 16000 / 1024
    weights = np.interp(hertz, [50, 90, 400, 1000], [0, 1, 1, 0])
    for t in range(50):
        frame = padded[160 * (t + 1) :][:1024] * np.hanning(1024)
        x = np.sqrt(np.abs(np.fft.rfft(frame)))
        ripple = np.array([x[k] / x[max(k - 22, 0) : k + 23].mean() - 1 for k in range(64)]) - habit
        habit += ripple / (12 + t)
        fits = [
            np.average(ripple * np.cos(2 * np.pi * hertz / f), weights=weights) for f in PITCHES
        ]
        nearby = [paths[max(c - 1, 0) : c + 2].max() for c in range(len(paths))]
        paths = 0.75 * np.array(nearby) + 0.25 * np.array(fits)
        wanted.append(paths.max())
    assert voicing.voicing(sound, 160, Shelf())["voicing"] == pytest.approx(wanted, abs=1e-3)


def test_voicing_habituates_to_a_hum_and_not_to_a_voice():
    hiss = rng().normal(0, 0.01, 64000).astype(np.float32)
    hum = buzz(np.full(64000, 150.0))
    voice = buzz(150 + 40 * np.sin(np.arange(64000) / 2500))
    noise, hum, voice = (
        voicing.voicing(s + hiss, 160, Shelf())["voicing"] for s in (0, hum, voice)
    )
    assert hum[10] > 0.3
    assert max(noise[-100:].mean(), hum[-100:].mean()) < 0.1
    assert voice[-100:].mean() > 0.3


@pytest.mark.parametrize("channel", CHANNELS)
def test_speech_is_found_in_noise(channel):
    sounds, speech = zip(*map(in_noise, rows("test")[:8]), strict=True)
    score = gate_score(list(zip(speech, passed(map(CHANNELS[channel], sounds)), strict=True)))
    assert score.speech_passed > 97
    assert score.rest_blocked > 80


@pytest.mark.parametrize("hop_ms", [5, 25])
def test_speech_is_found_at_other_frame_rates(hop_ms):
    sound, speech = in_noise(rows("test")[0])
    (frames,) = passed([sound], hearing={"hop_ms": hop_ms})
    speech = speech[np.arange(len(frames)) * hop_ms // 10]
    assert gate_score([(speech, frames)]).mean > 85


@pytest.mark.parametrize("channel", CHANNELS)
def test_trimmed_words_get_through_whole(channel):
    assert all(frames.all() for frames in passed(map(CHANNELS[channel], words())))


def test_a_hoarse_word_that_starts_at_its_loudest_is_found_by_its_fall():
    """It never rises over its floor, and has no voicing."""
    word = band_limited(rng().standard_normal(4800), (200, 2500)) * np.geomspace(1, 0.02, 4800)
    assert passed([word])[0].mean() > 0.6


def test_a_short_vowel_with_no_harmonics_is_found_where_it_towers_over_the_room():
    vowel = band_limited(rng().standard_normal(2400), (200, 1400)) * np.hanning(2400)
    sound = np.pad(levelled(vowel), 16000) + 0.1 * rng().standard_normal(34400)
    (frames,) = passed([sound])
    assert frames[103:113].all() and not frames[:70].any()


@pytest.mark.parametrize("silence", [0, 4000])
def test_faint_room_noise_before_a_word_is_blocked_even_after_digital_silence(silence):
    padded = [np.pad(word, (16000, 8000)) for word in words()]
    heard = [sound + levelled(hush(rng())[: len(sound)], rms(sound) / 50) for sound in padded]
    for frames in passed(np.pad(sound, (silence, 0)) for sound in heard):
        onset = 100 + silence // 160
        assert not frames[: onset - 20].any()
        assert frames[onset : onset + 20].all()


@pytest.mark.parametrize("kind", ["room", "coloured"])
def test_steady_noise_alone_is_blocked(kind):
    assert not passed([0.1 * KINDS[kind](rng(), 80000)])[0].any()


def test_a_hum_is_blocked_once_it_has_gone_on():
    assert not passed([0.1 * KINDS["hum"](rng(), 80000)])[0][200:].any()


@pytest.mark.parametrize("samples", [0, 100, 160, 16000])
@pytest.mark.parametrize("offset", [0, 0.3])
def test_silence_is_blocked_however_short(samples, offset):
    assert passed([np.full(samples, offset)])[0].tolist() == [False] * (samples // 160)


def test_neither_the_gain_nor_the_block_size_matters():
    sound, _ = in_noise(rows("test")[0], "kitchen", 5)
    plain, faint, loud = passed([sound, sound / 2**7, sound * 2**10])
    assert np.array_equal(plain, faint)
    assert np.array_equal(plain, loud)
    for size in (1, 7):
        assert np.array_equal(plain, passed([sound], clock={"block_frames": size})[0])


def test_no_frame_depends_on_sound_more_than_200_ms_later():
    sound, _ = in_noise(rows("test")[0])
    cuts = range(70, 300, 13)
    whole, *changed = passed([sound, *(np.r_[sound[: cut * 160], sound[20000:]] for cut in cuts)])
    for cut, frames in zip(cuts, changed, strict=True):
        assert np.array_equal(frames[: cut - 20], whole[: cut - 20])
